"""The measures of a `depending on`, each found for all of a side's moves at once."""

from libc.stdint cimport uint16_t

from marla.kernel.bitboards cimport Bitboard
from marla.kernel.frame cimport Choices
from marla.kernel.moves cimport MAX_MOVES

cdef enum:
    VECTOR_WORDS = MAX_MOVES // 4  # the registers that hold a number for each move

cdef void same_for_all(const Choices *choices, long long number, uint16_t *numbers) noexcept nogil
cdef void move_traits(const Choices *choices, int trait, uint16_t *numbers) noexcept nogil
cdef void counts_met(Choices *choices, Bitboard squares, int aspect, uint16_t *numbers) noexcept nogil
cdef void distances(Choices *choices, Bitboard goals, int aspect, uint16_t *numbers) noexcept nogil
cdef void combine_cases(const Choices *choices, const uint16_t *earlier, const uint16_t *measures, int case_count,
                        uint16_t *cases) noexcept nogil
