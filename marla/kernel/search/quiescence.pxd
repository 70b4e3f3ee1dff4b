"""The search beyond the last ply."""

from marla.kernel.search.state cimport Node, Worker


cdef int quiesce(Worker *worker, Node *node, int alpha, int beta) noexcept nogil
