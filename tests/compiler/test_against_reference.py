"""The tables, both rewritten and as plain loops, agree with the slow reference on random meanings."""

import itertools
import os

import pytest

from marla.compiler import TooCostly, compile_advice, compile_query, compile_valuations
from marla.compiler.slots import slot_count
from marla.kernel.evaluation import Evaluator
from marla.kernel.productions import Adviser
from marla.kernel.program import Program
from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.language import meaning as m
from tests import reference
from tests.compiler.random_meanings import Meanings, random_boards

SEEDS = range(int(os.environ.get("MARLA_TEST_SEEDS", "2")))


def kernel_answer(query, board, plain):
    question = Question(Program([compile_query(query, plain=plain)]))
    if not isinstance(query, m.Select):
        return question.holds(Record(board))
    return (question.moves if isinstance(query.variable.domain, m.Moves) else question.squares)(Record(board))


def reference_answer(query, board):
    if not isinstance(query, m.Select):
        return reference.holds(query, board)
    if isinstance(query.variable.domain, m.Moves):
        return reference.moves(query, board)
    return int(reference.squares(query, board))


@pytest.mark.parametrize("seed", SEEDS)
def test_queries(seed):
    answered = 0
    for number, board in enumerate(random_boards(seed, 100)):
        query = Meanings(1000 * seed + number).query()
        try:
            answers = [kernel_answer(query, board, plain) for plain in (False, True)]
        except TooCostly:
            continue
        assert answers == [reference_answer(query, board)] * 2, (number, board.fen(), query)
        answered += bool(answers[0])
    assert answered > 25


def signed_by_kernel(productions, tables, board):
    pieces = [(number, index) for number, one in enumerate(productions) for index in range(len(one.advice))]
    sizes = (slot_count(advice.cases) for production in productions for advice in production.advice)
    first_slots = [0, *itertools.accumulate(sizes)]
    signed = {}
    for move, signatures in Adviser(Program(tables)).signatures(Record(board)).items():
        for piece, slot, _ in signatures:
            signed.setdefault(pieces[piece], {})[move] = slot - first_slots[piece]
    return signed


@pytest.mark.parametrize("seed", SEEDS)
def test_advice(seed):
    signed = 0
    for number, board in enumerate(random_boards(seed, 6)):
        meanings = Meanings(1000 * seed + number)
        productions = [meanings.production() for _ in range(6)]
        expected = {piece: moves for piece, moves in reference.advised(productions, board).items() if moves}
        for tables in (
            [compile_advice(productions)],
            [compile_advice(productions, plain=True)],
            [compile_advice(productions[:3], traced=True), compile_advice(productions[3:], traced=True)],
        ):
            assert signed_by_kernel(productions, tables, board) == expected, (number, board.fen())
        signed += len(expected)
    assert signed


@pytest.mark.parametrize("seed", SEEDS)
def test_valuations(seed):
    counted = 0
    for number, board in enumerate(random_boards(seed, 40)):
        valuation = Meanings(1000 * seed + number).valuation()
        expected = reference.tallies(valuation, board)
        weights = [1 + case / 100 for case in range(slot_count(valuation.cases))]
        for plain in (False, True):
            evaluator = Evaluator(Program([compile_valuations([valuation], plain=plain)], weights))
            centipawns, _, counts, _ = evaluator.terms(Record(board))
            assert counts == expected, (number, plain, board.fen(), valuation)
            for_white = sum(100 * weights[case] * count for case, count in counts.items())
            assert centipawns == round(for_white if board.turn else -for_white)
            # The second of these comes from the pawn cache.
            assert [evaluator.centipawns(Record(board)) for _ in range(2)] == [centipawns] * 2
        counted += bool(expected)
    assert counted > 1
