"""Discovery's inner loops, on sets of moves kept as bits.

A *mask* has a bit for each of one position's first 64 moves. A *plane* has a bit for each position, which says whether
one chosen move of it is in a set. Plane 0 is of the moves played, and the others are of rivals drawn by their chances.
"""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from marla.kernel.board.bitboards cimport pop_square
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


cdef void transpose(uint64_t *square) noexcept nogil:
    """Of 64 by 64 bits, by swapping ever smaller blocks."""
    cdef uint64_t swapped, mask = 0xFFFFFFFF
    cdef int row, size = 32
    while size:
        for row in range(64):
            if not row & size:
                swapped = (square[row] >> size ^ square[row + size]) & mask
                square[row] ^= swapped << size
                square[row + size] ^= swapped
        size >>= 1
        mask ^= mask << size


cdef void find_rows(const uint64_t *planes, int atoms, int width, uint64_t *rows) noexcept nogil:
    """Turns one word of every atom's planes into a row, with a bit for each atom, for each position and plane."""
    cdef uint64_t square[64]
    cdef int plane, word, bit
    for word in range(width):
        for plane in range(PLANE_COUNT):
            for bit in range(64):
                square[bit] = planes[(64 * word + bit) * PLANE_COUNT + plane] if 64 * word + bit < atoms else 0
            transpose(square)
            for bit in range(64):
                rows[(bit * PLANE_COUNT + plane) * width + word] = square[bit]


cdef struct Counter:  # for each atom, of the rows that have its bit. Eight bytes of a word count at once
    int width, pending
    uint64_t *bytes
    int32_t *totals


cdef inline void count_row(Counter *counter, const uint64_t *row) noexcept nogil:
    cdef int word, shift, width = counter.width
    cdef uint64_t *bytes = counter.bytes
    for word in range(width):
        for shift in range(8):
            bytes[shift * width + word] += row[word] >> shift & 0x0101010101010101ULL
    counter.pending += 1
    if counter.pending == 255:
        flush(counter)


cdef void flush(Counter *counter) noexcept nogil:
    cdef uint64_t *bytes = counter.bytes
    cdef int word, shift, byte
    for shift in range(8):
        for word in range(counter.width):
            for byte in range(8):
                counter.totals[64 * word + 8 * byte + shift] += bytes[0] >> 8 * byte & 255
            bytes[0] = 0
            bytes += 1
    counter.pending = 0


cdef void count_parent(const uint64_t *parent, const uint64_t *rows, uint64_t *spare, Counter *counters) noexcept nogil:
    """The counters are of: the move played, a rival, both with the atom, and both without it."""
    cdef const uint64_t *played
    cdef const uint64_t *rival
    cdef uint64_t left
    cdef int plane, position, word, width = counters.width
    for plane in range(PLANE_COUNT):
        left = parent[plane]
        while left:
            position = pop_square(&left)
            played = rows + position * PLANE_COUNT * width
            rival = played + plane * width
            count_row(counters + (plane > 0), rival)
            if plane and parent[0] >> position & 1:
                for word in range(width):
                    spare[word], spare[width + word] = played[word] & rival[word], ~(played[word] | rival[word])
                count_row(counters + 2, spare)
                count_row(counters + 3, spare + width)


def disagreements(all_parents, all_planes):
    """For each parent narrowed by each atom, and by its negation: how often the set has the move played and not the
    rival, and how often the other way round. The result is by those two, parent, negation and atom.
    """
    cdef Py_ssize_t word, number, words = all_planes.shape[0], atoms = all_planes.shape[1]
    cdef Py_ssize_t count = len(all_parents), width = (atoms + 63) // 64
    all_counts, all_bytes = np.zeros((count, 4, 64 * width), "int32"), np.zeros((count, 4, 8 * width), "uint64")
    all_rows, memory = np.zeros((64 * PLANE_COUNT + 2, width), "uint64"), np.zeros(4 * count * sizeof(Counter), "uint8")
    cdef const uint64_t *parents = <uint64_t *>address(all_parents, "uint64", count * words * PLANE_COUNT)
    cdef const uint64_t *planes = <uint64_t *>address(all_planes, "uint64", words * atoms * PLANE_COUNT)
    cdef uint64_t *rows = <uint64_t *>address(all_rows, "uint64", 0)
    cdef uint64_t *spare = rows + 64 * PLANE_COUNT * width
    cdef Counter *counters = <Counter *>address(memory, "uint8", 0)
    for number in range(4 * count):
        counters[number].width = width
        counters[number].bytes = <uint64_t *>address(all_bytes, "uint64", 0) + number * 8 * width
        counters[number].totals = <int32_t *>address(all_counts, "int32", 0) + number * 64 * width
    with nogil:
        for word in range(words):
            find_rows(planes + word * atoms * PLANE_COUNT, atoms, width, rows)
            for number in range(count):
                count_parent(parents + (number * words + word) * PLANE_COUNT, rows, spare, counters + 4 * number)
        for number in range(4 * count):
            flush(counters + number)
    played, rivals, both_with, both_without = all_counts[..., :atoms].swapaxes(0, 1) / (PLANES - 1)
    played *= PLANES - 1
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
    cdef const float *probabilities = <float *>address(all_chances, "float32", 64 * positions)
    cdef double *sums = <double *>address(result, "float64", positions)
    with nogil:
        for position in range(positions):
            left = masks[position]
            while left:
                sums[position] += probabilities[64 * position + pop_square(&left)]
    return result
