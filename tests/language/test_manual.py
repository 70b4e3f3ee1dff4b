"""Runs every example in docs/language.md. What a table's rows must show depends on its headings."""

import re
from pathlib import Path

import chess
import pytest

from marla import LanguageError, Rulebook
from marla.language.syntax.sentences import split
from tests.language.helpers import board_of, question, read, standard_reader

MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
BOARD = board_of("r2q1rk1/pp3pp1/2n2n1p/1BbP4/5Bb1/5N2/PP3PPP/R2QK2R b KQ - 0 12", ["c5e7"])


def rows(*headings):
    tables = [
        [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.splitlines()]
        for table in re.findall(r"(?:^\|.*\n)+", MANUAL, re.MULTILINE)
    ]
    found = [row[:2] for table in tables if tuple(table[0][:2]) == headings for row in table[2:]]
    assert found
    return found


def blocks(kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)


def written(moves):
    return {BOARD.san(move).rstrip("+") for move in moves}


def test_the_diagram_is_the_position():
    assert [line[3:] for line in blocks("board")[0].splitlines()[:8]] == str(BOARD).splitlines()


@pytest.mark.parametrize(("phrase", "names"), rows("phrase", "names"))
def test_phrases(phrase, names):
    assert set(map(chess.square_name, question(standard_reader().phrase(phrase))(BOARD))) == set(names.split())


@pytest.mark.parametrize(("condition", "holds"), rows("condition", "holds"))
def test_conditions(condition, holds):
    assert question(standard_reader().condition(condition))(BOARD) == {"yes": True, "no": False}[holds]


@pytest.mark.parametrize(("strategy", "moves"), rows("strategy", "moves"))
def test_strategies(strategy, moves):
    assert written(question(standard_reader().strategy(strategy))(BOARD)) == set(moves.split())


@pytest.mark.parametrize(("maxim", "moves"), rows("maxim", "moves"))
def test_maxims(maxim, moves):
    assert written(advice.move for advice in Rulebook.parse(maxim).advise(BOARD) if advice.reasons) == set(
        moves.split()
    )


@pytest.mark.parametrize("block", blocks("maxims"), ids=lambda block: block[:20])
def test_rulebooks_read_without_a_warning(block):
    book = Rulebook.parse(f"Include the standard terms.\n{block}")
    own = [entry for entry in book.contents.entries if entry.own]
    assert len(own) == sum(not sentence.is_remark for sentence in split(block))
    assert [warning for entry in own for warning in book.contents.reading(entry).warnings] == []


@pytest.mark.parametrize(("sentence", "paraphrase"), rows("you write", "MARLA reads"))
def test_other_ways_to_say_it(sentence, paraphrase):
    assert read(sentence).paraphrase == paraphrase


@pytest.mark.parametrize(("sentence", "warning"), rows("sentence", "warning"))
def test_warnings(sentence, warning):
    assert read(sentence).warnings[0].message.startswith(warning)


@pytest.mark.parametrize(("sentence", "mistake"), rows("sentence", "mistake"))
def test_mistakes(sentence, mistake):
    with pytest.raises(LanguageError) as refusal:
        read(sentence)
    assert refusal.value.problems[0].message.startswith(mistake)
