"""Elo and the sequential test, from pairs of games that share an opening.

The two games of a pair are not independent, so the pair is the unit, and its score one of five values.
"""

import math
from dataclasses import dataclass, field

from marla.probability import winning_chances

Z_95 = 1.959964
SPRT_BOUND = math.log(0.95 / 0.05)
"""The log-likelihood ratio at which either error has a chance of one in twenty."""


def expected_score(elo: float) -> float:
    return winning_chances(elo, 400 / math.log(10))


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


@dataclass
class Tally:
    """Results for the first contestant."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    pair_scores: list[float] = field(default_factory=list)

    def add_pair(self, points: list[float]) -> None:
        self.wins += points.count(1)
        self.draws += points.count(0.5)
        self.losses += points.count(0)
        self.pair_scores.append(sum(points) / len(points))

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.games if self.games else 0.5

    @property
    def elo(self) -> float:
        return elo_of(self.score)

    def elo_interval(self) -> tuple[float, float]:
        """The 95% confidence interval."""
        margin = Z_95 * math.sqrt(self._variance_of_score())
        return elo_of(self.score - margin), elo_of(self.score + margin)

    def log_likelihood_ratio(self, elo0: float, elo1: float) -> float:
        """How much better `elo1` explains the results than `elo0`, in the normal approximation."""
        score0, score1 = expected_score(elo0), expected_score(elo1)
        return (score1 - score0) * (2 * self.score - score0 - score1) / (2 * self._variance_of_score())

    def verdict(self, elo0: float, elo1: float) -> str | None:
        ratio = self.log_likelihood_ratio(elo0, elo1)
        return "H1" if ratio >= SPRT_BOUND else "H0" if ratio <= -SPRT_BOUND else None

    def _variance_of_score(self) -> float:
        # An imaginary pair won and another lost keep a few equal results from looking certain.
        scores = [*self.pair_scores, 0.0, 1.0]
        return sum((score - self.score) ** 2 for score in scores) / len(scores) / max(1, len(self.pair_scores))
