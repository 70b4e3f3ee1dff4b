"""Turns weights and scores into probabilities."""

import math
from collections.abc import Iterable


def softmax(weights: Iterable[float]) -> list[float]:
    """Probabilities in proportion to e to the power of each weight, in the same order."""
    weights = list(weights)
    best = max(weights, default=0.0)
    odds = [math.exp(weight - best) for weight in weights]
    total = sum(odds)
    return [share / total for share in odds]


def winning_chances(advantage: float, scale: float) -> float:
    """The logistic curve, from 0 to 1. Each `scale` of advantage multiplies the odds by e."""
    return (1 + math.tanh(advantage / scale / 2)) / 2
