"""One iteration at the root."""

from marla.kernel.search.state cimport LOOK_BACK, Node, Worker


cdef void search_iteration(Worker *worker, int depth, int lines) noexcept nogil


cdef inline Node *root_of(Worker *worker) noexcept nogil:
    return &worker.line[<int>LOOK_BACK]
