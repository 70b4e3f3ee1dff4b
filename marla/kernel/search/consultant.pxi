"""An adviser that follows a game against the clock."""

cdef double CATCHING_UP_SHARE = 0.2  # of the time that is left


cdef class Consultant(Adviser):
    cdef Record game  # as far as it has been followed

    def __cinit__(self, program):
        self.game = Record()

    cdef int follow(self, Record record, const Bounds *bounds) except -1:
        """Finds the lines of play in force. They lapse if going through the game would take too long."""
        cdef double now = read_clock(bounds), give_up_at = now + (bounds.deadline - now) * CATCHING_UP_SHARE
        cdef Record game = self.game
        cdef int ply
        if not self.machine.layout.has_lines_of_play:
            return 0
        if record.plies < game.plies or memcmp(record.keys, game.keys, (game.plies + 1) * sizeof(Key)):
            game.restart(&record.positions[0])
            self.catch_up(game)
        for ply in range(game.plies, record.plies):
            game.append(record.moves[ply])
            if read_clock(bounds) < give_up_at and not bounds.stopped:
                self.catch_up(game)
            else:
                self.seen.append(record.moves[ply])
                self.lines[0].count = self.lines[1].count = 0
        return 0
