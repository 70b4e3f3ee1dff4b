"""The measures of a `depending on`, each found for all of a side's moves at once."""


cdef void same_for_all(const Choices *choices, long long number, uint16_t *numbers) noexcept nogil:
    cdef uint16_t kept = max(0, min(number, UINT16_MAX))
    cdef int index
    for index in range(choices.count):
        numbers[index] = kept


cdef void move_traits(const Choices *choices, int trait, uint16_t *numbers) noexcept nogil:
    cdef int index
    for index in range(choices.count):
        numbers[index] = trait_of(choices.position, choices.moves[index], trait)


cdef void counts_met(Choices *choices, Bitboard squares, int aspect, uint16_t *numbers) noexcept nogil:
    cdef const Bitboard *aspects = aspect_of_all(choices, aspect)
    cdef int index
    for index in range(choices.count):
        numbers[index] = popcount(aspects[index] & squares)


cdef void distances(Choices *choices, Bitboard goals, int aspect, uint16_t *numbers) noexcept nogil:
    """A move's distance is the number of ever wider rings round the goals that it lies outside."""
    cdef const Bitboard *aspects = aspect_of_all(choices, aspect)
    cdef Bitboard rings[FAR]
    cdef int index, ring, outside
    for ring in range(FAR):
        rings[ring] = goals
        goals |= next_to(goals)
    for index in range(choices.count):
        outside = 0
        for ring in range(FAR):
            outside += aspects[index] & rings[ring] == 0
        numbers[index] = outside


cdef void combine_cases(const Choices *choices, const uint16_t *earlier, const uint16_t *measures, int case_count,
                        uint16_t *cases) noexcept nogil:
    cdef uint16_t last = case_count - 1
    cdef int index
    for index in range(choices.count):
        cases[index] = earlier[index] * case_count + min(measures[index], last)
