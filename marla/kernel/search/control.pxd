"""When a search must end. All its threads share one Control, and any other thread may change it."""

from libc.stdint cimport int64_t


cdef struct Bounds:
    volatile bint stopped
    volatile double deadline
    int64_t nodes  # for each thread
    int clock


cdef class Control:
    cdef Bounds bounds
    cdef double started


cdef double read_clock(const Bounds *bounds) noexcept nogil
