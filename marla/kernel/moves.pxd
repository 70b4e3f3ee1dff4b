"""The legal moves of a position. Each generator fills an array of MAX_MOVES, and returns how many it wrote."""

from marla.kernel.bitboards cimport Bitboard
from marla.kernel.board cimport Move, Position

cdef enum:
    MAX_MOVES = 256  # no position has more than 218

cdef int legal_moves(const Position *position, Move *moves) noexcept nogil
cdef int noisy_moves(const Position *position, Move *moves) noexcept nogil  # captures and promotions
cdef int quiet_moves(const Position *position, Move *moves) noexcept nogil  # all the others
cdef int moves_between(const Position *position, Bitboard origins, Bitboard destinations, Move *moves) noexcept nogil

cdef bint has_legal_move(const Position *position) noexcept nogil
cdef bint is_legal(const Position *position, Move move) noexcept nogil  # safe for any sixteen bits
cdef bint gives_check(const Position *position, Move move) noexcept nogil
