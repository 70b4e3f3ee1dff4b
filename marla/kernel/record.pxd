"""A game so far, and the way between python-chess's boards and moves and the kernel's."""

from marla.kernel.board.position cimport Key, Move, Position


cdef class Record:
    # `moves[ply]` leads from `positions[ply]` to `positions[ply + 1]`. Appending may move all three arrays.
    cdef Position *positions
    cdef Key *keys
    cdef Move *moves
    cdef readonly int plies
    cdef int capacity

    cdef const Position *current(self) noexcept nogil
    cdef int reserve(self, int plies) except -1
    cdef int restart(self, const Position *root) except -1
    cdef int append(self, Move move) except -1  # a legal move
    cdef int follow(self, board) except -1


cdef int load_position(board, Position *position) except -1  # without its history; refuses an impossible board
cdef object to_chess_move(Move move)
cdef int from_chess_move(const Position *position, move) except -1  # refuses an illegal move
cdef void *resized(void *block, size_t size) except NULL  # realloc, which raises MemoryError
