"""The inner loops of fitting: the softmax's loss and gradient, and Hessian.

Weights are signed here: a warning's is negative.
"""

from libc.math cimport exp, log, sqrt
from libc.stdint cimport int32_t, uint16_t, uint64_t

from marla.kernel.board.moves cimport MAX_MOVES
from marla.learning.arrays cimport address
from marla.learning.sampling cimport uniform

import numpy as np

cdef struct Cursor:  # one position, with its moves' logits and probabilities
    const int32_t *sizes
    const int32_t *all_played
    const float *offsets
    const uint16_t *lengths
    const double *weights
    Py_ssize_t left
    int size, played
    const uint16_t *starts[MAX_MOVES + 1]  # of each move's columns
    double logits[MAX_MOVES]
    double probabilities[MAX_MOVES]
    double loss


cdef int open_cursor(Cursor *cursor, decisions, weights) except -1:
    cursor.left, cursor.size = len(decisions.sizes), 0
    cursor.sizes = <int32_t *>address(decisions.sizes, "int32", cursor.left)
    cursor.all_played = <int32_t *>address(decisions.played, "int32", cursor.left)
    cursor.offsets = <float *>address(decisions.offsets, "float32", len(decisions.lengths))
    cursor.lengths = <uint16_t *>address(decisions.lengths, "uint16", 0)
    cursor.starts[0] = <uint16_t *>address(decisions.columns, "uint16", 0)
    cursor.weights = <double *>address(weights, "float64", decisions.width)
    return 0


cdef inline bint step(Cursor *cursor) noexcept nogil:
    cdef const uint16_t *column = cursor.starts[cursor.size]
    cdef const uint16_t *end
    cdef double logit, best = -1e300, mass = 0
    cdef int move
    if not cursor.left:
        return False
    cursor.size, cursor.played = cursor.sizes[0], cursor.all_played[0]
    for move in range(cursor.size):
        cursor.starts[move], end, logit = column, column + cursor.lengths[move], cursor.offsets[move]
        while column != end:
            logit += cursor.weights[column[0]]
            column += 1
        cursor.logits[move], best = logit, max(best, logit)
    cursor.starts[cursor.size] = column
    for move in range(cursor.size):
        cursor.probabilities[move] = exp(cursor.logits[move] - best)
        mass += cursor.probabilities[move]
    for move in range(cursor.size):
        cursor.probabilities[move] /= mass
    cursor.loss = best + log(mass) - cursor.logits[cursor.played]
    cursor.left -= 1
    cursor.sizes += 1
    cursor.all_played += 1
    cursor.offsets += cursor.size
    cursor.lengths += cursor.size
    return True


def loss_and_gradient(decisions, weights):
    cdef Cursor cursor
    cdef const uint16_t *column
    cdef double residual, loss = 0
    cdef int move
    open_cursor(&cursor, decisions, weights)
    result = np.zeros(decisions.width)
    cdef double *gradient = <double *>address(result, "float64", 0)
    with nogil:
        while step(&cursor):
            loss += cursor.loss
            column = cursor.starts[0]
            for move in range(cursor.size):
                residual = cursor.probabilities[move] - (move == cursor.played)
                while column != cursor.starts[move + 1]:
                    gradient[column[0]] += residual
                    column += 1
    return loss, result


def logits(decisions, weights):
    """Returns each move's logit."""
    cdef Cursor cursor
    cdef int move
    open_cursor(&cursor, decisions, weights)
    result = np.empty(len(decisions.lengths))
    cdef double *logit = <double *>address(result, "float64", 0)
    with nogil:
        while step(&cursor):
            for move in range(cursor.size):
                logit[move] = cursor.logits[move]
            logit += cursor.size
    return result


cdef inline int drawn(const double *shares, int size, double point) noexcept nogil:
    cdef int move = 0
    while move < size - 1 and point >= shares[move]:
        point -= shares[move]
        move += 1
    return move


cdef inline int differ(const Cursor *cursor, int one, int other, float scale, int32_t *indices,
                       float *amounts) noexcept nogil:
    """Writes one move's columns less the other's, and returns how many there are."""
    cdef const uint16_t *first = cursor.starts[one]
    cdef const uint16_t *second = cursor.starts[other]
    cdef int left, right, count = 0
    while first != cursor.starts[one + 1] or second != cursor.starts[other + 1]:
        left = first[0] if first != cursor.starts[one + 1] else 1 << 16
        right = second[0] if second != cursor.starts[other + 1] else 1 << 16
        indices[count], amounts[count] = min(left, right), scale if left < right else -scale
        count += left != right
        first += left <= right
        second += right <= left
    return count


def contrasts(decisions, weights, int pairs):
    """Sparse rows whose Gram matrix is, on average, the loss's Hessian.

    The Hessian is half the expected square of the difference between two moves drawn by their probabilities, and such
    a difference has few columns. The second move is drawn by its probability's root, so that rare moves are seen.
    """
    cdef Cursor cursor
    cdef double roots[MAX_MOVES]
    cdef double mass, scale
    cdef uint64_t state = len(decisions.columns)
    cdef int pair, move, one, other, count = 0
    open_cursor(&cursor, decisions, weights)
    room = 2 * pairs * cursor.left * int(decisions.lengths.max(initial=0)) + 1
    all_amounts, all_indices = np.empty(room, "float32"), np.empty(room, "int32")
    all_ends = np.zeros(pairs * cursor.left + 1, "int32")
    cdef float *amounts = <float *>address(all_amounts, "float32", 0)
    cdef int32_t *indices = <int32_t *>address(all_indices, "int32", 0)
    cdef int32_t *end = <int32_t *>address(all_ends, "int32", 0)
    with nogil:
        while step(&cursor):
            mass = 0
            for move in range(cursor.size):
                roots[move] = sqrt(cursor.probabilities[move])
                mass += roots[move]
            for pair in range(pairs):
                one = drawn(cursor.probabilities, cursor.size, (pair + uniform(&state)) / pairs)
                other = drawn(roots, cursor.size, uniform(&state) * mass)
                scale = sqrt(roots[other] * mass / (2 * pairs))
                count += differ(&cursor, one, other, scale, indices + count, amounts + count)
                end += 1
                end[0] = count
    return all_amounts[:count], all_indices[:count], all_ends


def upper_gram(all_amounts, all_indices, all_ends, int width):
    """The upper triangle of AᵀA, for a sparse A whose rows' columns ascend: several times as fast as SciPy's product.

    Both matrices are given as SciPy's (data, indices, indptr).
    """
    cdef int row, column, entry, other, rows = len(all_ends) - 1
    cdef Py_ssize_t count = 0
    cdef float amount
    cdef const int32_t *ends = <int32_t *>address(all_ends, "int32", 1)
    cdef const float *amounts = <float *>address(all_amounts, "float32", ends[rows])
    cdef const int32_t *indices = <int32_t *>address(all_indices, "int32", ends[rows])
    all_firsts = np.concatenate([[0, 0], np.bincount(all_indices, minlength=width).cumsum()]).astype("int32")
    room = min(width * <Py_ssize_t>(width + 1) // 2, int((np.diff(all_ends).astype("int64") ** 2).sum()))
    result = np.empty(room, "float32"), np.empty(room, "int32"), np.zeros(width + 1, "int32")
    all_spans, all_sums = np.empty(2 * ends[rows], "int32"), np.zeros(len(all_firsts), "float32")
    cdef int32_t *firsts = <int32_t *>address(all_firsts, "int32", width + 2)
    cdef int32_t *spans = <int32_t *>address(all_spans, "int32", 0)  # by column: the rest of each row that has it
    cdef float *sums = <float *>address(all_sums, "float32", width)
    cdef float *products = <float *>address(result[0], "float32", 0)
    cdef int32_t *partners = <int32_t *>address(result[1], "int32", 0)
    cdef int32_t *product_ends = <int32_t *>address(result[2], "int32", 0)
    with nogil:
        for row in range(rows):
            for entry in range(ends[row], ends[row + 1]):
                other = firsts[indices[entry] + 1]
                spans[2 * other], spans[2 * other + 1] = entry, ends[row + 1]
                firsts[indices[entry] + 1] += 1
        for column in range(width):
            for other in range(firsts[column], firsts[column + 1]):
                amount = amounts[spans[2 * other]]
                for entry in range(spans[2 * other], spans[2 * other + 1]):
                    sums[indices[entry]] += amount * amounts[entry]
            for other in range(column, width if firsts[column] < firsts[column + 1] else 0):
                if sums[other]:
                    products[count], partners[count], sums[other] = sums[other], other, 0
                    count += 1
            product_ends[column + 1] = count
    return result[0][:count].copy(), result[1][:count].copy(), result[2]
