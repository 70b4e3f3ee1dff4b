"""What a move does: the filters that strategies are made of. The dear answers are kept in the frame."""

from marla.kernel cimport operations as op
from marla.kernel.bitboards cimport PAWN, Bitboard, file_of, rank_of
from marla.kernel.board cimport Move, Position, captured_kind, destination_of, moving_kind, origin_of
from marla.kernel.frame cimport Choices, Frame
from marla.kernel.move_sets cimport MoveSet

cdef void list_choices(Frame *frame, int side) noexcept nogil
cdef void touching(Choices *choices, const MoveSet *moves, Bitboard squares, int aspect, MoveSet *result) noexcept nogil
cdef MoveSet approaching(const Choices *choices, const MoveSet *moves, Bitboard goals, bint toward) noexcept nogil
cdef MoveSet pinning(const Choices *choices, const MoveSet *moves, Bitboard men, Bitboard shielded) noexcept nogil
cdef const Bitboard *aspect_of_all(Choices *choices, int aspect) noexcept nogil
cdef Bitboard aspect_of_any(Choices *choices, const MoveSet *moves, int aspect) noexcept nogil
cdef int move_trait(const Choices *choices, const MoveSet *moves, int trait) noexcept nogil


cdef inline Choices *choices_of(Frame *frame, int side) noexcept nogil:
    if frame.choices[side].position == NULL:
        list_choices(frame, side)
    return &frame.choices[side]


cdef inline int trait_of(const Position *position, Move move, int trait) noexcept nogil:
    cdef int landing = destination_of(move) ^ 56 * position.turn
    if trait == op.TRAIT_MOVING_KIND:
        return moving_kind(position, move) - PAWN
    if trait == op.TRAIT_CAPTURED_KIND:
        return captured_kind(position, move)
    if trait == op.TRAIT_LEAVING_SQUARE:
        return origin_of(move) ^ 56 * position.turn
    if trait == op.TRAIT_LANDING_RANK:
        return rank_of(landing)
    return file_of(landing) if trait == op.TRAIT_LANDING_FILE else landing
