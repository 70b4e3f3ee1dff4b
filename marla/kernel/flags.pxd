"""What a move may be: a check, a loss, a recapture. Each answer is kept in the frame."""

from marla.kernel.frame cimport Choices, Frame
from marla.kernel.move_sets cimport MoveSet

cdef void flagged(Frame *frame, Choices *choices, const MoveSet *moves, int flag, MoveSet *result) noexcept nogil
