"""Newton's method within bounds. Each step minimizes a quadratic model of the loss, so few passes are needed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import optimize

from marla.learning.dataset import Array
from marla.learning.model import Matrix

MAX_STEPS = 40
MAX_HALVINGS = 8
MAX_INNER_STEPS = 400
HESSIAN_REFRESH = 0.25  # the Hessian is recomputed once a weight has moved by this fraction of the largest step


@dataclass(frozen=True)
class Quadratic:
    """The function ½ wᵀ·matrix·w + linear·w."""

    matrix: Matrix
    linear: Array

    @classmethod
    def through(cls, point: Array, gradient: Array, matrix: Matrix) -> Quadratic:
        return cls(matrix, gradient - matrix @ point)

    def __add__(self, other: Quadratic) -> Quadratic:
        return Quadratic(self.matrix + other.matrix, self.linear + other.linear)

    def gradient(self, point: Array) -> Array:
        return np.asarray(self.matrix @ point + self.linear)

    def at(self, point: Array) -> tuple[float, Array]:
        gradient = self.gradient(point)
        return float(point @ (gradient + self.linear)) / 2, gradient


class Constraints(NamedTuple):
    """The weights that agree with their sentences: `basis @ coordinates`, with each coordinate within its bounds."""

    basis: Matrix
    inverse: Matrix
    lowest: Array
    highest: Array

    def coordinates(self, weights: Array) -> Array:
        return self.project(self.inverse @ weights)

    def project(self, coordinates: Array) -> Array:
        return np.asarray(np.minimum(np.maximum(coordinates, self.lowest), self.highest))


class Loss(Protocol):
    def at(self, point: Array) -> tuple[float, Array]: ...
    def hessian(self, point: Array) -> Matrix: ...


def minimize(
    loss: Loss, prior: Quadratic, constraints: Constraints, start: Array, max_step: float, tolerance: float
) -> tuple[Array, Quadratic]:
    """Returns the weights that minimize loss plus prior, and the quadratic model of the loss alone around them."""
    coordinates = constraints.coordinates(start)
    weights = measured_at = constraints.basis @ coordinates
    (value, gradient), hessian = loss.at(weights), loss.hessian(weights)
    for _ in range(MAX_STEPS):
        prior_value, prior_gradient = prior.at(weights)
        step = _best_step(hessian + prior.matrix, gradient + prior_gradient, constraints, coordinates, max_step)
        for _ in range(MAX_HALVINGS):
            trial = constraints.basis @ (coordinates + step)
            trial_value, trial_gradient = loss.at(trial)
            if (gain := value + prior_value - trial_value - prior.at(trial)[0]) > 0:
                break
            step /= 2
        else:
            break
        coordinates, weights, value, gradient = coordinates + step, trial, trial_value, trial_gradient
        if gain < tolerance:
            break
        if abs(weights - measured_at).max() > HESSIAN_REFRESH * max_step:
            hessian, measured_at = loss.hessian(weights), weights
    return weights, Quadratic.through(weights, gradient, hessian)


def _best_step(
    hessian: Matrix, gradient: Array, constraints: Constraints, coordinates: Array, max_step: float
) -> Array:
    basis, transposed = constraints.basis, constraints.basis.T.tocsr()
    scales = np.asarray(basis.multiply(hessian @ basis).sum(axis=0)).ravel() ** -0.5

    def quadratic_model(scaled: Array) -> tuple[float, Array]:
        step = basis @ (scales * scaled)
        gradient_change = hessian @ step
        return float(step @ (gradient + gradient_change / 2)), scales * (transposed @ (gradient + gradient_change))

    lowest = np.maximum(constraints.lowest - coordinates, -max_step)
    highest = np.minimum(constraints.highest - coordinates, max_step)
    found = optimize.minimize(
        quadratic_model,
        np.zeros(len(coordinates)),
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(lowest / scales, highest / scales),
        options={"maxiter": MAX_INNER_STEPS, "ftol": 1e-4, "gtol": 1e-6},
    )
    return np.asarray(scales * found.x)
