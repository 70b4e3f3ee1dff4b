"""The clock and the stop signal of one search."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX


cdef extern from "system.h" nogil:
    double monotonic_seconds "marla_monotonic_seconds"() noexcept
    double thread_seconds "marla_thread_seconds"() noexcept

cdef enum:
    WALL_CLOCK
    THREAD_CLOCK


cdef double read_clock(const Bounds *bounds) noexcept nogil:
    return thread_seconds() if bounds.clock == THREAD_CLOCK else monotonic_seconds()


cdef class Control:
    """Starts the clock. With `cpu_time` that is the calling thread's own, which a busy machine does not disturb."""

    def __cinit__(self, cpu_time=False):
        self.bounds.deadline = INFINITY
        self.bounds.nodes = INT64_MAX
        self.bounds.clock = THREAD_CLOCK if cpu_time else WALL_CLOCK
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
