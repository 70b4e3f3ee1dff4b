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
SUSPECT_LOSS = 0.65 * min(MARKS.values())
MARK_NAMES = {"??": "blunder", "?": "mistake", "?!": "inaccuracy"}
CAREFUL = {"late_move_base": 24, "history_pruning_depth": 0, "noisy_exchange_margin": 300}
"""A player gains by passing over most quiet moves and sacrifices. A coach who misses one gives a false note."""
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
    """Searches the position, unless its `best` line is known, and then the position after the move."""
    best = best or player.think(board, limits)
    played = outcome(player, board, move, limits)
    if best.move != move or not is_suspect(best, played):
        return Assessment.of(best, played)
    return against_the_others(player, board, played, limits)


def outcome(player: Player, board: chess.Board, move: chess.Move, limits: Limits) -> Variation:
    """A search passes over no move at its root, so from there it sees a sacrifice that it misses from a ply before."""
    later = board.copy()
    later.push(move)
    if later.is_checkmate() or later.is_stalemate() or later.is_repetition(2) or later.is_fifty_moves():
        return player.think(board, Limits(depth=2, moves=(move,)))
    return leading_to(move, player.think(later, limits))


def against_the_others(player: Player, board: chess.Board, played: Variation, limits: Limits) -> Assessment:
    others = tuple(move for move in board.legal_moves if move != played.move)
    if not others:
        return Assessment(played, played)
    return Assessment.of(player.think(board, replace(limits, moves=others)), played)


def is_suspect(best: Variation, played: Variation) -> bool:
    """Even the search's own choice is, if the position after it turns out worse than it thought."""
    doubt = Assessment(best, played)
    return bool(doubt.mark) or doubt.loss >= SUSPECT_LOSS


def leading_to(move: chess.Move, reply: Variation) -> Variation:
    """The reply's line, as the player before it sees it."""
    if not reply.mate:
        return Variation([move, *reply.line], -reply.centipawns, None, reply.depth + 1)
    # A mate is a ply further away from here, and its score says so.
    mate, step = (-reply.mate, 1) if reply.mate > 0 else (1 - reply.mate, -1)
    return Variation([move, *reply.line], step - reply.centipawns, mate, reply.depth + 1)
