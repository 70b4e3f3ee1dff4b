"""Fitting tens of thousands of weights by stochastic descent: AdaGrad, with steps that shrink to nothing.

Collecting positions costs many times as much as stepping through them. So the workers collect, in any order, while one
thread steps in a fixed order, and the weights do not depend on the workers.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

import numpy as np

from marla.learning.decisions import Decisions
from marla.learning.model import Census, Fit, Matrix, Model, Progress, gram, symmetric
from marla.learning.packs import Array, Shelf
from marla.learning.priors import Prior
from marla.learning.solver import Quadratic
from marla.learning.spill import Spill
from marla.learning.workers import Workers

BATCH = 512  # positions
RATE = 0.5
MOMENTUM = 0.6
LEAST_STEPS = 300
MOST_PASSES = 6
POSITIONS_WANTED = 4_000_000  # fewer are gone through again
BYTES_IN_MEMORY = 400 << 20
BYTES_KEPT = 2 << 30  # for later passes, mostly on disk
POSITIONS_FOR_CURVATURE = 120_000


class Descent:
    def __init__(self, model: Model[Decisions], prior: Prior, workers: Workers, progress: Progress) -> None:
        self._model, self._prior, self._workers, self._progress = model, prior, workers, progress
        self._random = np.random.default_rng(0)
        self._kept: Spill[Decisions] = Spill(BYTES_IN_MEMORY)
        self._census = Census()

    def fit(self, shelf: Shelf, start: Array) -> Fit:
        self._progress("Training", 0)
        fresh = self._collect(shelf)
        first = next(fresh)
        passes, kept = _plan(shelf.wanted, first.nbytes / max(len(first.places), 1), len(shelf))
        belief = self._prior.quadratic(self._usual_curvature(first, start))
        planned = shelf.wanted * (1 + (passes - 1) * kept / len(shelf))
        stepper, seen = _Stepper(self._prior, belief, start), 0
        gradient, diagonal = np.zeros((2, len(start)))
        for shard, is_last_visit in self._visits(chain([first], fresh), passes, kept):
            for batch in shard.batches(BATCH):
                slope = self._model.loss_and_gradient(batch, stepper.weights)[1]
                stepper.step(slope, len(batch.places) / shelf.wanted, 1 - seen / planned)
                seen += len(batch.places)
                if is_last_visit:
                    gradient += slope
                    diagonal += slope * slope
            self._progress("Training", seen / planned)
        return Fit(stepper.weights, gradient, diagonal, partial(self._curvature, stepper.weights), self._census)

    def _collect(self, shelf: Shelf) -> Iterator[Decisions]:
        order = self._random.permutation(len(shelf)).tolist()
        shards = self._workers.map(self._model.collect, map(shelf.__getitem__, order))
        for number, shard in zip(order, shards, strict=True):
            self._census.count(shelf[number], shard.places, shard.tally)
            yield shard

    def _visits(self, fresh: Iterator[Decisions], passes: int, kept: int) -> Iterator[tuple[Decisions, bool]]:
        """Each shard in its turn, and whether that is its last. Those that could not be kept have the last word."""
        for shard in islice(fresh, kept):
            self._kept.append(shard)
            yield shard, passes == 1
        for number in range(2, passes + 1):
            for place in self._random.permutation(kept).tolist():
                yield self._kept[place], number == passes
        for shard in fresh:
            yield shard, True

    def _usual_curvature(self, shard: Decisions, weights: Array) -> Array:
        rows = self._model.root_of_curvature(shard, weights, POSITIONS_FOR_CURVATURE // 2)
        return np.bincount(rows.indices, rows.data**2, len(weights)) / max(len(shard.places), 1)

    def _curvature(self, weights: Array, ways: Matrix) -> Matrix:
        """From a sample of the positions."""
        upper, seen, ways = 0, 0, ways.astype(np.float32)
        for shard in self._kept:
            upper = upper + gram(self._model.root_of_curvature(shard, weights, self._census.positions) @ ways)
            seen += len(shard.places)
            if seen >= POSITIONS_FOR_CURVATURE:
                break
        return symmetric(upper) * (self._census.positions / seen)


class _Stepper:
    def __init__(self, prior: Prior, belief: Quadratic, start: Array) -> None:
        self._space, self._belief, self._back = prior.space, belief, prior.space.basis.T.tocsr()
        self._amounts = prior.space.amounts(start)
        self.weights: Array = prior.space.basis @ self._amounts
        # What is known already counts as if it had been seen, so trained weights take small steps.
        self._squares = 1 + self._back @ belief.matrix.diagonal()
        self._velocity = np.zeros_like(start)

    def step(self, slope: Array, share: float, left: float) -> None:
        """`slope` is the gradient of a batch that is this `share` of the positions, with so much of the fit `left`."""
        slope = self._back @ (slope + share * self._belief.gradient(self.weights))
        self._squares += slope * slope
        self._velocity *= MOMENTUM
        self._velocity += (1 - MOMENTUM) * RATE * left * slope / np.sqrt(self._squares)
        self._amounts = np.minimum(np.maximum(self._amounts - self._velocity, self._space.lowest), self._space.highest)
        self.weights = self._space.basis @ self._amounts


def _plan(positions: int, bytes_each: float, packs: int) -> tuple[int, int]:
    """How many passes to make, and how many of the packs to keep for the later ones."""
    passes = max(min(round(POSITIONS_WANTED / positions), MOST_PASSES), 1, LEAST_STEPS // math.ceil(positions / BATCH))
    room = BYTES_KEPT if passes > 1 else BYTES_IN_MEMORY
    return passes, min(max(int(packs * room / max(positions * bytes_each, 1)), 1), packs)
