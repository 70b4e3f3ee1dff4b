"""Asks which steps of motifs a move of a game carries out."""

from libc.string cimport memset

from marla.kernel.board.bitboards cimport Bitboard
from marla.kernel.board.move_sets cimport add_move, clear_moves
from marla.kernel.machine.frame cimport Choices, following
from marla.kernel.machine.interpreter cimport begin, choices_of, forget_signatures, run_stage
from marla.kernel.machine.signatures cimport MOST_LINES, Instance, Lines, Signatures
from marla.kernel.machine.workspace cimport Workspace
from marla.kernel.program cimport ADVICE_STAGES, MOST_CRUX_VARIABLES, Program
from marla.kernel.record cimport Record


cdef class Matcher(Workspace):
    def __cinit__(self, Program program):
        self.require_sort(ADVICE_STAGES)

    def carried_out(self, Record record not None, int ply, bint is_yours, list due not None):
        """`due` has (a step's number, the crux that it is given). Gives (its number, its whole crux) for each match."""
        cdef Signatures *signatures = &self.machine.signatures
        cdef Instance *instance
        cdef Lines lines
        cdef int start, index, place
        check_ply(record, ply)
        found = []
        for start in range(0, len(due), MOST_LINES):
            lines.count = min(<int>MOST_LINES, len(due) - start)
            for index in range(lines.count):
                memset(&lines.lines[index], 0, sizeof(lines.lines[index]))
                lines.lines[index].production, crux = due[start + index]
                for place in range(min(len(crux), <int>MOST_CRUX_VARIABLES)):
                    lines.lines[index].items[place] = crux[place]
            self.run(record, ply, is_yours, &lines)
            for index in range(signatures.instance_count):
                instance = &signatures.instances[index]
                found.append((instance.advice, tuple([instance.crux[place] for place in range(instance.crux_count)])))
        return found

    cdef int run(self, Record record, int ply, bint is_yours, const Lines *lines) except -1:
        cdef Signatures *signatures = &self.machine.signatures
        cdef int index, mover = record.positions[ply].turn
        begin(&self.machine, &record.positions[ply], mover if is_yours else 1 - mover, record.keys, ply + 1)
        cdef Choices *choices = choices_of(self.machine.frames[0], mover)
        clear_moves(&self.machine.passed_over)
        for index in range(choices.count):
            if choices.moves[index] != record.moves[ply]:
                add_move(&self.machine.passed_over, index)
        forget_signatures(signatures)
        signatures.lines, signatures.offers, signatures.tracing = lines, NULL, True
        run_stage(&self.machine, 0)
        signatures.lines = NULL
        return self.check_finished()


def followed(Record record not None, int ply, Bitboard man):
    """Where the man stands after the move at this ply: nowhere, if it is captured."""
    check_ply(record, ply)
    return following(man, record.moves[ply])


cdef int check_ply(Record record, int ply) except -1:
    if not 0 <= ply < record.plies:
        raise IndexError(ply)
    return 0
