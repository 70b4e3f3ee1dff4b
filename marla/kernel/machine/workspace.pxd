"""Owns a Machine's memory."""

from marla.kernel.machine.interpreter cimport Machine
from marla.kernel.program cimport Program


cdef class Workspace:
    cdef Machine machine
    cdef readonly Program program
    cdef list memory

    cdef void *allocate(self, size_t size) except NULL
    cdef int require_sort(self, int stage_count) except -1
    cdef int check_finished(self) except -1
