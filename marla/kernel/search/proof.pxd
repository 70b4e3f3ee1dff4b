"""An exhaustive search for short mates, which the main search's pruning may hide. It needs no evaluation."""

from marla.kernel.board cimport Move
from marla.kernel.search.state cimport Node, Worker


cdef bint forces_mate(Worker *worker, Node *node, Move move, int moves) noexcept nogil  # this one among the moves
# Fills `line` for a move that forces mate in no fewer moves, with the longest defense, and returns its length.
cdef int mating_line(Worker *worker, Node *node, Move move, int moves, Move *line) noexcept nogil
