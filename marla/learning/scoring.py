"""How often a rulebook foretells the move that was played."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from marla.errors import InputError
from marla.learning.decisions import MoveModel, matching
from marla.learning.model import Measures, Progress
from marla.learning.packs import Array, Pack, Shelf
from marla.learning.workers import Workers, check_halt
from marla.rulebook.book import Rulebook

if TYPE_CHECKING:
    from marla.player.player import Player

SEARCHES_IN_A_TASK = 10


def score(book: Rulebook, shelf: Shelf, workers: Workers, progress: Progress, sample: int | None = None) -> Measures:
    """By the advice alone. A sample is spread evenly over the games."""
    model, total = MoveModel(book), Measures()
    packs = shelf if sample is None else (pack.only(places) for pack, places in _sampled(book, shelf, sample, workers))
    for done, [part] in enumerate(workers.map(model.compare, packs, np.zeros(0)), 1):
        total = total.plus(part)
        progress("Scoring", done / len(shelf))
    return _checked(total)


def score_with_search(
    book: Rulebook, shelf: Shelf, workers: Workers, progress: Progress, sample: int, nodes: int | None = None
) -> Measures:
    """By `Player.predict`, on the very sample that `score` would take."""
    tasks = (
        (pack, places[first : first + SEARCHES_IN_A_TASK])
        for pack, places in _sampled(book, shelf, sample, workers)
        for first in range(0, len(places), SEARCHES_IN_A_TASK)
    )
    total = Measures()
    for part in workers.map(_Searchers(book, nodes).measure, tasks):
        total = total.plus(part)
        progress("Searching", total.positions / min(sample, shelf.wanted))
    return _checked(total)


class _Searchers:
    def __init__(self, book: Rulebook, nodes: int | None) -> None:
        self._book, self._nodes, self._thread = book, nodes, threading.local()

    def measure(self, task: tuple[Pack, Array]) -> Measures:
        total, (pack, places) = Measures(), task
        for place in places.tolist():
            check_halt()
            board, played = pack.position(place)
            weights = {each.move: each.weight for each in self._player().predict(board, nodes=self._nodes)}
            totals, choice = np.array(list(weights.values())), list(weights).index(played)
            total = total.plus(matching(totals, np.array([len(totals)]), np.array([choice])))
        return total

    def _player(self) -> Player:
        from marla.player.player import Player

        player: Player = getattr(self._thread, "player", None) or Player(self._book)
        self._thread.player = player
        return player


def _sampled(book: Rulebook, shelf: Shelf, sample: int, workers: Workers) -> Iterator[tuple[Pack, Array]]:
    bare = MoveModel(book.without(book.maxims))
    counts = [len(shard.places) for shard in workers.map(bare.collect, shelf)]
    total, before = sum(counts), 0
    sample = min(sample, total)
    for pack, count in zip(shelf, counts, strict=True):
        # A position is taken when the running share of the sample passes a whole number.
        taken = np.diff(np.arange(before, before + count + 1) * sample // max(total, 1)) > 0
        before += count
        if taken.any():
            yield pack, bare.collect(pack).places[taken]


def _checked(total: Measures) -> Measures:
    if not total.positions:
        raise InputError("No position counts: each needs more than one legal move, from ply 11 on.")
    return total
