"""Hands out a node's moves, the likeliest first. Each stage is generated only if the search gets that far."""

from marla.kernel.board cimport Move
from marla.kernel.moves cimport MAX_MOVES
from marla.kernel.search.state cimport Node, Worker

cdef enum Stage:
    HASH_MOVE
    GENERATE_NOISY
    GOOD_NOISY
    KILLER
    GENERATE_QUIET
    QUIET
    BAD_NOISY
    BY_ADVICE  # the selective search's only stage
    FINISHED

cdef enum Scope:
    ALL_MOVES
    FORCING_MOVES  # of the quiet moves, only checks and those that `always` advises
    GOOD_NOISY_MOVES

cdef struct Picker:
    Stage stage
    Scope scope  # may be narrowed at any time
    bint wants_advice
    Move hash_move
    Move killer
    int next
    int end
    int bad_noisy_count  # they are kept at the front of `moves`
    Move moves[MAX_MOVES]
    int scores[MAX_MOVES]


cdef void start_picking(Picker *picker, const Node *node, Move hash_move, Scope scope) noexcept nogil
cdef void start_picking_by_advice(Picker *picker, const Node *node, Move hash_move) noexcept nogil
cdef Move pick_move(Picker *picker, Worker *worker, Node *node) noexcept nogil  # NO_MOVE at the end
