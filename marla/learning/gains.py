"""What each sentence is worth: how much the loss would rise without it, once the others were refitted.

The gains are Wald statistics, from the Hessian. The refit is approximate: a large table of cases may only be shifted
and scaled, a row at a time.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import linalg, sparse

from marla.errors import InputError
from marla.learning.dataset import Array
from marla.learning.model import Matrix
from marla.learning.training import Training

MAX_DIRECTIONS = 6_000
MAX_SEPARATE_CASES = 10
RIDGE = 1.0  # keeps the others from making up for a sentence with absurd weights


class Gains:
    """The expected gains on new games, in nats per position, corrected for overfitting."""

    def __init__(self, training: Training) -> None:
        fit, sentences = training.fit, len(training.entries)
        directions, self._weights, owners = _directions(training)
        if len(owners) > MAX_DIRECTIONS:
            raise InputError("There are too many sentences to find their gains. Train fewer at a time.")
        matrix = fit.hessian(directions).toarray().astype(float)
        matrix[np.diag_indices_from(matrix)] += RIDGE
        self._covariance = linalg.inv(matrix, overwrite_a=True, check_finite=False) if len(owners) else matrix
        # Akaike's correction.
        precision = training.prior.quadratic(np.zeros_like(fit.weights)).matrix.diagonal()
        degrees_of_freedom = (fit.weights > 0) * fit.diagonal / (fit.diagonal + precision)
        self._overfit = np.bincount(training.owners, degrees_of_freedom, sentences)
        self._spans = [slice(*pair) for pair in pairwise(np.searchsorted(owners, np.arange(sentences + 1)))]
        self._positions = fit.counts.positions * training.example_weight

    def alone(self) -> list[float]:
        """Returns each sentence's gain with all the others kept. Two that say the same both gain nothing."""
        return [self._gain(n, self._weights, self._covariance[span, span]) for n, span in enumerate(self._spans)]

    def dropping(self) -> Iterator[tuple[int, float]]:
        """Backward elimination: yields the index of the sentence that gains least, and its gain, and drops it."""
        weights, dropped = self._weights.copy(), 0
        blocks = {number: self._covariance[span, span].copy() for number, span in enumerate(self._spans)}
        factor = np.empty_like(self._covariance)  # the rows of a pivoted Cholesky factor
        while blocks:
            gain, number = min((self._gain(n, weights, block), n) for n, block in blocks.items())
            yield number, gain
            span, block = self._spans[number], blocks.pop(number)
            if len(block):
                root = np.linalg.cholesky(block)
                left = self._covariance[span] - factor[:dropped, span].T @ factor[:dropped]
                rows = factor[dropped : dropped + len(block)] = linalg.solve_triangular(root, left, lower=True)
                weights -= rows.T @ linalg.solve_triangular(root, weights[span], lower=True)
                dropped += len(block)
                for other, block in blocks.items():
                    block -= rows[:, self._spans[other]].T @ rows[:, self._spans[other]]

    def _gain(self, number: int, weights: Array, block: Array) -> float:
        if not len(block):
            return 0.0
        own = weights[self._spans[number]]
        nats = (own[0] ** 2 / block[0, 0] if len(block) == 1 else own @ np.linalg.solve(block, own)) / 2
        return float(nats - self._overfit[number]) / self._positions


def _directions(training: Training) -> tuple[Matrix, Array, Array]:
    """Returns the directions of the refit, the weights' coordinate along each, and each one's sentence."""
    weights = training.fit.weights - (training.prior.kinds == "drawishness")  # no factor is a factor of 1
    directions: list[tuple[list[int], Array, float]] = []
    for group in _groups(training):
        values = weights[group]
        if values.any():  # a weight that is held at zero cannot make up for anything
            directions.append((group, np.ones(len(group)), values.mean()))
        if sigma := values.std():
            directions.append((group, (values - values.mean()) / sigma, sigma))
    matrix = sparse.lil_array((len(directions), len(weights)))
    for number, (group, shape, _) in enumerate(directions):
        matrix.rows[number], matrix.data[number] = group, shape.tolist()
    owners = training.owners[[group[0] for group, _, _ in directions]]
    return matrix.T.tocsr(), np.array([coordinate for _, _, coordinate in directions]), owners


def _groups(training: Training) -> list[list[int]]:
    groups: dict[tuple[object, ...], list[int]] = {}
    for number, slot in enumerate(training.slots):
        sizes = [axis.cases for axis in slot.entry.note.advice[slot.advice_index].axes]
        row = slot.case[sizes.index(min(sizes))] if sizes and min(sizes) <= MAX_SEPARATE_CASES else 0
        phase = slot.part.partition(",")[0]
        if training.fit.diagonal[number]:
            groups.setdefault((training.owners[number], phase, row), []).append(number)
    return list(groups.values())
