"""Do masters follow this maxim? What they play is set against what the rest of the rulebook expects of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import chess
import numpy as np

from marla.errors import InputError
from marla.language.problems import LanguageError
from marla.language.syntax.sentences import split
from marla.learning.decisions import Decisions, MoveModel, log_chances
from marla.learning.model import Progress
from marla.learning.packs import PLIES_IN_A_PACK, Array, Lesson, Pack, Shelf, drawn
from marla.learning.priors import Prior
from marla.learning.rounds import Sample
from marla.learning.solver import Quadratic, minimize
from marla.learning.spill import Spill
from marla.learning.workers import Workers
from marla.rulebook.book import Rulebook
from marla.rulebook.contents import Entry
from marla.rulebook.editing import finished

BYTES_IN_MEMORY = 400 << 20
SEARCHED_PER_SAMPLED = 50  # to find where one maxim applies is far quicker than to ask them all
NATS_BY_CHANCE = 3.0  # a maxim that says nothing gains less than this, 99 times in 100


class Illustration(NamedTuple):
    lot: float  # those with the lowest lots are shown
    game: str
    board: chess.Board
    played: chess.Move


@dataclass
class Group:
    """The positions where the maxim was followed, or those where it was not."""

    results: Array = field(default_factory=lambda: np.zeros(3, int))  # the mover's losses, draws and wins
    examples: list[Illustration] = field(default_factory=list)


@dataclass
class Evidence:
    book: Rulebook
    maxim: Entry
    set_aside: list[Entry]  # the rulebook's own ways of saying the same
    games_read: int = 0
    games: int = 0  # those searched for positions where it applies
    positions: int = 0
    applies: int = 0
    weighed: int = 0  # the positions where it applies that the figures below come from
    followed: float = 0.0
    expected: float = 0.0
    followed_error: float = 0.0  # standard errors, which allow for a game's positions being alike
    excess_error: float = 0.0
    weight: float = 0.0  # with cases, their mean
    weight_error: float | None = None
    weights: dict[str, float] = field(default_factory=dict)
    gain: float = 0.0  # in nats a position
    kept: Group = field(default_factory=Group)
    broken: Group = field(default_factory=Group)

    @property
    def is_sampled(self) -> bool:
        return self.games < self.games_read or self.weighed < self.applies


def on_trial(book: Rulebook, text: str) -> Evidence:
    """The text is a maxim, with any definitions that it needs, or the name of one of the rulebook's."""
    named = {entry.name.casefold(): entry for entry in book.maxims if entry.name}
    # A text that reads as advice is taken for advice, though a maxim may have those words for its name.
    try:
        whole = book.with_sentences(finished(text))
        new = [entry for entry in whole.maxims if entry.own]
    except LanguageError:
        if (key := text.strip().removesuffix(".").casefold()) not in named:
            raise
        whole, new = book, [named[key]]
    if len(new) != 1:
        found = f"{len(new)} maxims" if split(text) else "nothing"
        valuations = " For valuations, use `marla train --valuations --gains`." * any(v.own for v in whole.valuations)
        raise InputError(f"Evidence is for one maxim at a time, and this is {found}.{valuations}")
    [maxim] = new
    strategies = {claim.strategy for claim in maxim.note.advice}
    same = [e for e in whole.maxims if e != maxim and all(claim.strategy in strategies for claim in e.note.advice)]
    if all(map(whole.stands_alone, whole.maxims)):
        # With no weight they count for nothing, and the tables that are compiled already still serve.
        return Evidence(whole.with_weights(same, [0.0] * len(whole.weights.flat(same))), maxim, same)
    return Evidence(whole.without(same), maxim, same)


def weigh_evidence(
    evidence: Evidence, lessons: Iterable[Lesson], examples: int, workers: Workers, progress: Progress, sample: int = 0
) -> Evidence:
    """`sample` is about the most positions in which the whole rulebook is asked, and 0 sets no limit."""
    shelf, model = Shelf.of(lessons, PLIES_IN_A_PACK // 4), MoveModel(evidence.book, [evidence.maxim])
    evidence.games_read, stands_alone = shelf.games, evidence.book.stands_alone(evidence.maxim)
    if sample:
        shelf = shelf.some_games(sample * (SEARCHED_PER_SAMPLED if stands_alone else 1), np.random.default_rng(0))
    evidence.games = shelf.games
    if stands_alone:
        shelf = _search(evidence, shelf, sample, workers, progress)
    shards: Spill[Decisions] = Spill(BYTES_IN_MEMORY)
    moments, random = np.zeros((3, 3)), np.random.default_rng(0)
    totals = np.zeros(3)
    for done, (pack, shard) in enumerate(zip(shelf, workers.map(model.collect, shelf), strict=True), 1):
        progress("Weighing the evidence", done / len(shelf))
        if not stands_alone:
            evidence.positions += len(shard.places)
        if len(shard.columns):
            shard = _where_it_applies(shard)
            shards.append(shard)
            followed, expected = _compliance(shard, model.signs)
            games = pack.game_at(shard.places)
            by_game = np.stack([np.bincount(games, part) for part in (np.ones(len(games)), followed, expected)])
            totals, moments = totals + by_game.sum(axis=1), moments + by_game @ by_game.T
            for group, chosen in ((evidence.kept, followed), (evidence.broken, ~followed)):
                _record(group, pack, shard.places[chosen], examples, random)
    if not evidence.positions:
        raise InputError("No position counts: each needs more than one legal move, from ply 11 on.")
    evidence.weighed = int(totals[0])
    evidence.applies = max(evidence.applies, evidence.weighed)
    if evidence.weighed:
        _summarize(evidence, totals, moments)
        _fit(evidence, model, Sample(model, workers, shards, evidence.weighed))
    return evidence


def _search(evidence: Evidence, shelf: Shelf, sample: int, workers: Workers, progress: Progress) -> Shelf:
    """Asks the maxim alone where it applies, and draws the sample from there. So a rare one loses no evidence."""
    book, maxim = evidence.book, evidence.maxim
    model, places = MoveModel(book.without(other for other in book.maxims if other != maxim), [maxim]), []
    for done, shard in enumerate(workers.map(model.collect, shelf), 1):
        progress("Finding where it applies", done / len(shelf))
        evidence.positions += len(shard.places)
        places.append(_where_it_applies(shard).places if len(shard.columns) else shard.places[:0])
    sizes = list(map(len, places))
    evidence.applies = sum(sizes)
    if 0 < sample < evidence.applies:
        chosen = np.split(drawn(sample, evidence.applies, np.random.default_rng(0)), np.cumsum(sizes)[:-1])
        places = [some[kept] for some, kept in zip(places, chosen, strict=True)]
    return shelf.only(places)


def _where_it_applies(shard: Decisions) -> Decisions:
    applies = np.maximum.reduceat(shard.lengths, shard.firsts) > 0
    moves = np.repeat(applies, shard.sizes)
    positions = shard.places[applies], shard.sizes[applies], shard.played[applies]
    return Decisions(*positions, shard.offsets[moves], shard.lengths[moves], shard.columns, shard.tally, shard.width)


def _compliance(shard: Decisions, signs: Array) -> tuple[Array, Array]:
    """Whether the move played follows the maxim, and the chance that it would by the other maxims.

    To follow it is to play a move that it favors most: an advised one, or failing that one that is not warned against.
    """
    moves = np.repeat(np.arange(len(shard.lengths)), shard.lengths)
    favor = np.sign(np.bincount(moves, signs[shard.columns], len(shard.lengths)))
    good = favor >= np.repeat(np.maximum.reduceat(favor, shard.firsts).clip(0), shard.sizes)
    chances = np.exp(log_chances(shard.offsets.astype(float), shard.sizes))
    return good[shard.firsts + shard.played], np.add.reduceat(chances * good, shard.firsts)


def _record(group: Group, pack: Pack, places: Array, examples: int, random: np.random.Generator) -> None:
    games = pack.game_at(places)
    points = np.where(pack.plies[places] % 2, 1 - pack.points[games], pack.points[games])
    # A game counts once for each player, however often the maxim came up in it.
    _, firsts = np.unique(2 * games + pack.plies[places] % 2, return_index=True)
    known = points[firsts][~np.isnan(points[firsts])]
    group.results += np.bincount((2 * known).astype(int), minlength=3)
    lots = random.random(len(firsts))
    for number in lots.argsort()[:examples]:
        if len(group.examples) < examples or lots[number] < group.examples[-1].lot:
            shown = Illustration(
                lots[number], pack.labels[games[firsts[number]]], *pack.position(places[firsts[number]])
            )
            group.examples = sorted([*group.examples, shown], key=lambda example: example.lot)[:examples]


def _summarize(evidence: Evidence, totals: Array, moments: Array) -> None:
    """The sums are over games, of three figures: positions, those where it was followed, and those expected."""
    evidence.followed, evidence.expected = (float(min(total / totals[0], 1)) for total in totals[1:])

    def error(mix: list[float]) -> float:
        # The 1 keeps an error from vanishing when every game happens to agree.
        return float(np.sqrt(max(np.array(mix) @ moments @ mix, 0) + 1) / totals[0])

    evidence.followed_error = error([-evidence.followed, 1, 0])
    evidence.excess_error = error([evidence.expected - evidence.followed, 1, -1])


def _fit(evidence: Evidence, model: MoveModel, sample: Sample) -> None:
    """The maxim starts from no weight, and keeps none unless it gains more than chance would give it."""
    prior = Prior(evidence.book, [evidence.maxim], afresh=True)
    nothing = np.zeros_like(prior.center)
    belief = Quadratic(prior.quadratic(nothing).matrix / 4, nothing)
    weights, picture = minimize(sample, belief, prior.space, nothing, model.stride, 1e-3)
    nats, information = sample.at(nothing)[0] - sample.at(weights)[0], picture.matrix.diagonal()
    freedom = ((weights > 0) * information / (information + belief.matrix.diagonal())).sum()
    if len(weights) == 1:
        evidence.weight_error = float((information[0] + belief.matrix[0, 0]) ** -0.5)
    if nats > NATS_BY_CHANCE + max(freedom - 1, 0):
        evidence.weight = float(np.average(weights, weights=information))
        evidence.gain = nats / evidence.weighed * evidence.applies / evidence.positions
        slots = evidence.book.weights.slots([evidence.maxim])
        evidence.weights = {s.part: float(w) for s, w, seen in zip(slots, weights, information, strict=True) if seen}
