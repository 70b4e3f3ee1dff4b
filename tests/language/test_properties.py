"""Generated sentences: each reads, as its paraphrase does, and the kernel gives it the slow reference's meaning.

MARLA_TEST_SEEDS multiplies how many there are.
"""

import os
import re
from contextlib import contextmanager, suppress

import chess
import pytest

from marla.compiler import TooCostly, compile_advice, compile_valuations
from marla.compiler.slots import slot_count
from marla.kernel.evaluation import Evaluator
from marla.kernel.program import Program
from marla.kernel.record import Record
from marla.language import meaning as m
from marla.language.problems import LanguageError
from marla.language.syntax.sentences import split
from marla.rulebook.fingerprint import Fingerprints
from tests import reference
from tests.compiler.test_against_reference import signed_by_kernel
from tests.language.generators import derived, well_formed
from tests.language.helpers import board_of, case_reader, question, read

BATCHES = range(int(os.environ.get("MARLA_TEST_SEEDS", "1")))
MOST_STEPS = 12_000  # of the reference, for one sentence on one board
NOT_MIRRORED = re.compile(r"light|dark|White|Black|move \d")
BOARDS = [
    board_of("r3k2r/pp3p2/2n5/1B1p4/4P1b1/5N2/P4P2/R2QK2R b KQkq - 0 14", ["a7a6", "e4d5"]),
    board_of("3r2k1/5pp1/1P2b3/3n4/2q1P3/2N2Q2/5PP1/R5K1 w - - 0 25", ["a1a7", "d5c3"]),
    board_of("8/1P3k2/4p3/3pP3/2n5/5B2/5K1p/1R6 w - - 0 45", ["f2g2", "f7e7"]),
]


class TooSlow(Exception):
    pass


@contextmanager
def limited_steps():
    """The reference tries every item, so some sentences would take it hours. Unlike a timer, a count repeats."""
    passes, steps = reference.logic.passes, iter(range(MOST_STEPS))

    def counted(*arguments):
        if next(steps, None) is None:
            raise TooSlow
        return passes(*arguments)

    with pytest.MonkeyPatch.context() as patch, suppress(TooSlow):
        patch.setattr(reference.logic, "passes", counted)
        patch.setattr(reference.productions, "passes", counted)
        yield


def mirrored_move(move):
    return chess.Move(chess.square_mirror(move.from_square), chess.square_mirror(move.to_square), move.promotion)


def mirrored(board):
    return board_of(board.root().mirror().fen(), [mirrored_move(move).uci() for move in board.move_stack])


def in_the_kernel(meaning, plain):
    """A function from a board to what the meaning makes of it."""
    if isinstance(meaning, m.Production):
        tables = [compile_advice([meaning], plain=plain)]
        return lambda board: signed_by_kernel([meaning], tables, board)
    if isinstance(meaning, m.Drawishness):
        return question(meaning.condition, plain)
    program = Program([compile_valuations([meaning], plain=plain)], [1.0] * slot_count(meaning.cases))
    return lambda board: Evaluator(program).terms(Record(board))[2]


def in_the_reference(meaning, board):
    if isinstance(meaning, m.Production):
        return {piece: moves for piece, moves in reference.advised([meaning], board).items() if moves}
    if isinstance(meaning, m.Drawishness):
        return reference.holds(meaning.condition, board)
    return reference.tallies(meaning, board)


def in_the_mirror(meaning, answer):
    if isinstance(meaning, m.Production):
        return {piece: {mirrored_move(move): case for move, case in moves.items()} for piece, moves in answer.items()}
    return answer if isinstance(meaning, m.Drawishness) else {case: -count for case, count in answer.items()}


def readings(sentences):
    for text in sentences:
        with suppress(LanguageError):
            if not split(text)[0].directive:
                yield text, read(text, case_reader())


def check_paraphrase(text, reading):
    again, spelled = read(reading.paraphrase, case_reader()), Fingerprints()
    assert spelled.of(again.meaning) == spelled.of(reading.meaning), (text, reading.paraphrase)


@pytest.mark.parametrize("batch", BATCHES)
def test_combinations_of_the_documented_forms_read_as_their_paraphrases_do(batch):
    found = list(readings(map(well_formed, range(250 * batch, 250 * batch + 250))))
    assert len(found) >= 0.98 * 250
    for text, reading in found:
        check_paraphrase(text, reading)


@pytest.mark.parametrize("batch", BATCHES)
def test_whatever_the_grammar_derives_is_read_or_refused(batch):
    found = list(readings(map(derived, range(400 * batch, 400 * batch + 400))))
    assert len(found) > 40
    for text, reading in found:
        check_paraphrase(text, reading)
        assert all(warning.line == 1 for warning in reading.warnings)


@pytest.mark.parametrize("batch", BATCHES)
def test_the_kernel_agrees_with_the_reference_the_plain_loops_and_the_mirror(batch):
    sentences = [well_formed(seed, depth=1) for seed in range(120 * batch, 120 * batch + 120)]
    checked = fired = 0
    for number, (text, reading) in enumerate(readings(sentences)):
        try:
            optimized, plain = (in_the_kernel(reading.meaning, plain) for plain in (False, True))
        except TooCostly:
            continue
        for board in BOARDS:
            answer = optimized(board)
            assert plain(board) == answer, (text, board.fen())
            if not NOT_MIRRORED.search(text):
                assert optimized(mirrored(board)) == in_the_mirror(reading.meaning, answer), (text, board.fen())
            assert not (answer and any("never fire" in warning.message for warning in reading.warnings)), text
        board = next((board for board in BOARDS if optimized(board)), BOARDS[number % len(BOARDS)])
        with limited_steps():
            assert optimized(board) == in_the_reference(reading.meaning, board), (text, board.fen())
            checked, fired = checked + 1, fired + bool(optimized(board))
    assert checked > 60
    assert fired > 10
