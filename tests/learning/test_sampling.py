"""Fitting to a sample of each position's moves, against fitting to them all."""

import numpy as np
import pytest
from scipy import optimize

import marla
from marla.learning.dataset import Dataset
from marla.learning.decisions import MoveModel
from marla.learning.selection import Selection

MAXIMS = """
Capture at a profit. Don't move at a loss. Recapture. Advance a knight.
Don't allow your opponent to capture a piece at a profit.
If you can move so that you can give check safely, advance a queen.
Move a rook, depending on how many enemy attacked men there are afterwards.
"""
GUIDE = "Capture safely. Don't move at a loss."


@pytest.fixture(scope="module")
def batch(games):
    return Dataset.of(Selection().examples(games[:150]))[0]


def model_of(text):
    book = marla.Rulebook.parse(text)
    return MoveModel(book, book.maxims, marla.Rulebook.parse(GUIDE))


def moves_of(shard):
    """For each position, the columns of each of its moves."""
    moves = [tuple(columns) for columns in np.split(shard.columns, np.cumsum(shard.lengths, dtype=int)[:-1])]
    return [moves[first : first + size] for first, size in zip(shard.firsts, shard.sizes, strict=True)]


def test_a_drawn_move_is_judged_as_ever_and_the_move_played_is_always_drawn(batch):
    model, some = model_of(MAXIMS), batch.only(np.flatnonzero(batch.wanted)[::20])
    sample, whole = model.collect(some), model.collect_unsampled(some)
    assert sample.sizes.sum() < whole.sizes.sum() / 2
    for drawn, mine, every, theirs in zip(moves_of(sample), sample.played, moves_of(whole), whole.played, strict=True):
        remaining = iter(every)
        assert drawn[mine] == every[theirs] and all(move in remaining for move in drawn)


def test_the_sample_teaches_what_all_the_moves_do(batch):
    model = model_of(MAXIMS)
    sample, whole = model.collect(batch), model.collect_unsampled(batch)

    def best_for(shard):
        start = np.zeros(shard.width)
        return optimize.minimize(lambda at: model.loss_and_gradient(shard, at), start, jac=True, method="L-BFGS-B").x

    def loss(weights):
        return model.measure(whole, weights).means()["loss"]

    uncorrected = sample._replace(offsets=np.zeros_like(sample.offsets))
    assert loss(best_for(sample)) < loss(best_for(whole)) + 0.01 < loss(best_for(uncorrected))


@pytest.mark.parametrize(
    "sentence",
    [
        "If you are advised to castle, move a rook.",
        "If you have a knight, always move it, and that settles it.",
        "If you have a knight, advance it, and keep at it.",
    ],
)
def test_no_move_is_left_out_where_one_maxim_depends_on_what_another_said(batch, sentence):
    model, some = model_of(MAXIMS + sentence), batch.only(np.flatnonzero(batch.wanted)[:50])
    assert np.array_equal(model.collect(some).columns, model.collect_unsampled(some).columns)
