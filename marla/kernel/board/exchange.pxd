"""Static exchanges as the language defines them, in pawns: cheapest man first, x-rays counted, pins ignored."""

from marla.kernel.board.position cimport Move, Position

cdef enum:
    KING_STRENGTH = 100

cdef int STRENGTH[7]  # by kind

cdef int exchange_value(const Position *position, Move move) noexcept nogil
cdef bint exchange_at_least(const Position *position, Move move, int pawns) noexcept nogil
cdef bint can_be_won(const Position *position, int square) noexcept nogil  # either side's man, whoever is to move
