from marla.kernel.board.move_sets cimport MoveSet, has_move
from marla.kernel.machine.frame cimport Choices
from marla.kernel.machine.interpreter cimport begin, choices_of, run_stage
from marla.kernel.program cimport QUERY_STAGES, Program
from marla.kernel.record cimport Record, to_chess_move


cdef uint64_t answer(Machine *machine, const Position *position, const Key *keys, int key_count) noexcept nogil:
    begin(machine, position, position.turn, keys, key_count)
    run_stage(machine, 0)
    return machine.registers[machine.layout.answer]


cdef class Question(Workspace):
    def __cinit__(self, Program program):
        self.require_sort(QUERY_STAGES)
        if program.layout.answer < 0 or program.layout.advice_count:
            raise ValueError("these tables are not of a question")

    def squares(self, Record record not None):
        squares = answer(&self.machine, record.current(), record.keys, record.plies + 1)
        self.check_finished()
        return squares

    def holds(self, Record record not None):
        return self.squares(record) != 0

    def moves(self, Record record not None):
        if self.machine.layout.answer_color < 0:
            raise ValueError("these tables are not of a strategy")
        self.squares(record)
        cdef Choices *choices = choices_of(
            self.machine.frames[0], self.machine.layout.answer_color ^ record.current().turn
        )
        cdef MoveSet *found = <MoveSet *>&self.machine.registers[self.machine.layout.answer]
        return {to_chess_move(choices.moves[index]) for index in range(choices.count) if has_move(found, index)}

    def plies_played(self, Record record not None, plies):
        """Those of the plies at which the move of the game carries out this strategy of the player to move."""
        if self.machine.layout.answer_color != 0:
            raise ValueError("these tables are not of a strategy of the player to move")
        cdef MoveSet *found
        cdef Choices *choices
        cdef int ply, index
        kept = []
        for ply in plies:
            if not 0 <= ply < record.plies:
                continue
            answer(&self.machine, &record.positions[ply], record.keys, ply + 1)
            if self.machine.exhausted:
                break
            found = <MoveSet *>&self.machine.registers[self.machine.layout.answer]
            choices = choices_of(self.machine.frames[0], record.positions[ply].turn)
            for index in range(choices.count):
                if choices.moves[index] == record.moves[ply] and has_move(found, index):
                    kept.append(ply)
        self.check_finished()
        return kept
