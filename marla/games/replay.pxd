"""Moves in algebraic notation with English piece letters, short or long, matched against the legal moves."""

from marla.kernel.board.bitboards cimport Bitboard
from marla.kernel.board.position cimport Move, Position


cdef struct WrittenMove:  # what the text says of a move, which may fit several
    int kind  # NO_KIND when only the two squares are given
    Bitboard origins
    Bitboard destinations
    int promotion
    int castling  # KINGSIDE, QUEENSIDE or 0


cdef class Node:
    cdef Position position
    cdef readonly Move move  # the move that led here; NO_MOVE at the start, and after a null move
    cdef readonly int ply  # as the move numbers count

    cdef Node child(self, Move move)


cdef bint parse_written(const char *word, Py_ssize_t length, WrittenMove *written) noexcept nogil
