"""Discovery's inner loops, on sets of moves kept as bits.

A *mask* has a bit for each of one position's first 64 moves. A *plane* has a bit for each position, which says whether
one chosen move of it is in a set. Plane 0 is of the moves played, and the others are of rivals drawn by their chances.
"""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from marla.kernel.bitboards cimport pop_square, popcount
from marla.learning.arrays cimport address

import numpy as np

cdef enum:
    PLANE_COUNT = 5

PLANES = PLANE_COUNT


def planes_of(all_masks, all_moves):
    """From masks by position and atom, and each position's chosen moves, to planes by word, atom and plane."""
    cdef Py_ssize_t position, atom, plane, positions = all_masks.shape[0], atoms = all_masks.shape[1]
    result = np.zeros(((positions + 63) // 64, PLANE_COUNT, atoms), "uint64")
    cdef const uint64_t *masks = <uint64_t *>address(all_masks, "uint64", 0)
    cdef const uint8_t *moves = <uint8_t *>address(all_moves, "uint8", positions * PLANE_COUNT)
    cdef uint64_t *planes = <uint64_t *>address(result, "uint64", 0)
    cdef uint64_t *row
    cdef int move
    with nogil:
        for position in range(positions):
            for plane in range(PLANE_COUNT):
                row = planes + (position // 64 * PLANE_COUNT + plane) * atoms
                move = moves[position * PLANE_COUNT + plane] & 63
                for atom in range(atoms):
                    row[atom] |= (masks[position * atoms + atom] >> move & 1) << (position & 63)
    return np.ascontiguousarray(result.transpose(0, 2, 1))


cdef inline void tally(const uint64_t *parent, const uint64_t *atom, int32_t *counts) noexcept nogil:
    cdef uint64_t with_it = parent[0] & atom[0], without = parent[0] & ~atom[0]
    cdef int plane, rivals = 0, both_with = 0, both_without = 0
    for plane in range(1, PLANE_COUNT):
        rivals += popcount(parent[plane] & atom[plane])
        both_with += popcount(parent[plane] & atom[plane] & with_it)
        both_without += popcount(parent[plane] & ~atom[plane] & without)
    counts[0] += popcount(with_it)
    counts[1] += rivals
    counts[2] += both_with
    counts[3] += both_without


def disagreements(all_parents, all_planes):
    """For each parent narrowed by each atom, and by its negation: how often the set has the move played and not the
    rival, and how often the other way round. The result is by those two, parent, negation and atom.
    """
    cdef Py_ssize_t word, number, atom, words = all_planes.shape[0], atoms = all_planes.shape[1]
    cdef Py_ssize_t count = len(all_parents)
    all_counts = np.zeros((count, atoms, 4), "int32")
    cdef const uint64_t *parents = <uint64_t *>address(all_parents, "uint64", count * words * PLANE_COUNT)
    cdef const uint64_t *planes = <uint64_t *>address(all_planes, "uint64", words * atoms * PLANE_COUNT)
    cdef int32_t *counts = <int32_t *>address(all_counts, "int32", 0)
    with nogil:
        for word in range(words):
            for number in range(count):
                for atom in range(atoms):
                    tally(
                        parents + (number * words + word) * PLANE_COUNT,
                        planes + (word * atoms + atom) * PLANE_COUNT,
                        counts + (number * atoms + atom) * 4,
                    )
    played, rivals, both_with, both_without = np.moveaxis(all_counts / [1, *[PLANES - 1] * 3], 2, 0)
    whole = np.bitwise_count(all_parents).sum(axis=1)
    other_played, other_rivals = whole[:, :1] - played, whole[:, 1:].mean(axis=1, keepdims=True) - rivals
    for_it = np.stack([played - both_with, other_played - both_without], 1)
    return np.stack([for_it, np.stack([rivals - both_with, other_rivals - both_without], 1)])


def shares(all_masks, all_chances):
    """For each position, the sum of the chances of the mask's moves. Chances are by position and move, 64 to a row."""
    cdef Py_ssize_t position, positions = len(all_masks)
    cdef uint64_t left
    result = np.zeros(positions)
    cdef const uint64_t *masks = <uint64_t *>address(all_masks, "uint64", positions)
    cdef const float *chances = <float *>address(all_chances, "float32", 64 * positions)
    cdef double *sums = <double *>address(result, "float64", positions)
    with nogil:
        for position in range(positions):
            left = masks[position]
            while left:
                sums[position] += chances[64 * position + pop_square(&left)]
    return result
