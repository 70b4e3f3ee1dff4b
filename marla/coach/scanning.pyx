"""Loops over every position of a game, without the GIL."""

from cpython cimport array
from libc.string cimport memcmp

from marla.kernel.board.move_sets cimport MoveSet, has_move
from marla.kernel.board.position cimport Move, Position
from marla.kernel.machine.interpreter cimport Machine, choices_of
from marla.kernel.machine.signatures cimport Lines
from marla.kernel.productions cimport Adviser, Guidance, advise, carry_lines, lines_after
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


def count_habits(Adviser adviser not None, Record record not None, bint white, bint black,
                 int[::1] chances not None, int[::1] breaks not None):
    """Adds, for each piece of advice, the turns at which it could be kept or broken, and those at which it was broken.
    """
    cdef Machine *machine = &adviser.machine
    cdef Guidance *guidance = &adviser.guidance
    cdef Lines lines[2]
    cdef int ply, side
    if not chances.shape[0] == breaks.shape[0] == machine.layout.advice_count:
        raise ValueError("there must be a count for each piece of advice")
    if not machine.layout.advice_count:
        return
    lines[0].count = lines[1].count = 0
    with nogil:
        for ply in range(record.plies):
            side = record.positions[ply].turn
            if black if side else white:
                advise(machine, &record.positions[ply], record.keys, ply + 1, &lines[side], guidance)
                if machine.exhausted:
                    break
                count_turn(machine, guidance, &record.positions[ply], record.moves[ply], &chances[0], &breaks[0])
                lines_after(guidance, record.moves[ply], &lines[side])
            carry_lines(&lines[1 - side], record.moves[ply], &lines[1 - side])
    adviser.check_finished()


cdef void count_turn(Machine *machine, const Guidance *guidance, const Position *position, Move played, int *chances,
                     int *breaks) noexcept nogil:
    cdef const MoveSet *every = &choices_of(machine.frames[0], position.turn).every
    cdef const MoveSet *signed_moves
    cdef int fired, advice, index = 0
    while index < guidance.count and guidance.moves[index] != played:
        index += 1
    for fired in range(machine.signatures.fired_count):
        advice = machine.signatures.fired[fired]
        signed_moves = &machine.signatures.moves[advice]
        if memcmp(signed_moves, every, sizeof(MoveSet)):
            chances[advice] += 1
            breaks[advice] += (has_move(signed_moves, index) != 0) == (machine.layout.advice[advice].warns != 0)
