"""An adviser that follows a game against the clock."""

from marla.kernel.productions cimport Adviser
from marla.kernel.record cimport Record
from marla.kernel.search.control cimport Bounds


cdef class Consultant(Adviser):
    cdef Record game  # as far as it has been followed

    cdef int follow(self, Record record, const Bounds *bounds) except -1
