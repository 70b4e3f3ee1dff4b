"""Sets of squares, and the squares that each kind of man attacks. Square 0 is a1 and 63 is h8."""

from libc.stdint cimport uint16_t, uint64_t

ctypedef uint64_t Bitboard

cdef extern from "bits.h" nogil:
    const Bitboard EVERY_SQUARE, FILE_A, FILE_H, RANK_1, RANK_8, LIGHT_SQUARES
    int popcount "marla_count"(Bitboard squares) noexcept
    int lowest_square "marla_lowest"(Bitboard squares) noexcept  # of a set that is not empty
    int highest_square "marla_highest"(Bitboard squares) noexcept
    Bitboard mirror "marla_mirror"(Bitboard squares) noexcept  # rank 1 becomes rank 8
    void prefetch "marla_prefetch"(const void *address) noexcept
    Bitboard extract_bits "marla_extract"(Bitboard bits, Bitboard mask) noexcept
    Bitboard deposit_bits "marla_deposit"(Bitboard bits, Bitboard mask) noexcept
    # Bit n: set n has one of the squares. Sets are read four at a time, so bits past the count mean nothing.
    Bitboard which_meet "marla_which_meet"(const Bitboard *sets, int count, Bitboard squares) noexcept
    # Bit n: the six bits of move n from `shift` up are one of the squares. Moves are read 32 at a time, likewise.
    Bitboard which_among "marla_which_among"(const uint16_t *moves, int count, int shift, Bitboard squares) noexcept
    bint has_fast_bmi2 "marla_has_fast_bmi2"() noexcept

cdef enum:
    WHITE = 0
    BLACK = 1

cdef enum:
    NO_KIND = 0
    PAWN = 1
    KNIGHT = 2
    BISHOP = 3
    ROOK = 4
    QUEEN = 5
    KING = 6

cdef enum:
    NO_SQUARE = 64

cdef struct Slider:  # a bishop or a rook on one square
    Bitboard reach  # what it attacks on an empty board
    Bitboard obstacles  # the squares on which a man would shorten that
    const uint16_t *attacks  # by the obstacles that are occupied; each packed to the bits of `reach`
    Bitboard lines[2]  # the two lines that make up `reach`

cdef struct Geometry:
    bint use_bmi2
    Bitboard pawn[2][64]
    Bitboard knight[64]
    Bitboard king[64]
    Slider bishop[64]
    Slider rook[64]
    Bitboard between[64][64]
    Bitboard line[64][64]

cdef Geometry GEOMETRY


cdef inline Bitboard bit(int square) noexcept nogil:
    return (<Bitboard>1) << square


cdef inline int pop_square(Bitboard *squares) noexcept nogil:
    cdef int square = lowest_square(squares[0])
    squares[0] &= squares[0] - 1
    return square


cdef inline bint several(Bitboard squares) noexcept nogil:
    return squares & (squares - 1) != 0


cdef inline int file_of(int square) noexcept nogil:
    return square & 7


cdef inline int rank_of(int square) noexcept nogil:
    return square >> 3


cdef inline Bitboard forward(Bitboard squares, int side) noexcept nogil:
    return squares << 8 if side == WHITE else squares >> 8


cdef inline Bitboard east(Bitboard squares) noexcept nogil:
    return (squares & ~FILE_H) << 1


cdef inline Bitboard west(Bitboard squares) noexcept nogil:
    return (squares & ~FILE_A) >> 1


cdef inline Bitboard between(int first, int second) noexcept nogil:
    """Strictly between two squares of one rank, file or diagonal; else nothing."""
    return GEOMETRY.between[first][second]


cdef inline Bitboard line_through(int first, int second) noexcept nogil:
    """The whole rank, file or diagonal that two squares share; else nothing."""
    return GEOMETRY.line[first][second]


cdef inline Bitboard attacks_along(Bitboard line, int square, Bitboard occupied) noexcept nogil:
    """From the nearest man below the square to the nearest above it, which one subtraction spans."""
    cdef Bitboard below = line & occupied & (bit(square) - 1)
    cdef Bitboard above = (line & occupied) ^ below
    return line & (above ^ (above - bit(highest_square(below | 1))))


cdef inline Bitboard slider_attacks(const Slider *slider, int square, Bitboard occupied) noexcept nogil:
    if GEOMETRY.use_bmi2:
        return deposit_bits(slider.attacks[extract_bits(occupied, slider.obstacles)], slider.reach)
    return attacks_along(slider.lines[0], square, occupied) | attacks_along(slider.lines[1], square, occupied)


cdef inline Bitboard pawn_attacks(int side, int square) noexcept nogil:
    return GEOMETRY.pawn[side][square]


cdef inline Bitboard all_pawn_attacks(int side, Bitboard pawns) noexcept nogil:
    return forward(east(pawns) | west(pawns), side)


cdef inline Bitboard knight_attacks(int square) noexcept nogil:
    return GEOMETRY.knight[square]


cdef inline Bitboard king_attacks(int square) noexcept nogil:
    return GEOMETRY.king[square]


cdef inline Bitboard bishop_reach(int square) noexcept nogil:
    return GEOMETRY.bishop[square].reach


cdef inline Bitboard rook_reach(int square) noexcept nogil:
    return GEOMETRY.rook[square].reach


cdef inline Bitboard bishop_attacks(int square, Bitboard occupied) noexcept nogil:
    return slider_attacks(&GEOMETRY.bishop[square], square, occupied)


cdef inline Bitboard rook_attacks(int square, Bitboard occupied) noexcept nogil:
    return slider_attacks(&GEOMETRY.rook[square], square, occupied)


cdef inline Bitboard queen_attacks(int square, Bitboard occupied) noexcept nogil:
    return bishop_attacks(square, occupied) | rook_attacks(square, occupied)


cdef inline Bitboard attacks_of(int side, int kind, int square, Bitboard occupied) noexcept nogil:
    if kind == PAWN:
        return pawn_attacks(side, square)
    if kind == KNIGHT:
        return knight_attacks(square)
    if kind == BISHOP:
        return bishop_attacks(square, occupied)
    if kind == ROOK:
        return rook_attacks(square, occupied)
    if kind == QUEEN:
        return queen_attacks(square, occupied)
    return king_attacks(square) if kind == KING else 0
