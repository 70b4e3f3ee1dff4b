"""Fills the tables of attacks and lines, once, at import."""

cdef enum:
    PACKED_ATTACKS = 5248 + 102400  # a bishop's and a rook's arrangements of obstacles, over all squares

cdef uint16_t packed_attacks[PACKED_ATTACKS]


cdef Bitboard step(int square, int files, int ranks) noexcept:
    cdef int file = file_of(square) + files, rank = rank_of(square) + ranks
    return bit(8 * rank + file) if 0 <= file < 8 and 0 <= rank < 8 else 0


cdef void fill_leapers(int square) noexcept:
    cdef int files, ranks
    for files in range(-2, 3):
        for ranks in range(-2, 3):
            if abs(files * ranks) == 2:
                GEOMETRY.knight[square] |= step(square, files, ranks)
            elif max(abs(files), abs(ranks)) == 1:
                GEOMETRY.king[square] |= step(square, files, ranks)
    GEOMETRY.pawn[WHITE][square] = all_pawn_attacks(WHITE, bit(square))
    GEOMETRY.pawn[BLACK][square] = all_pawn_attacks(BLACK, bit(square))


cdef Bitboard fill_ray(Slider *slider, int square, int files, int ranks) noexcept:
    cdef Bitboard ray = 0, reached
    cdef int distance
    for distance in range(1, 8):
        reached = step(square, distance * files, distance * ranks)
        if reached:
            GEOMETRY.between[square][lowest_square(reached)] = ray
            slider.obstacles |= ray
            ray |= reached
    return ray


cdef void fill_line(Slider *slider, int index, int square, int files, int ranks) noexcept:
    cdef Bitboard line = fill_ray(slider, square, files, ranks) | fill_ray(slider, square, -files, -ranks)
    cdef Bitboard others = line
    slider.lines[index] = line
    slider.reach |= line
    while others:
        GEOMETRY.line[square][pop_square(&others)] = line | bit(square)


cdef uint16_t *pack_attacks(Slider *slider, int square, uint16_t *free) noexcept:
    cdef int index, count = 1 << popcount(slider.obstacles)
    for index in range(count):
        free[index] = extract_bits(slider_attacks(slider, square, deposit_bits(index, slider.obstacles)), slider.reach)
    slider.attacks = free
    return free + count


cdef void fill_tables() noexcept:
    cdef uint16_t *free = packed_attacks
    cdef int square
    for square in range(64):
        fill_leapers(square)
        fill_line(&GEOMETRY.bishop[square], 0, square, 1, 1)
        fill_line(&GEOMETRY.bishop[square], 1, square, 1, -1)
        fill_line(&GEOMETRY.rook[square], 0, square, 1, 0)
        fill_line(&GEOMETRY.rook[square], 1, square, 0, 1)
        if has_fast_bmi2():
            free = pack_attacks(&GEOMETRY.bishop[square], square, free)
            free = pack_attacks(&GEOMETRY.rook[square], square, free)


def allow_bmi2(bint allowed):
    """Chooses how sliders' attacks are found, so that one machine can test both ways."""
    GEOMETRY.use_bmi2 = allowed and has_fast_bmi2()


fill_tables()
allow_bmi2(True)
