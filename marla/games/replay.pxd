"""Moves in algebraic notation with English piece letters, short or long, matched against the legal moves."""

from marla.kernel.bitboards cimport Bitboard


cdef struct WrittenMove:  # what the text says of a move, which may fit several
    int kind  # NO_KIND when only the two squares are given
    Bitboard origins
    Bitboard destinations
    int promotion
    int castling  # KINGSIDE, QUEENSIDE or 0

cdef bint parse_written(const char *word, Py_ssize_t length, WrittenMove *written) noexcept nogil
