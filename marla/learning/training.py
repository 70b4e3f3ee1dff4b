"""Training: fit some of a rulebook's weights to games, and judge them on other games."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from marla.errors import InputError
from marla.learning.decisions import MoveModel
from marla.learning.descent import Descent
from marla.learning.model import Fit, Measures, Model, Progress, owners_of
from marla.learning.outcomes import ResultModel
from marla.learning.packs import OPENING_PLIES, PLIES_IN_A_PACK, POINTS, Array, Lesson, Shelf, plies_of
from marla.learning.priors import Prior
from marla.learning.rounds import Rounds
from marla.learning.selection import is_held_out
from marla.learning.workers import Workers
from marla.rulebook.book import Rulebook
from marla.rulebook.contents import Entry
from marla.rulebook.quick import abridged
from marla.rulebook.weights import Slot
from marla.rulebook.weights_file import MAX_WEIGHT

MOST_WEIGHTS_FOR_NEWTON = 1_500  # of maxims. Beyond that the Hessian costs more than it saves
MOST_POSITIONS_TAKEN_WHOLE = 200_000
SENTENCES_IN_A_PACK = 800  # more of them make for smaller packs
OPENING_SHARE = 4  # one game in so many also teaches its opening, since games share their first moves
RESULT_STRIDE = 3  # neighboring positions say much the same of a result. An odd stride visits both sides
WORTHWHILE = 1e-4  # the share of the loss that must go before trained weights are replaced
_NOT_PLAYED_OUT = ("time", "abandon", "infraction", "unterminated", "death", "emergency")


@dataclass
class Training:
    """The outcome. `before` and `after` are measured on the games that were held out."""

    original: Rulebook
    entries: Sequence[Entry]
    prior: Prior
    fit: Fit
    before: Measures
    after: Measures
    games: int
    held_out_games: int

    @cached_property
    def slots(self) -> list[Slot]:
        return self.original.weights.slots(self.entries)

    @cached_property
    def owners(self) -> Array:
        return owners_of(self.slots)

    @cached_property
    def book(self) -> Rulebook:
        return self.original.with_weights(self.entries, self.fit.weights)

    @property
    def of_moves(self) -> bool:
        return self.entries[0].note.kind == "maxim"

    @property
    def pull(self) -> float:
        return (MoveModel if self.of_moves else ResultModel).pull

    @property
    def positions(self) -> int:
        """From ply 11 on, as always, and with the held-out games'."""
        return self.fit.census.positions - self.fit.census.opening_positions + self.after.positions

    @property
    def tested(self) -> list[Entry]:
        """The sentences that the games had something to say about."""
        return [entry for entry, fired in zip(self.entries, self.fit.census.fired, strict=True) if fired]

    @property
    def improved(self) -> bool:
        first_time = any(entry not in self.original.weights.trained_in for entry in self.tested)
        return self.after.loss < self.before.loss * (1 if first_time else 1 - WORTHWHILE)


def trainable(book: Rulebook, *, valuations: bool) -> list[Entry]:
    """In the order of the models' weights. A shipped valuation whose file gives its weight keeps that."""
    if not valuations:
        return list(book.maxims)
    drawish = [entry for entry in book.contents.of_kind("drawishness") if entry.note.advice[0].sign]
    # Masters resign before the elementary mates, so games would only wipe out the shipped weights for those.
    given = {entry for remark, entry in book.contents.remarks if remark.file.shipped}
    return [entry for entry in (*book.contents.of_kind("valuation"), *drawish) if entry not in given]


def train(
    book: Rulebook,
    entries: Sequence[Entry],
    lessons: Iterable[Lesson],
    workers: Workers,
    progress: Progress = lambda activity, share: None,
    *,
    afresh: bool = False,
) -> Training:
    """`entries` are some of `trainable(book)`, in its order. With `afresh`, their trained weights are ignored."""
    of_moves = entries[0].note.kind == "maxim"
    prior, old = Prior(book, entries, afresh=afresh), np.array(book.weights.flat(entries))
    wide = of_moves and len(old) > MOST_WEIGHTS_FOR_NEWTON
    plies = (PLIES_IN_A_PACK // (4 if wide else 1)) * SENTENCES_IN_A_PACK // max(len(entries), SENTENCES_IN_A_PACK)
    studied, held_out = _shelve(lessons if of_moves else _decided(lessons), plies, openings=of_moves)
    guide = _guide(book, studied) if wide else None
    model: Model[Any] = MoveModel(book, entries, guide) if of_moves else ResultModel(book, entries)
    # Untrained maxims, all firing at once, are so sure of themselves that the loss is almost flat there.
    start = prior.center * prior.trained if of_moves else prior.center
    fit = (Descent if wide else Rounds)(model, prior, workers, progress).fit(studied, start)
    fired = fit.census.fired[owners_of(book.weights.slots(entries))] > 0
    fit.weights = np.where(fired, np.clip(fit.weights, 0, MAX_WEIGHT).round(5), prior.center if afresh else old)
    before = after = Measures()
    progress("Judging on held-out games", 0)
    for number, (first, second) in enumerate(workers.map(model.compare, held_out, old, fit.weights), 1):
        before, after = before.plus(first), after.plus(second)
        progress("Judging on held-out games", number / len(held_out))
    if not fit.census.positions or not after.positions:
        sort = "with a choice of moves" if of_moves else "that are quiet"
        raise InputError(f"These games have too few positions {sort} to train on. Give more games.")
    return Training(book, entries, prior, fit, before, after, studied.games + held_out.games, held_out.games)


def _guide(book: Rulebook, studied: Shelf) -> Rulebook | None:
    """The standard maxims look ahead at great cost. With games to spare, they are asked only of some of the moves."""
    guide = abridged(book) if studied.wanted > MOST_POSITIONS_TAKEN_WHOLE else book
    return None if guide is book else guide


def _shelve(lessons: Iterable[Lesson], plies: int, *, openings: bool) -> tuple[Shelf, Shelf]:
    studied, held_out = Shelf(plies), Shelf(plies // 2)
    for number, lesson in enumerate(lessons):
        if is_held_out(number):
            held_out.add(lesson)
        else:
            studied.add(_with_opening(lesson) if openings and number % OPENING_SHARE == 0 else lesson)
    if not held_out.games:
        raise InputError("Only one game can be used, and training needs two or more: some are held out, to judge it.")
    return studied.pack_up(), held_out.pack_up()


def _with_opening(lesson: Lesson) -> Lesson:
    plies = plies_of(lesson.game)
    return Lesson(lesson.game, lesson.wanted | (plies < OPENING_PLIES) & np.isin(plies % 2, plies[lesson.wanted] % 2))


def _decided(lessons: Iterable[Lesson]) -> Iterator[Lesson]:
    """The games whose results were reached on the board."""
    count = 0
    for game, wanted in lessons:
        ending = game.tags.get("Termination", "").lower()
        wanted = wanted & (plies_of(game) % RESULT_STRIDE == count % RESULT_STRIDE)
        if game.result in POINTS and wanted.any() and not any(word in ending for word in _NOT_PLAYED_OUT):
            count += 1
            yield Lesson(game, wanted)
    if not count:
        raise InputError("Valuations are fitted to results, and no game has one that was reached on the board.")
