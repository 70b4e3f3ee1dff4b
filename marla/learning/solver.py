"""Newton's method within bounds. Each step minimizes a quadratic picture of the loss, so few passes are needed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import optimize

from marla.learning.model import Matrix
from marla.learning.packs import Array

MOST_STEPS = 40
MOST_HALVINGS = 8
MOST_INNER_STEPS = 400
STALE = 0.25  # once a weight has gone this share of a stride, the curvature is measured again


@dataclass(frozen=True)
class Quadratic:
    """½ wᵀ·matrix·w + linear·w"""

    matrix: Matrix
    linear: Array

    @classmethod
    def through(cls, point: Array, gradient: Array, matrix: Matrix) -> Quadratic:
        return cls(matrix, gradient - matrix @ point)

    def __add__(self, other: Quadratic) -> Quadratic:
        return Quadratic(self.matrix + other.matrix, self.linear + other.linear)

    def gradient(self, point: Array) -> Array:
        gradient: Array = self.matrix @ point + self.linear
        return gradient

    def at(self, point: Array) -> tuple[float, Array]:
        gradient = self.gradient(point)
        return float(point @ (gradient + self.linear)) / 2, gradient


class Space(NamedTuple):
    """The weights that keep their sentences true: `basis @ amounts`, with each amount between its two limits."""

    basis: Matrix
    inverse: Matrix
    lowest: Array
    highest: Array

    def amounts(self, weights: Array) -> Array:
        amounts: Array = np.clip(self.inverse @ weights, self.lowest, self.highest)
        return amounts


class Loss(Protocol):
    def at(self, point: Array) -> tuple[float, Array]: ...
    def curvature(self, point: Array) -> Matrix: ...


def minimize(
    loss: Loss, prior: Quadratic, space: Space, start: Array, stride: float, tolerance: float
) -> tuple[Array, Quadratic]:
    """The weights with the least sum of loss and prior, and the picture of the loss alone around them."""
    amounts = space.amounts(start)
    weights = measured_at = space.basis @ amounts
    (value, gradient), curvature = loss.at(weights), loss.curvature(weights)
    for _ in range(MOST_STEPS):
        belief, pull = prior.at(weights)
        step = _best_step(curvature + prior.matrix, gradient + pull, space, amounts, stride)
        for _ in range(MOST_HALVINGS):
            trial = space.basis @ (amounts + step)
            trial_value, trial_gradient = loss.at(trial)
            if (gain := value + belief - trial_value - prior.at(trial)[0]) > 0:
                break
            step /= 2
        else:
            break
        amounts, weights, value, gradient = amounts + step, trial, trial_value, trial_gradient
        if gain < tolerance:
            break
        if abs(weights - measured_at).max() > STALE * stride:
            curvature, measured_at = loss.curvature(weights), weights
    return weights, Quadratic.through(weights, gradient, curvature)


def _best_step(curvature: Matrix, gradient: Array, space: Space, amounts: Array, stride: float) -> Array:
    basis, back = space.basis, space.basis.T.tocsr()
    units = np.asarray(basis.multiply(curvature @ basis).sum(axis=0)).ravel() ** -0.5

    def picture(scaled: Array) -> tuple[float, Array]:
        step = basis @ (units * scaled)
        bend = curvature @ step
        return float(step @ (gradient + bend / 2)), units * (back @ (gradient + bend))

    lowest, highest = np.maximum(space.lowest - amounts, -stride), np.minimum(space.highest - amounts, stride)
    found = optimize.minimize(
        picture,
        np.zeros(len(amounts)),
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(lowest / units, highest / units),
        options={"maxiter": MOST_INNER_STEPS, "ftol": 1e-4, "gtol": 1e-6},
    )
    step: Array = units * found.x
    return step
