"""Relations between squares, whatever stands on them, each applied to a whole set at once."""

from libc.stdint cimport uint64_t

from marla.kernel.board.bitboards cimport (
    EVERY_SQUARE,
    FILE_A,
    LIGHT_SQUARES,
    RANK_1,
    WHITE,
    Bitboard,
    between,
    bit,
    east,
    file_of,
    highest_square,
    lowest_square,
    pop_square,
    rank_of,
    west,
)

cdef enum:
    FAR = 8  # the distance to nothing
    MOST_REGIONS = 64

cdef struct Regions:
    int count
    Bitboard masks[MOST_REGIONS]


cdef inline uint64_t truth(bint holds) noexcept nogil:
    return -<uint64_t>holds


cdef inline Bitboard stepped(Bitboard squares, int files, int ranks) noexcept nogil:
    cdef int shift = 8 * ranks + files
    cdef Bitboard landing_files = FILE_A * ((0xFF << (8 + files)) >> 8 & 0xFF)
    return (squares << shift if shift >= 0 else squares >> -shift) & landing_files


cdef inline Bitboard ahead_of(Bitboard squares, int side) noexcept nogil:
    if side == WHITE:
        squares |= squares << 8
        squares |= squares << 16
        return (squares | squares << 32) << 8
    squares |= squares >> 8
    squares |= squares >> 16
    return (squares | squares >> 32) >> 8


cdef inline Bitboard next_to(Bitboard squares) noexcept nogil:
    cdef Bitboard beside = east(squares) | west(squares)
    return beside | (beside | squares) << 8 | (beside | squares) >> 8


cdef inline Bitboard within_steps(Bitboard squares, int steps) noexcept nogil:
    for _ in range(min(steps, FAR)):
        squares |= next_to(squares)
    return squares


cdef inline uint64_t files_met(Bitboard squares) noexcept nogil:
    squares |= squares >> 32
    squares |= squares >> 16
    return (squares | squares >> 8) & RANK_1


cdef inline Bitboard same_color(Bitboard squares, Bitboard light) noexcept nogil:
    """Given the dark squares for `light`, it is the opposite color."""
    return truth(squares & LIGHT_SQUARES != 0) & light | truth(squares & ~LIGHT_SQUARES != 0) & ~light


cdef inline Bitboard between_any(Bitboard firsts, Bitboard seconds) noexcept nogil:
    cdef Bitboard result = 0, others
    cdef int first
    while firsts:
        first, others = pop_square(&firsts), seconds
        while others:
            result |= between(first, pop_square(&others))
    return result


cdef inline uint64_t between_files(Bitboard firsts, Bitboard seconds) noexcept nogil:
    if not (firsts and seconds):
        return 0
    firsts, seconds = files_met(firsts), files_met(seconds)
    return FILE_A * (
        -(bit(lowest_square(firsts)) << 1) & (bit(highest_square(seconds)) - 1)
        | -(bit(lowest_square(seconds)) << 1) & (bit(highest_square(firsts)) - 1)
    )


cdef inline Bitboard ranks_above(Bitboard squares) noexcept nogil:
    return EVERY_SQUARE << (lowest_square(squares) & 56) << 8


cdef inline Bitboard ranks_below(Bitboard squares) noexcept nogil:
    return bit(highest_square(squares) & 56) - 1


cdef inline Bitboard between_ranks(Bitboard firsts, Bitboard seconds) noexcept nogil:
    if not (firsts and seconds):
        return 0
    return ranks_above(firsts) & ranks_below(seconds) | ranks_above(seconds) & ranks_below(firsts)


cdef inline int king_steps(int first, int second) noexcept nogil:
    return max(abs(file_of(first) - file_of(second)), abs(rank_of(first) - rank_of(second)))


cdef inline int distance(Bitboard squares, Bitboard goals) noexcept nogil:
    cdef int steps = 0
    if not (squares and goals):
        return FAR
    if not (squares & (squares - 1) | goals & (goals - 1)):
        return king_steps(lowest_square(squares), lowest_square(goals))
    while not squares & goals:
        squares |= next_to(squares)
        steps += 1
    return steps


cdef inline uint64_t regions_met(const Regions *regions, Bitboard squares) noexcept nogil:
    cdef uint64_t items = 0
    cdef int index
    for index in range(regions.count):
        items |= <uint64_t>(regions.masks[index] & squares != 0) << index
    return items


cdef inline Bitboard region_squares(const Regions *regions, uint64_t items) noexcept nogil:
    cdef Bitboard squares = 0
    while items:
        squares |= regions.masks[pop_square(&items)]
    return squares
