"""Relations between the men of one position, each applied to a whole set at once."""

from marla.kernel.bitboards cimport BLACK, PAWN, WHITE, Bitboard, all_pawn_attacks, attacks_of, pop_square
from marla.kernel.board cimport Position, men_of
from marla.kernel.frame cimport Frame

cdef Bitboard winnable_among(Frame *frame, Bitboard men) noexcept nogil
cdef Bitboard pinned_to(const Position *position, Bitboard shielded) noexcept nogil
cdef Bitboard pinned_by(const Position *position, int side, int kind, int square, Bitboard occupied,
                        Bitboard shielded) noexcept nogil
cdef Bitboard x_rayed(const Position *position, Bitboard men, Bitboard screens) noexcept nogil
cdef Bitboard x_rayers(const Position *position, Bitboard men, Bitboard targets, Bitboard screens) noexcept nogil
cdef Bitboard reach(const Position *position, Bitboard men, int steps) noexcept nogil
cdef Bitboard reachers(const Position *position, Bitboard men, Bitboard goals, int steps) noexcept nogil
cdef bint fact_holds(const Position *position, int side, int fact) noexcept nogil
cdef int material(const Position *position, int side) noexcept nogil
cdef int square_trait(Bitboard squares, int viewer, int trait) noexcept nogil
cdef int man_trait(const Position *position, Bitboard man, int trait) noexcept nogil


cdef inline Bitboard not_pawns(const Position *position) noexcept nogil:
    return position.occupied ^ position.by_kind[PAWN]


cdef inline Bitboard a_move_from(Bitboard squares, int kind, Bitboard occupied) noexcept nogil:
    cdef Bitboard found = 0
    while squares:
        found |= attacks_of(WHITE, kind, pop_square(&squares), occupied)
    return found


# These two need the frame's covers.

cdef inline Bitboard cover(const Frame *frame, Bitboard men) noexcept nogil:
    cdef Bitboard squares = (
        all_pawn_attacks(WHITE, men & men_of(frame.position, WHITE, PAWN))
        | all_pawn_attacks(BLACK, men & men_of(frame.position, BLACK, PAWN))
    )
    men &= not_pawns(frame.position)
    while men:
        squares |= frame.covers[pop_square(&men)]
    return squares


cdef inline Bitboard coverers(const Frame *frame, Bitboard men, Bitboard squares) noexcept nogil:
    cdef int square
    cdef Bitboard found = men & (
        all_pawn_attacks(BLACK, squares) & men_of(frame.position, WHITE, PAWN)
        | all_pawn_attacks(WHITE, squares) & men_of(frame.position, BLACK, PAWN)
    )
    men &= not_pawns(frame.position)
    while men:
        square = pop_square(&men)
        found |= <Bitboard>(frame.covers[square] & squares != 0) << square
    return found
