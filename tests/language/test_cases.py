"""The questions in cases/language.jsonl, whose answers come from a separate python-chess program."""

import json
from collections import defaultdict

import chess
import pytest

from marla.language.syntax.sentences import split
from tests import reference
from tests.language.helpers import CASES, board_of, case_reader, question

QUESTIONS = defaultdict(list)
for line in (CASES / "language.jsonl").read_text().splitlines():
    case = json.loads(line)
    QUESTIONS[case["ask"], case["text"]].append(case)


def texts(ask):
    return [text for asked, text in QUESTIONS if asked == ask]


def check(ask, text, answer):
    for case in QUESTIONS[ask, text]:
        assert answer(board_of(case["fen"], case["moves"])) == case["expect"], (case["fen"], case["moves"])


@pytest.mark.parametrize("text", texts("squares"))
def test_phrases(text):
    squares = question(case_reader().phrase(text))
    check("squares", text, lambda board: sorted(map(chess.square_name, squares(board))))


@pytest.mark.parametrize("text", texts("holds"))
def test_conditions(text):
    check("holds", text, question(case_reader().condition(text)))


@pytest.mark.parametrize("text", texts("moves"))
def test_strategies(text):
    moves = question(case_reader().strategy(text))
    check("moves", text, lambda board: sorted(move.uci() for move in moves(board)))


@pytest.mark.parametrize("text", texts("advises"))
def test_maxims(text):
    sentences = split(text)
    productions = [case_reader().read(sentence).meaning for sentence in sentences]

    def signed(board):
        moves = {sentence.name: set() for sentence in sentences}
        for (number, _), cases in reference.advised(productions, board).items():
            moves[sentences[number].name] |= {move.uci() for move in cases}
        return {name: sorted(found) for name, found in moves.items()}

    check("advises", text, signed)
