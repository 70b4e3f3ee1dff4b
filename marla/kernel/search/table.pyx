"""The hash table's memory."""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint64_t

import contextlib
import mmap
import sys

from marla.errors import InputError

MEGABYTE = 1 << 20
MAX_MEGABYTES = 65536
# Linux gives huge pages only to private memory, while Windows would reserve room for that twice.
ACCESS = mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY


cdef extern from "system.h" nogil:
    uint64_t installed_bytes "marla_installed_bytes"() noexcept


def installed_megabytes():
    return installed_bytes() // MEGABYTE


cdef class HashTable:
    def __cinit__(self, megabytes):
        # The system would promise more than it has, and kill the process as the table filled.
        most = min(MAX_MEGABYTES, installed_megabytes() * 3 // 4)
        if not 1 <= megabytes <= most:
            raise InputError(f"a hash table of {megabytes} MB is not possible: this machine allows 1 to {most} MB")
        self.megabytes = megabytes
        self.clear()

    def clear(self):
        """Takes fresh pages from the system, which costs nothing until they are used."""
        try:
            block = mmap.mmap(-1, self.megabytes * MEGABYTE, access=ACCESS)
        except OSError as error:
            raise InputError(f"there is no room for a hash table of {self.megabytes} MB") from error
        with contextlib.suppress(AttributeError, OSError):
            block.madvise(mmap.MADV_HUGEPAGE)
        cdef Py_buffer view
        PyObject_GetBuffer(block, &view, PyBUF_WRITABLE)
        self.table = Table(<Bucket *>view.buf, view.len // sizeof(Bucket), 0)
        PyBuffer_Release(&view)
        self.block = block

    def grow_older(self):
        """Makes what earlier searches stored the first to be replaced."""
        self.table.generation += GENERATION_STEP

    def permille_full(self):
        cdef const Entry *entry
        cdef int index, used = 0
        for index in range(1000):
            entry = &self.table.buckets[index // BUCKET_SIZE].entries[index % BUCKET_SIZE]
            used += entry.depth != 0 and age_of(&self.table, entry) == 0
        return used
