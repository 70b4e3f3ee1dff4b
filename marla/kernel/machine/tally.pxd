"""The running sum of the valuations."""

from libc.stdint cimport int32_t, int64_t

from marla.kernel.board.bitboards cimport PAWN, WHITE, Bitboard, bit, pawn_attacks, pop_square, popcount
from marla.kernel.board.position cimport side_on
from marla.kernel.machine.frame cimport Frame
from marla.kernel.machine.geometry cimport distance
from marla.kernel.program cimport Worth

cdef struct Tally:  # one color's share, from one batch
    const Worth *worths
    int32_t *counts  # NULL unless tracing: by slot, White's items less Black's
    int sign
    int64_t middlegame, endgame


cdef inline void count_in(Tally *tally, int slot, int items) noexcept nogil:
    tally.middlegame += <int64_t>tally.worths[slot].middlegame * items
    tally.endgame += <int64_t>tally.worths[slot].endgame * items
    if tally.counts != NULL:
        tally.counts[slot] += tally.sign * items


cdef inline void tally_places(Tally *tally, Bitboard items, int slot, int cases, int viewer, int shift,
                              int mask) noexcept nogil:
    cdef int flip = 0 if viewer == WHITE else 56
    while items:
        count_in(tally, slot + min((pop_square(&items) ^ flip) >> shift & mask, cases - 1), 1)


cdef inline void tally_distances(Tally *tally, Bitboard items, int slot, int cases, Bitboard goals) noexcept nogil:
    while items:
        count_in(tally, slot + min(distance(bit(pop_square(&items)), goals), cases - 1), 1)


cdef inline void tally_covers(Tally *tally, Bitboard men, int slot, int cases, Bitboard targets,
                              const Frame *frame) noexcept nogil:
    cdef Bitboard cover
    cdef int square
    while men:
        square = pop_square(&men)
        cover = frame.covers[square]
        if frame.position.kind_on[square] == PAWN:
            cover = pawn_attacks(side_on(frame.position, square), square)
        count_in(tally, slot + min(popcount(cover & targets), cases - 1), 1)
