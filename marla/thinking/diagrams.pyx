"""The quiet middlegame positions of a game, as diagrams: a byte a square."""

from marla.kernel.board.bitboards cimport NO_KIND
from marla.kernel.board.moves cimport is_legal
from marla.kernel.board.position cimport Move, Position, captured_kind, side_on
from marla.kernel.record cimport Record

cdef enum:
    BLACK_MAN = 8


cdef bytes diagram_of(const Position *position):
    cdef char squares[64]
    cdef int square
    for square in range(64):
        squares[square] = position.kind_on[square] + BLACK_MAN * side_on(position, square)
    return squares[:64]


def quiet_diagrams(Record record not None, const Move[:] moves, int first_move, int last_move):
    """Plays the moves on the record. Quiet is with White to move, no check, and no capture just made or made next."""
    cdef const Position *position
    cdef Py_ssize_t ply
    diagrams = []
    for ply in range(moves.shape[0]):
        position = record.current()
        if position.fullmove_number > last_move or not is_legal(position, moves[ply]):
            break
        if position.fullmove_number >= first_move and not (position.turn or position.checkers):
            if position.captured == NO_KIND and captured_kind(position, moves[ply]) == NO_KIND:
                diagrams.append(diagram_of(position))
        record.append(moves[ply])
    return diagrams
