"""The clock and the stop signal of one search."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from posix.time cimport CLOCK_MONOTONIC, CLOCK_THREAD_CPUTIME_ID, clock_gettime, timespec


cdef double read_clock(const Bounds *bounds) noexcept nogil:
    cdef timespec now
    clock_gettime(bounds.clock, &now)
    return now.tv_sec + now.tv_nsec * 1e-9


cdef class Control:
    """Starts the clock. With `cpu_time` that is the calling thread's own, which a busy machine does not disturb."""

    def __cinit__(self, cpu_time=False):
        self.bounds.deadline = INFINITY
        self.bounds.nodes = INT64_MAX
        self.bounds.clock = CLOCK_THREAD_CPUTIME_ID if cpu_time else CLOCK_MONOTONIC
        self.started = read_clock(&self.bounds)

    @property
    def stopped(self):
        return self.bounds.stopped

    def stop(self):
        self.bounds.stopped = True

    def stop_at(self, double seconds):
        """Sets the deadline, counted from the start."""
        self.bounds.deadline = self.started + seconds

    def stop_after(self, nodes):
        """Stops every thread when one has searched so many."""
        self.bounds.nodes = min(nodes, <object>INT64_MAX)

    def elapsed(self):
        return read_clock(&self.bounds) - self.started
