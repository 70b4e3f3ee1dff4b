"""What makes the primer a book that a person can read."""

from collections import Counter
from itertools import islice

import pytest

from marla import Rulebook
from marla.language.syntax.sentences import Example
from marla.rulebook.checking import check
from marla.rulebook.illustration import master_games
from marla.rulebook.names import key_of


@pytest.fixture(scope="module")
def primer():
    return Rulebook.load("primer")


def test_each_maxim_is_short_and_has_a_name_a_reason_and_an_example(primer):
    shown = {maxim for remark, maxim in primer.contents.remarks if isinstance(remark.sentence.directive, Example)}
    assert [maxim.title for maxim in primer.maxims if not (maxim.name and maxim.because and maxim in shown)] == []
    assert [maxim.name for maxim in primer.maxims if len(maxim.sentence.split()) > 45] == []
    assert [maxim.name for maxim in primer.maxims if maxim.sentence.count("so that") > 1] == []


def test_no_maxim_is_a_table_of_squares(primer):
    axes = {
        maxim.name: [axis.measure for advice in maxim.note.advice for axis in advice.axes] for maxim in primer.maxims
    }
    assert [name for name, measures in axes.items() if any(each.endswith("square") for each in measures)] == []


def test_no_maxim_speaks_of_most_moves(primer):
    signed, moves = Counter(), 0
    for game in islice(master_games(), 40):
        board = game.start
        for move in game.moves[: len(game.moves) // 2]:
            board.push(move)
        for ranked in primer.advise(board):
            moves += 1
            signed.update({reason.maxim.name for reason in ranked.reasons})
    assert [name for name, count in signed.items() if count > 0.6 * moves] == []
    assert len(signed) > 150


def test_the_weights_are_few(primer):
    standard = Rulebook.standard()
    assert primer.weights.count(primer.maxims) <= 3_000
    assert standard.weights.count(standard.maxims) <= 12_000


def test_no_name_is_used_twice(primer):
    keys = Counter(key_of(sentence) for file in primer.contents.files for sentence in file.sentences)
    assert [key for key, count in keys.items() if key and count > 1] == []


@pytest.mark.parametrize("name", ["primer", "standard", "tal", "petrosian"])
def test_every_example_holds(name):
    findings = check(Rulebook.load(name))
    assert (findings.mistakes, findings.unused_weights) == ([], [])
    assert findings.examples > 500
