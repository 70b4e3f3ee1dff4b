"""The legal moves of a position. Each generator fills an array of MAX_MOVES, and returns how many it wrote."""

from marla.kernel.board.bitboards cimport Bitboard, bit
from marla.kernel.board.position cimport Move, Position, destination_of, moving_kind, origin_of

cdef enum:
    MAX_MOVES = 256  # no position has more than 218

cdef struct Checks:  # found once, to ask of many moves whether they give check
    Bitboard squares[7]  # by kind: from where it would attack the enemy king
    Bitboard screens  # the men that stand alone between that king and one of the mover's sliders

cdef int legal_moves(const Position *position, Move *moves) noexcept nogil
cdef int noisy_moves(const Position *position, Move *moves) noexcept nogil  # captures and promotions
cdef int quiet_moves(const Position *position, Move *moves) noexcept nogil  # all the others
cdef int moves_between(const Position *position, Bitboard origins, Bitboard destinations, Move *moves) noexcept nogil

cdef bint has_legal_move(const Position *position) noexcept nogil
cdef bint is_legal(const Position *position, Move move) noexcept nogil  # safe for any sixteen bits
cdef bint gives_check(const Position *position, Move move) noexcept nogil
cdef void find_checks(const Position *position, Checks *checks) noexcept nogil
cdef Bitboard attacked_squares(const Position *position, int side) noexcept nogil  # by that side


cdef inline bint is_check(const Position *position, const Checks *checks, Move move) noexcept nogil:
    if move >> 12 or checks.screens & bit(origin_of(move)):
        return gives_check(position, move)
    return checks.squares[moving_kind(position, move)] & bit(destination_of(move)) != 0
