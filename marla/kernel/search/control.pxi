"""The clock and the stop signal of one search. All its threads share them, and any other thread may change them."""


cdef class Control:
    """Starts the clock. With `cpu_time` that is the calling thread's own, which a busy machine does not disturb."""

    cdef Bounds bounds
    cdef double started

    def __cinit__(self, cpu_time=False):
        self.bounds.deadline = INFINITY
        self.bounds.nodes = INT64_MAX
        self.bounds.counts_cpu_time = cpu_time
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
