"""Discovery's rounds: search for candidates, read them back, confirm them on other games, and refit."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
import zstandard

from marla.errors import InputError
from marla.learning.decisions import MoveModel
from marla.learning.discovery import bits
from marla.learning.discovery.beam import Beam, Choice, merit
from marla.learning.discovery.catalog import Catalog, atom_catalog, meaning_of
from marla.learning.discovery.field import Field, Verdict
from marla.learning.discovery.phrasing import Part, sentence
from marla.learning.gists import gists_of
from marla.learning.model import Measures, Progress
from marla.learning.packs import Array, Lesson, Pack, Shelf
from marla.learning.priors import Prior
from marla.learning.rounds import Sample
from marla.learning.solver import minimize
from marla.learning.spill import Spill
from marla.learning.workers import Workers
from marla.rulebook.book import Rulebook
from marla.rulebook.contents import Entry
from marla.text import excerpt

PLIES_IN_A_PACK = 1_500  # each position has a mask for every atom
HELD_OUT = 4  # one game in so many
FINALISTS = 60
LEAST_NATS = 8.0
SURE = 2.0  # standard errors, on the held-out games
FADED = 0.3  # once the best that is left has this share of the round's first merit, it is time to search again
MOST_FREE_WEIGHTS = 600
STRONG = 0.8  # a lighter maxim is worded as a suggestion
BYTES_IN_MEMORY = 200 << 20


class Finding(NamedTuple):
    """The figures are those of the held-out games, when the maxim was added to those found before it."""

    sentence: str
    gain: float  # in nats a position
    applies: float  # the share of positions
    followed: float
    expected: float


@dataclass
class Discoveries:
    findings: list[Finding]
    weights: dict[
        Entry, Sequence[float]
    ]  # of the findings in their order, after the untrained maxims that were refitted
    before: Measures
    after: Measures
    games: int
    positions: int


class _Finalist(NamedTuple):
    choice: Choice
    parts: list[Part]
    mask: Array
    held_out_mask: Array


class _Masks(NamedTuple):
    packed: bytes

    @property
    def nbytes(self) -> int:
        return len(self.packed)

    def unpacked(self, positions: int) -> Array:
        return np.frombuffer(zstandard.decompress(self.packed), np.uint64).reshape(positions, -1)


class Discovery:
    def __init__(
        self, book: Rulebook, lessons: Iterable[Lesson], most: int, workers: Workers, progress: Progress
    ) -> None:
        """At most about `most` positions are searched, from all over the games."""
        self._book, self._workers, self._progress = book, workers, progress
        untrained = [entry for entry in book.maxims if entry not in book.weights.trained_in]
        # A weight that was never trained would look like a maxim that is missing.
        self._refitted = untrained if len(book.weights.flat(untrained)) <= MOST_FREE_WEIGHTS else []
        packs, self._games = _divide(lessons, most)
        progress("Weighing the moves", 0)
        fixed = MoveModel(book.without(self._refitted))
        self._studied, self._held_out = (Field(some, fixed, workers) for some in packs)
        if not len(self._studied) or not len(self._held_out):
            raise InputError("These games are too few to discover anything: it takes some hundreds.")
        self._atoms, self._catalog = atom_catalog(book, progress)
        self._masks: Spill[_Masks] = Spill(BYTES_IN_MEMORY)
        self._random = np.random.default_rng(0)
        self._findings: list[Finding] = []
        self._barred: set[Choice] = set()
        self._weights = np.zeros(0)  # of the refitted maxims, and then of the findings
        self._gists = {claim.strategy for entry in book.maxims for claim in entry.note.advice}

    def run(self, count: int, about: Sequence[Entry] = ()) -> Discoveries:
        """With `about`, each maxim uses one of those terms."""
        seeds = self._atoms_about(about)
        for done, masks in enumerate(self._workers.map(self._packed_masks, self._studied.packs), 1):
            self._masks.append(masks)
            self._progress("Trying every phrase", done / len(self._studied.packs))
        weights, before = self._refit()
        after, misses = before, 0
        while len(self._findings) < count and misses < 2:
            self._progress("Searching", len(self._findings) / count)
            found = len(self._findings)
            self._choose(self._finalists(seeds), count)
            if len(self._findings) == found:
                misses += 1
            else:
                weights, after = self._refit()
        positions = len(self._studied) + len(self._held_out)
        return Discoveries(self._findings, weights, before, after, self._games, positions)

    def _atoms_about(self, terms: Sequence[Entry]) -> list[int]:
        keys = {getattr(term.source.directive, "key", None) for term in terms}
        seeds = [number for number, atom in enumerate(self._atoms) if atom.term in keys]
        if terms and not seeds:
            raise InputError(f"No maxim can be built around {', '.join(excerpt(term.title) for term in terms)}.")
        return seeds

    def _packed_masks(self, pack: Pack) -> _Masks:
        return _Masks(zstandard.compress(self._catalog.masks(pack).tobytes(), 1))

    def _planes(self, task: tuple[_Masks, Array]) -> Array:
        masks, moves = task
        return bits.planes_of(masks.unpacked(len(moves)), moves)

    def _finalists(self, seeds: list[int]) -> list[_Finalist]:
        counts = self._studied.counts
        moves = np.split(self._studied.chosen_moves(self._random), np.cumsum(counts)[:-1])
        real = np.concatenate(
            [bits.planes_of(np.ones((n, 1), np.uint64), np.zeros((n, bits.PLANES), np.uint8)) for n in counts]
        )
        planes, word = np.empty((len(real), len(self._atoms), bits.PLANES), np.uint64), 0
        for some in self._workers.map(self._planes, zip(self._masks, moves, strict=True)):
            planes[word : word + len(some)], word = some, word + len(some)
        beam = Beam(self._atoms, planes, real[:, 0, 0], self._workers)
        choices = [candidate.choice for candidate in beam.search(FINALISTS, seeds, self._barred)]
        # The held-out games judge a candidate's English, as it reads back.
        catalog = Catalog.of(self._book, [sentence(beam.parts(choice)) for choice in choices])
        readable = [choices[number] for number in catalog.numbers]
        self._barred.update(set(choices) - set(readable))
        if not readable:
            return []
        tasks = zip(self._masks, counts, strict=True)
        studied = np.concatenate(list(self._workers.map(self._joined_masks, tasks, readable)), axis=1)
        masks = zip(readable, studied & self._studied.everything, self._held_out.masks(catalog), strict=True)
        return [_Finalist(choice, beam.parts(choice), *both) for choice, *both in masks]

    def _joined_masks(self, task: tuple[_Masks, int], choices: list[Choice]) -> Array:
        masks = task[0].unpacked(task[1])
        columns = ([~masks[:, atom] if denied else masks[:, atom] for atom, denied in choice] for choice in choices)
        return np.stack([reduce(np.bitwise_and, some) for some in columns])

    def _choose(self, finalists: list[_Finalist], count: int) -> None:
        """Takes the best again and again. Others' merits seldom rise, so only the leader's is brought up to date."""
        merits, first = [self._judge(finalist)[0] for finalist in finalists], 0.0
        while finalists and len(self._findings) < count:
            number = int(np.argmax(merits))
            merits[number], verdict = self._judge(finalists[number])
            if merits[number] < max(merits):
                continue
            best, finalist = merits.pop(number), finalists.pop(number)
            if best < FADED * first or verdict.nats < LEAST_NATS:
                return
            self._barred.add(finalist.choice)
            if self._confirm(finalist, verdict.weight):
                first = first or best

    def _judge(self, finalist: _Finalist) -> tuple[float, Verdict]:
        verdict = self._studied.judge(finalist.mask)
        return float(merit(verdict.nats, len(sentence(finalist.parts).split()), len(finalist.parts))), verdict

    def _confirm(self, finalist: _Finalist, weight: float) -> bool:
        trial = self._held_out.judge(finalist.held_out_mask, weight)
        openings = ("", "don't") if abs(weight) >= STRONG else ("prefer to", "try not to")
        text = sentence(finalist.parts, openings[weight < 0])
        if trial.nats <= 0 or trial.sureness < SURE:
            return False
        meaning = meaning_of(self._book, text)
        if meaning is None or gists_of(meaning) <= self._gists:
            return False
        self._gists |= gists_of(meaning)
        self._weights = np.append(self._weights, abs(weight))
        shares = trial.nats / len(self._held_out), trial.applies / len(self._held_out)
        self._findings.append(Finding(text, *shares, trial.followed, trial.expected))
        self._studied.add(finalist.mask, weight)
        self._held_out.add(finalist.held_out_mask, weight)
        return True

    def _refit(self) -> tuple[dict[Entry, Sequence[float]], Measures]:
        book = self._book.without(set(self._book.maxims).difference(self._refitted))
        book = book.with_sentences("\n".join(finding.sentence for finding in self._findings))
        model, weights = MoveModel(book, book.maxims), np.zeros(0)
        studied, held_out = self._studied.shards(model), self._held_out.shards(model)
        if book.maxims:
            prior = Prior(book, book.maxims)
            start = np.concatenate([self._weights, np.zeros(len(prior.center) - len(self._weights))])
            sample = Sample(model, self._workers, studied, len(self._studied))
            belief = prior.quadratic(np.zeros_like(start))
            self._weights = weights = minimize(sample, belief, prior.space, start, model.stride, 0.5)[0].clip(0)
        self._studied.weigh(model, studied, weights)
        self._held_out.weigh(model, held_out, weights)
        fitted = book.with_weights(book.maxims, weights)
        measures = reduce(Measures.plus, (model.measure(shard, weights) for shard in held_out))
        return {entry: fitted.weights.of(entry) for entry in book.maxims}, measures


def terms_called(book: Rulebook, names: Iterable[str]) -> list[Entry]:
    entries = [book.contents.find(name) for name in names]
    if others := [entry for entry in entries if entry.note.kind != "term"]:
        raise InputError(f'{excerpt(others[0].title)} is not a term. --about takes one such as "passed pawn".')
    return entries


def _divide(lessons: Iterable[Lesson], most: int) -> tuple[list[list[Pack]], int]:
    """The packs to search and those to hold out, and how many games they have."""
    shelves = Shelf(PLIES_IN_A_PACK), Shelf(PLIES_IN_A_PACK)
    for number, lesson in enumerate(lessons):
        shelves[number % HELD_OUT == 1].add(lesson)
    share = min(most / sum(shelf.pack_up().wanted for shelf in shelves), 1)
    numbers = (np.linspace(0, len(shelf) - 1, math.ceil(share * len(shelf))).round().astype(int) for shelf in shelves)
    packs = [[shelf[number] for number in some] for shelf, some in zip(shelves, numbers, strict=True)]
    return packs, sum(len(pack.fens) for some in packs for pack in some)
