"""When a search must end. The table machine reads this too, so that no sentence can make a search miss its clock."""

from libc.stdint cimport int64_t


cdef extern from "system.h" nogil:
    double monotonic_seconds "marla_monotonic_seconds"() noexcept
    double thread_seconds "marla_thread_seconds"() noexcept

cdef struct Bounds:
    volatile bint stopped
    volatile double deadline
    int64_t nodes  # for each thread
    bint counts_cpu_time


cdef inline double read_clock(const Bounds *bounds) noexcept nogil:
    return thread_seconds() if bounds.counts_cpu_time else monotonic_seconds()
