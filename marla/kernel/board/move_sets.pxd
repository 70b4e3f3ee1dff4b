"""Sets of moves: a bit for each place in a position's list of legal moves."""

from libc.stdint cimport uint64_t

from marla.kernel.board.bitboards cimport bit, lowest_square, popcount

cdef enum:
    MOVE_WORDS = 4

cdef struct MoveSet:
    uint64_t words[MOVE_WORDS]


cdef inline void clear_moves(MoveSet *moves) noexcept nogil:
    cdef int word
    for word in range(MOVE_WORDS):
        moves.words[word] = 0


cdef inline bint any_move(const MoveSet *moves) noexcept nogil:
    return (moves.words[0] | moves.words[1] | moves.words[2] | moves.words[3]) != 0


cdef inline int count_moves(const MoveSet *moves) noexcept nogil:
    return popcount(moves.words[0]) + popcount(moves.words[1]) + popcount(moves.words[2]) + popcount(moves.words[3])


cdef inline bint has_move(const MoveSet *moves, int index) noexcept nogil:
    return moves.words[index >> 6] >> (index & 63) & 1


cdef inline void add_move(MoveSet *moves, int index) noexcept nogil:
    moves.words[index >> 6] |= bit(index & 63)


cdef inline MoveSet moves_or(const MoveSet *first, const MoveSet *second) noexcept nogil:
    cdef MoveSet result
    cdef int word
    for word in range(MOVE_WORDS):
        result.words[word] = first.words[word] | second.words[word]
    return result


cdef inline MoveSet moves_and(const MoveSet *first, const MoveSet *second) noexcept nogil:
    cdef MoveSet result
    cdef int word
    for word in range(MOVE_WORDS):
        result.words[word] = first.words[word] & second.words[word]
    return result


cdef inline MoveSet moves_and_not(const MoveSet *first, const MoveSet *second) noexcept nogil:
    cdef MoveSet result
    cdef int word
    for word in range(MOVE_WORDS):
        result.words[word] = first.words[word] & ~second.words[word]
    return result


cdef inline MoveSet moves_if(const MoveSet *moves, uint64_t truth) noexcept nogil:
    cdef MoveSet result
    cdef int word
    for word in range(MOVE_WORDS):
        result.words[word] = moves.words[word] & truth
    return result


cdef inline bint pop_move(MoveSet *moves, int *index) noexcept nogil:
    """Takes the first move out, if there is one."""
    cdef int word
    for word in range(MOVE_WORDS):
        if moves.words[word]:
            index[0] = 64 * word + lowest_square(moves.words[word])
            moves.words[word] &= moves.words[word] - 1
            return True
    return False
