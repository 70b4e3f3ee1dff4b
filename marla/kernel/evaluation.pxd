"""The evaluation: the valuations' sum, blended by the pieces left and scaled if it is drawish."""

from libc.stdint cimport int32_t

from marla.kernel.board.bitboards cimport BISHOP, KNIGHT, QUEEN, ROOK, popcount
from marla.kernel.board.position cimport Position
from marla.kernel.machine.interpreter cimport Machine
from marla.kernel.machine.workspace cimport Workspace

cdef enum:
    FULL_PHASE = 24
    MOST_CENTIPAWNS = 20_000


cdef class Evaluator(Workspace):
    pass


cdef int evaluate(Machine *machine, const Position *position) noexcept nogil  # centipawns for the mover
# The same, which also fills `counts`: for each slot White's items less Black's, and then 1 for each factor applied.
cdef int evaluate_traced(Machine *machine, const Position *position, int32_t *counts) noexcept nogil


cdef inline int phase_of(const Position *position) noexcept nogil:
    """The middlegame's share of FULL_PHASE."""
    return min(
        <int>FULL_PHASE,
        popcount(position.by_kind[KNIGHT] | position.by_kind[BISHOP])
        + 2 * popcount(position.by_kind[ROOK])
        + 4 * popcount(position.by_kind[QUEEN]),
    )
