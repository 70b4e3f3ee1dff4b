from libc.stdint cimport uint16_t
from libc.string cimport memcmp

from marla.kernel.board.bitboards cimport Bitboard, pop_square
from marla.kernel.board.move_sets cimport clear_moves, has_move, moves_and, moves_or, pop_move
from marla.kernel.machine.frame cimport Choices, following
from marla.kernel.machine.interpreter cimport begin, choices_of, forget_signatures, run_stage
from marla.kernel.machine.signatures cimport Instance, Line, Signatures, slot_of
from marla.kernel.program cimport ADVICE_STAGES, GRADE_COUNT, MOST_CRUX_VARIABLES, Advice, Program
from marla.kernel.record cimport to_chess_move

cdef enum:
    RULE = 0


cdef void advise(Machine *machine, const Position *position, const Key *keys, int key_count, const Lines *lines,
                 Guidance *guidance) noexcept nogil:
    cdef Signatures *signatures = &machine.signatures
    cdef int grade
    begin(machine, position, position.turn, keys, key_count)
    forget_signatures(signatures)
    signatures.lines, signatures.offers = lines, &guidance.offers
    guidance.offers.count = 0
    for grade in range(GRADE_COUNT):
        run_stage(machine, 2 * grade)
        # Advice only ever adds to what has been said, so the rounds end, and their order does not matter.
        signatures.changed = machine.layout.listens
        while signatures.changed:
            signatures.changed = False
            run_stage(machine, 2 * grade + 1)
    weigh(signatures, choices_of(machine.frames[0], position.turn), guidance)


cdef void weigh(const Signatures *signatures, const Choices *choices, Guidance *guidance) noexcept nogil:
    cdef const Advice *advice
    cdef const float *weights
    cdef const uint16_t *cases
    cdef Bitboard left
    cdef int index, fired, number, word
    guidance.count = choices.count
    clear_moves(&guidance.insisted)
    for index in range(choices.count):
        guidance.moves[index], guidance.weights[index] = choices.moves[index], 0
    for fired in range(signatures.fired_count):
        number = signatures.fired[fired]
        advice = &signatures.layout.advice[number]
        if advice.grade == RULE and not advice.warns:
            guidance.insisted = moves_or(&guidance.insisted, &signatures.moves[number])
        weights, cases = signatures.layout.weights + advice.first_slot, signatures.cases[number]
        for word in range((choices.count + 63) >> 6):
            left = signatures.moves[number].words[word]
            while left:
                index = 64 * word + pop_square(&left)
                guidance.weights[index] += weights[min(<int>cases[index], advice.slot_count - 1)]


cdef inline void carry(const Line *line, Move move, Lines *lines) noexcept nogil:
    """Adds the line as it stands after the move, unless one of its men is captured."""
    cdef Line carried = line[0]
    cdef int place
    for place in range(MOST_CRUX_VARIABLES):
        if carried.men >> place & 1:
            carried.items[place] = following(carried.items[place], move)
            if not carried.items[place]:
                return
    lines.lines[lines.count] = carried
    lines.count += 1


cdef void lines_after(const Guidance *guidance, Move move, Lines *lines) noexcept nogil:
    cdef int index = 0, offer
    lines.count = 0
    if not guidance.offers.count:
        return
    while index < guidance.count and guidance.moves[index] != move:
        index += 1
    for offer in range(guidance.offers.count):
        if has_move(&guidance.offers.moves[offer], index):
            carry(&guidance.offers.lines[offer], move, lines)


cdef void carry_lines(const Lines *lines, Move move, Lines *after) noexcept nogil:
    cdef int index, count = lines.count
    after.count = 0
    for index in range(count):
        carry(&lines.lines[index], move, after)


cdef class Adviser(Workspace):
    def __cinit__(self, Program program):
        self.require_sort(ADVICE_STAGES)
        self.seen = Record()

    cdef int catch_up(self, Record record) except -1:
        """Finds the lines of play in force at the game's end, going on from the last call where it can."""
        cdef Record seen = self.seen
        cdef int ply, side
        if not self.machine.layout.has_lines_of_play:
            return 0
        if not continues(record, seen):
            seen.restart(&record.positions[0])
            self.lines[0].count = self.lines[1].count = 0
        for ply in range(seen.plies, record.plies):
            side = record.positions[ply].turn
            advise(&self.machine, &record.positions[ply], record.keys, ply + 1, &self.lines[side], &self.guidance)
            lines_after(&self.guidance, record.moves[ply], &self.lines[side])
            carry_lines(&self.lines[1 - side], record.moves[ply], &self.lines[1 - side])
            seen.append(record.moves[ply])
        return 0

    cdef int consult(self, Record record) except -1:
        cdef const Position *position = record.current()
        self.catch_up(record)
        advise(&self.machine, position, record.keys, record.plies + 1, &self.lines[position.turn], &self.guidance)
        return self.check_finished()

    def weigh(self, Record record not None):
        """Each legal move, with its weight."""
        self.consult(record)
        return {
            to_chess_move(self.guidance.moves[index]): self.guidance.weights[index]
            for index in range(self.guidance.count)
        }

    def signatures(self, Record record not None):
        """For each legal move, the advice that signs it: (its number, its weight slot, each instance's crux).

        A crux is the squares of each of its variables. It is whole only if the tables were compiled for tracing.
        """
        cdef Signatures *signatures = &self.machine.signatures
        cdef Instance *instance
        cdef MoveSet left
        cdef int number, index = 0
        self.catch_up(record)
        signatures.tracing = True
        try:
            self.consult(record)
        finally:
            signatures.tracing = False
        cruxes = [{} for _ in range(self.guidance.count)]
        for number in range(signatures.instance_count):
            instance = &signatures.instances[number]
            crux = tuple([instance.crux[place] for place in range(instance.crux_count)])
            left = moves_and(&instance.moves, &choices_of(self.machine.frames[0], record.current().turn).every)
            while pop_move(&left, &index):
                cruxes[index].setdefault(instance.advice, {})[crux] = None
        return {
            to_chess_move(self.guidance.moves[index]): [
                (advice, slot_of(signatures, advice, index), list(found))
                for advice, found in sorted(cruxes[index].items())
            ]
            for index in range(self.guidance.count)
        }


cdef bint continues(Record record, Record earlier) noexcept:
    cdef const Position *root = &record.positions[0]
    cdef const Position *other = &earlier.positions[0]
    return (
        record.plies >= earlier.plies
        and root.key == other.key
        and root.fullmove_number == other.fullmove_number
        and memcmp(record.moves, earlier.moves, earlier.plies * sizeof(Move)) == 0
    )
