"""The model of results: a logistic regression of White's score on a quiet position's evaluation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from marla.kernel.program import Program
from marla.learning.collectors import PositionCollector
from marla.learning.dataset import Array, Batch
from marla.learning.executor import check_cancelled
from marla.learning.model import Matrix, Metrics, Model, owners_of
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry
from marla.rulebook.fallback import quiet_tables
from marla.rulebook.policies import phase_counts

LOG_ODDS_OF_A_PAWN = 0.7  # fixed, so that a centipawn means the same in every rulebook: a pawn up scores 67%
SMALLEST_FACTOR = 1e-9  # keeps the logarithm finite


class Outcomes(NamedTuple):
    places: Array
    offsets: Array  # the fixed valuations' sum
    features: Matrix  # for each position and free weight, what a pawn of that weight adds
    scalings: Array  # by position, favored color and factor: whether it applies
    points: Array
    tallies: Array  # see Counts.tallies

    @property
    def nbytes(self) -> int:
        return int(2 * self.features.data.nbytes + self.scalings.nbytes + 6 * self.places.nbytes)


class _Prediction(NamedTuple):
    log_odds: Array
    scales: Array
    factor_gradients: Array  # derivatives of the log odds, by position and free factor


class ResultModel(Model[Outcomes]):
    max_step = 0.5
    example_weight = 0.25  # a game's positions all share its one result

    def __init__(self, book: Rulebook, entries: Sequence[Entry]) -> None:
        """`entries` are the free valuations in the rulebook's order, and then the free drawish sentences."""
        worths, drawish, chosen = book.contents.of_kind("valuation"), book.contents.of_kind("drawishness"), set(entries)
        slots = book.weights.slots(entry for entry in worths if entry in chosen)
        free = np.array([entry in chosen for entry in worths for _ in book.weights.of(entry)[::2]], bool)
        self._tables, self._worths = book.tables("valuations"), book.weights.flat(worths)
        self._phase, self._quiet = phase_counts(book.contents), quiet_tables(book)
        self._factors = np.array(book.weights.flat(drawish), float)
        self._free_factors = np.flatnonzero([entry in chosen for entry in drawish])
        self._columns = np.where(free, 2 * np.cumsum(free) - 2, -1).astype(np.int32)
        self._owners = owners_of(slots)
        self._signs = np.array([slot.sign for slot in slots], np.float32)

    def collect(self, batch: Batch) -> Outcomes:
        program = Program(self._tables, self._worths[::2], self._worths[1::2], self._factors.tolist(), self._phase)
        collector = PositionCollector(program, self._columns, self._owners, *(Program([each]) for each in self._quiet))
        collector.walk(batch, check_cancelled)
        places, offsets, amounts, indices, ends, scalings, fired = collector.arrays()
        shape = len(places), len(self._signs)
        features = sparse.csr_array((amounts * self._signs[indices], indices, ends), shape=shape)
        scalings = scalings.reshape(len(places), 2, len(self._factors))
        fired = np.concatenate([fired, scalings.any(axis=1).sum(axis=0)[self._free_factors]])
        return Outcomes(places, offsets, features, scalings, batch.points[batch.game_at(places)], fired[:, None])

    def loss_and_gradient(self, shard: Outcomes, weights: Array) -> tuple[float, Array]:
        log_odds, scales, factor_gradients = self._predict(shard, weights)
        residuals = self.example_weight * (expit(log_odds) - shard.points)
        of_worths = shard.features.T @ (LOG_ODDS_OF_A_PAWN * scales * residuals).astype(np.float32)
        gradient = np.concatenate([of_worths, residuals @ factor_gradients])
        return self.example_weight * _loss(log_odds, shard.points), gradient

    def hessian_factor(self, shard: Outcomes, weights: Array, positions: int) -> Matrix:
        """Uses the Gauss-Newton approximation, which is exact but for the drawish factors."""
        log_odds, scales, factor_gradients = self._predict(shard, weights)
        root_variance = np.sqrt(self.example_weight * expit(log_odds) * expit(-log_odds))
        of_worths = shard.features.copy()
        of_worths.data *= np.repeat(LOG_ODDS_OF_A_PAWN * scales * root_variance, np.diff(of_worths.indptr))
        of_factors = sparse.csr_array(root_variance[:, None] * factor_gradients)
        return sparse.hstack([of_worths, of_factors], "csr", np.float32)

    def measure(self, shard: Outcomes, weights: Array) -> Metrics:
        return Metrics(len(shard.places), _loss(self._predict(shard, weights).log_odds, shard.points))

    def _predict(self, shard: Outcomes, weights: Array) -> _Prediction:
        pawns = (shard.offsets + shard.features @ weights[: len(self._signs)].astype(np.float32)).astype(float)
        factors = self._factors.copy()
        factors[self._free_factors] = weights[len(self._signs) :]
        factors = np.maximum(factors, SMALLEST_FACTOR)
        applied = shard.scalings[np.arange(len(pawns)), (pawns < 0).astype(int)]
        scales = np.exp(applied @ np.log(factors))
        log_odds = LOG_ODDS_OF_A_PAWN * scales * pawns
        return _Prediction(log_odds, scales, (log_odds[:, None] * applied / factors)[:, self._free_factors])


def _loss(log_odds: Array, points: Array) -> float:
    return float((np.logaddexp(0, log_odds) - points * log_odds).sum())
