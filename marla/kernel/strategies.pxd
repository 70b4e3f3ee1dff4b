"""What a move is and does: the filters that strategies are made of. The dear answers are kept in the frame."""

from marla.kernel.bitboards cimport Bitboard
from marla.kernel.frame cimport Choices, Frame
from marla.kernel.move_sets cimport MoveSet

cdef void list_choices(Frame *frame, int side) noexcept nogil
cdef MoveSet flagged(const Frame *frame, Choices *choices, const MoveSet *moves, int flag) noexcept nogil
cdef MoveSet touching(Choices *choices, const MoveSet *moves, Bitboard squares, int aspect) noexcept nogil
cdef MoveSet approaching(const Choices *choices, const MoveSet *moves, Bitboard goals, bint toward) noexcept nogil
cdef MoveSet pinning(const Choices *choices, const MoveSet *moves, Bitboard men, Bitboard shielded) noexcept nogil
cdef Bitboard aspect_of_any(Choices *choices, const MoveSet *moves, int aspect) noexcept nogil
cdef int move_trait(const Choices *choices, const MoveSet *moves, int trait) noexcept nogil


cdef inline Choices *choices_of(Frame *frame, int side) noexcept nogil:
    if frame.choices[side].position == NULL:
        list_choices(frame, side)
    return &frame.choices[side]
