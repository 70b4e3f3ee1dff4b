"""Noticing in time that the search must stop."""

from marla.kernel.search.state cimport Worker


cdef void poll(Worker *worker) noexcept nogil


cdef inline bint must_stop(Worker *worker) noexcept nogil:
    if worker.nodes >= worker.next_poll:
        poll(worker)
    return worker.bounds.stopped
