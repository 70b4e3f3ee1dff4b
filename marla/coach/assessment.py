"""How much worse a move is than the best, by the search."""

import math
from dataclasses import dataclass, replace

import chess

from marla.player.choice import Variation
from marla.player.limits import Limits
from marla.player.player import Player
from marla.rulebook.book import Rulebook

CENTIPAWNS_PER_LOGIT = 270
MARKS = {"??": 0.2, "?": 0.13, "?!": 0.07}
"""The least share of the game's point that a move with each mark throws away."""
MARK_NAMES = {"??": "blunder", "?": "mistake", "?!": "inaccuracy"}
CAREFUL = {"late_move_base": 24, "history_pruning_depth": 0}
"""A player gains by passing over most quiet moves. A coach who misses the one that saves a piece gives a false note."""
SHORT_MATE = 3
"""To miss a mate in so many moves is worth a mark, however won the game still is."""


def careful_player(book: Rulebook) -> Player:
    return Player(book, hash_megabytes=8, margins=CAREFUL)


def winning_chances(variation: Variation) -> float:
    """The share of the point that the mover can expect, from 0 to 1."""
    if variation.mate is not None:
        return float(variation.mate > 0)
    return (1 + math.tanh(variation.centipawns / CENTIPAWNS_PER_LOGIT / 2)) / 2


@dataclass(frozen=True)
class Assessment:
    """Both lines start from the same position, and are scored for its mover."""

    best: Variation
    played: Variation

    @classmethod
    def of(cls, best: Variation, played: Variation) -> "Assessment":
        """A move that turns out no worse than the search's first choice is the best."""
        if played.move == best.move or played.centipawns >= best.centipawns:
            return cls(played, played)
        return cls(best, played)

    @property
    def is_best(self) -> bool:
        return self.best.move == self.played.move

    @property
    def centipawns_lost(self) -> int:
        return self.best.centipawns - self.played.centipawns

    @property
    def loss(self) -> float:
        return max(0.0, winning_chances(self.best) - winning_chances(self.played))

    @property
    def allows_mate(self) -> bool:
        return (self.played.mate or 0) < 0 <= (self.best.mate or 0)

    @property
    def misses_mate(self) -> bool:
        return (self.best.mate or 0) > 0 >= (self.played.mate or 0)

    @property
    def mark(self) -> str:
        if self.allows_mate:
            return "??"
        least = "?!" if self.misses_mate and (self.best.mate or 0) <= SHORT_MATE else ""
        return next((mark for mark, loss in MARKS.items() if self.loss >= loss), least)


def assess(
    player: Player, board: chess.Board, move: chess.Move, limits: Limits, best: Variation | None = None
) -> Assessment:
    """Searches the position, unless its `best` line is known, and then the move alone."""
    best = best or player.think(board, limits)
    if best.move == move:
        return Assessment(best, best)
    alone = replace(limits, moves=(move,), depth=max(1, best.depth))
    return Assessment.of(best, player.think(board, alone))
