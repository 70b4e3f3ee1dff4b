"""Measures many of the search's margins at once, from the same games.

In each pair of games every margin is high for one side and low for the other, by the toss of a coin. The other
margins then average out, so N games measure each one as well as a match of N games would measure it alone.
"""

import math
import random
import threading

import chess

from marla.match.contestant import MarlaContestant
from marla.match.game import play_game
from marla.match.statistics import Z_95, elo_of
from marla.player.limits import Limits
from marla.player.player import Player
from marla.rulebook.book import Rulebook


class Tuner:
    def __init__(self, book: Rulebook, ranges: dict[str, tuple[int, int]], limits: Limits, advice: bool = True) -> None:
        """`ranges` gives a low and a high value for each margin."""
        self._book, self._ranges, self._limits, self._advice = book, ranges, limits, advice
        self._results: list[tuple[dict[str, bool], float]] = []

    def play_pair(self, opening: chess.Board, rng: random.Random) -> None:
        highs = {name: rng.random() < 0.5 for name in self._ranges}
        first, second = self._contestant(highs), self._contestant({name: not high for name, high in highs.items()})
        points = sum(
            play_game({color: first, not color: second}, opening, self._limits, True, threading.Event()).points(color)
            for color in chess.COLORS
        )
        self._results.append((highs, points / 2))

    def elo(self, name: str) -> float:
        """The gain of a margin's high value over its low one."""
        return elo_of(sum(score if highs[name] else 1 - score for highs, score in self._results) / len(self._results))

    def elo_error(self) -> float:
        """Half the width of the 95% interval, which is the same for every margin."""
        return elo_of(0.5 + Z_95 * math.hypot(*(score - 0.5 for _, score in self._results)) / len(self._results))

    def _contestant(self, highs: dict[str, bool]) -> MarlaContestant:
        margins = {name: self._ranges[name][high] for name, high in highs.items()}
        return MarlaContestant(Player(self._book, hash_megabytes=2, advice=self._advice, margins=margins))
