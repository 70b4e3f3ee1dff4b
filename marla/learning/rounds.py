"""Fitting up to a few thousand weights, by Newton's method, to any number of games in bounded memory.

The games are taken in rounds that fit in memory. A round is collected once and fitted, and then only the quadratic
picture of its loss is kept, as part of the prior for the rounds that follow.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from marla.learning.model import Census, Fit, Matrix, Model, Progress, Shard, symmetric
from marla.learning.packs import Array, Shelf
from marla.learning.priors import Prior
from marla.learning.solver import Quadratic, minimize
from marla.learning.spill import Spill
from marla.learning.workers import Workers

BYTES_IN_A_ROUND = 600 << 20
MOST_CURVATURE_ENTRIES = 6_000_000  # in one triangle
WARM_UP_SHARE = 6
NATS_A_WEIGHT = 0.003  # a step that gains less ends a fit. Chance alone moves the loss by half a nat for each weight


class Sample:
    """Collected games: shards, or futures of shards that stay with the workers."""

    def __init__(self, model: Model[Any], workers: Workers, shards: Sequence[Any] | Spill[Any], positions: int) -> None:
        self._model, self._workers, self._shards, self.positions = model, workers, shards, positions

    def at(self, point: Array) -> tuple[float, Array]:
        loss, gradient = 0.0, np.zeros_like(point)
        for part, slope in self._workers.map(self._model.loss_and_gradient, self._shards, point):
            loss, gradient = loss + part, gradient + slope
        return loss, gradient

    def curvature(self, point: Array) -> Matrix:
        upper = sparse.csr_array((len(point), len(point)))
        for part in self._workers.map(self._model.curvature, self._shards, point, self.positions):
            upper = _thinned(upper + part)
        return symmetric(upper)

    def beginning(self, share: int) -> Sample:
        count = math.ceil(len(self._shards) / share)
        return Sample(
            self._model, self._workers, list(islice(self._shards, count)), self.positions * count // len(self._shards)
        )


class Rounds:
    def __init__(self, model: Model[Any], prior: Prior, workers: Workers, progress: Progress) -> None:
        self._model, self._prior, self._workers, self._progress = model, prior, workers, progress
        self._tolerance = NATS_A_WEIGHT * len(prior.center)
        self._done = self._packs = 0

    def fit(self, shelf: Shelf, start: Array) -> Fit:
        loss = Quadratic(sparse.csr_array((len(start), len(start))), np.zeros_like(start))
        weights, census, belief = start, Census(), None
        self._done, self._packs = 0, len(shelf)
        self._progress("Studying the games", 0)
        ready = {0: self._workers.submit(self._model.collect, shelf[0])}
        rounds = self._count_rounds(shelf, ready)
        for number in range(rounds):
            # Dealt like cards, so that each round is a fair sample of files that come in some order.
            sample = self._collect(shelf, range(number, len(shelf), rounds), ready, census)
            if belief is None:
                belief, weights = self._begin(sample, start)
            weights, picture = self._minimize(sample, belief + loss, weights, self._tolerance)
            del sample
            loss += picture
            matrix = symmetric(_thinned(sparse.triu(loss.matrix, format="csr")))
            loss = Quadratic.through(weights, loss.gradient(weights), matrix)
        return Fit(weights, loss.gradient(weights), matrix.diagonal(), lambda ways: ways.T @ matrix @ ways, census)

    def _count_rounds(self, shelf: Shelf, ready: dict[int, Future[Any]]) -> int:
        if len(shelf) > 1:  # so that not every other worker waits for the first
            ready[1] = self._workers.submit(self._model.collect, shelf[1])
        size = self._workers.result(self._workers.submit(_summary, ready[0]))[0]
        whole = size * shelf.wanted / np.count_nonzero(shelf[0].wanted)
        return min(max(math.ceil(whole / BYTES_IN_A_ROUND), 1), len(shelf))

    def _collect(self, shelf: Shelf, numbers: range, ready: dict[int, Future[Any]], census: Census) -> Sample:
        shards = [ready.pop(n) if n in ready else self._workers.submit(self._model.collect, shelf[n]) for n in numbers]
        before = census.positions
        for number, (_, places, tally) in zip(numbers, self._workers.map(_summary, shards), strict=True):
            census.count(shelf[number], places, tally)
            self._done += 1
            self._progress("Studying the games", self._done / self._packs)
        return Sample(self._model, self._workers, shards, census.positions - before)

    def _begin(self, sample: Sample, start: Array) -> tuple[Quadratic, Array]:
        """The prior, and weights near the best: the first steps are the longest, and a few games can show them."""
        few = sample.beginning(WARM_UP_SHARE)
        usual = np.zeros_like(start)
        if self._prior.trained.any():
            usual = few.curvature(start).diagonal() / max(few.positions, 1)
        belief = self._prior.quadratic(usual)
        if few.positions < sample.positions:
            start, _ = self._minimize(few, belief, start, 100 * self._tolerance)
        return belief, start

    def _minimize(self, sample: Sample, prior: Quadratic, start: Array, tolerance: float) -> tuple[Array, Quadratic]:
        self._progress("Fitting the weights", self._done / self._packs)
        return minimize(sample, prior, self._prior.space, start, self._model.stride, tolerance)


def _summary(shard: Shard) -> tuple[int, Array, Array]:
    return shard.nbytes, shard.places, shard.tally


def _thinned(upper: Matrix) -> Matrix:
    """Moves the weakest links of too large a matrix to its diagonal. That can only make a step more cautious."""
    if upper.nnz <= MOST_CURVATURE_ENTRIES:
        return upper
    links, diagonal = sparse.triu(upper, 1), upper.diagonal()
    roots, sizes = np.sqrt(diagonal) + 1e-12, abs(links.data)
    strengths = sizes / roots[links.row] / roots[links.col]
    weak = strengths <= np.quantile(strengths, 1 - 0.7 * MOST_CURVATURE_ENTRIES / upper.nnz)
    diagonal *= 1 + sum(np.bincount(ends[weak], strengths[weak], len(diagonal)) for ends in (links.row, links.col))
    links.data[weak] = 0
    links.eliminate_zeros()
    return sparse.csr_array(links + sparse.diags_array(diagonal))
