"""Asks one phrase, strategy or condition of a position."""

from libc.stdint cimport uint64_t

from marla.kernel.board.position cimport Key, Position
from marla.kernel.machine.interpreter cimport Machine
from marla.kernel.machine.workspace cimport Workspace


cdef class Question(Workspace):
    pass


# A phrase's squares, or a condition's truth, for the player to move.
cdef uint64_t answer(Machine *machine, const Position *position, const Key *keys, int key_count) noexcept nogil
