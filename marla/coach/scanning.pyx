"""Loops over every position of a game, without the GIL."""

from cpython cimport array

from marla.kernel.questions cimport Question, answer
from marla.kernel.record cimport Record

import array

cdef array.array NO_PLIES = array.array("i")


def plies_where(Question question not None, Record record not None):
    """How many plies were played before each position in which the condition holds. The last position counts too."""
    cdef array.array plies = array.clone(NO_PLIES, record.plies + 1, zero=False)
    cdef int *found = plies.data.as_ints
    cdef int ply, count = 0
    with nogil:
        for ply in range(record.plies + 1):
            found[count] = ply
            count += answer(&question.machine, &record.positions[ply], record.keys, ply + 1) != 0
            if question.machine.exhausted:
                break
    question.check_finished()
    array.resize(plies, count)
    return plies
