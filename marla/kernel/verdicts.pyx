"""What the advice says of each move, without the cruxes that it is slow to trace."""

from marla.kernel.board.move_sets cimport MoveSet, pop_move
from marla.kernel.machine.signatures cimport Signatures, slot_of
from marla.kernel.productions cimport Adviser
from marla.kernel.record cimport Record, to_chess_move


def amounts_by_move(Adviser adviser not None, Record record not None, list amounts not None):
    """Each legal move, with the members of `amounts` whose weight slots sign it."""
    cdef Signatures *signatures = &adviser.machine.signatures
    cdef MoveSet left
    cdef int fired, advice, index
    adviser.consult(record)
    cdef list found = [[] for _ in range(adviser.guidance.count)]
    for fired in range(signatures.fired_count):
        advice = signatures.fired[fired]
        left, index = signatures.moves[advice], 0
        while pop_move(&left, &index):
            (<list>found[index]).append(amounts[slot_of(signatures, advice, index)])
    return [(to_chess_move(adviser.guidance.moves[index]), found[index]) for index in range(adviser.guidance.count)]


def moves_by_piece(Adviser adviser not None, Record record not None, int start, int stop):
    """The moves that each piece of advice signs, for those numbered in this range that sign any."""
    cdef Signatures *signatures = &adviser.machine.signatures
    cdef MoveSet left
    cdef int fired, advice, index
    adviser.consult(record)
    found = {}
    for fired in range(signatures.fired_count):
        advice = signatures.fired[fired]
        if start <= advice < stop:
            left, index, moves = signatures.moves[advice], 0, []
            while pop_move(&left, &index):
                moves.append(to_chess_move(adviser.guidance.moves[index]))
            found[advice] = moves
    return found
