"""The production system: maxims fire in grade order, and their advice weighs the moves."""

from marla.kernel.board.move_sets cimport MoveSet
from marla.kernel.board.moves cimport MAX_MOVES
from marla.kernel.board.position cimport Key, Move, Position
from marla.kernel.machine.interpreter cimport Machine
from marla.kernel.machine.signatures cimport Lines, Offers
from marla.kernel.machine.workspace cimport Workspace
from marla.kernel.record cimport Record

cdef struct Guidance:
    int count
    Move moves[MAX_MOVES]  # in the order of `legal_moves`
    float weights[MAX_MOVES]
    MoveSet insisted  # the moves that `always` advises
    Offers offers


cdef class Adviser(Workspace):
    cdef Guidance guidance
    cdef Lines lines[2]  # by color: the lines of play in force where `catch_up` ended
    cdef Record seen

    cdef int catch_up(self, Record record) except -1
    cdef int consult(self, Record record) except -1


# `keys` are those of the game so far, this position's last. `lines` are the mover's, or NULL. Afterwards
# `machine.signatures` says which advice signs which moves.
cdef void advise(Machine *machine, const Position *position, const Key *keys, int key_count, const Lines *lines,
                 Guidance *guidance) noexcept nogil
# The mover's lines of play once this move is made.
cdef void lines_after(const Guidance *guidance, Move move, Lines *lines) noexcept nogil
# Takes the other side's lines of play over a move. `after` may be `lines`.
cdef void carry_lines(const Lines *lines, Move move, Lines *after) noexcept nogil


cdef inline int index_of(const Guidance *guidance, Move move) noexcept nogil:
    """The move must be legal."""
    cdef int index = 0
    while guidance.moves[index] != move:
        index += 1
    return index
