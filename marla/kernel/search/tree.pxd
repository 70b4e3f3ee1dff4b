"""The search below the root."""

from marla.kernel.board cimport Move
from marla.kernel.search.state cimport Candidate, Node, Visit, Worker


cdef Candidate describe(Worker *worker, const Node *node, Move move) noexcept nogil
cdef int search_move(
    Worker *worker, Node *node, const Visit *visit, const Candidate *candidate, int extension
) noexcept nogil
