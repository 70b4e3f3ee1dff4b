"""The kernel's scores and traces, as users see them."""

import math

import chess

from marla.kernel.search.searcher import moves_to_mate
from marla.player.choice import Bound, Branch, Variation

BOUNDS: dict[int, Bound] = {1: "at most", 2: "at least", 3: "exact"}
EVEN_CHANCES = 150
"""The advantage in centipawns that wins half of the games."""
CHANCES_SPREAD = 90


def variation(line: list[chess.Move], score: int, depth: int) -> Variation:
    return Variation(line, score, moves_to_mate(score), depth)


def tree_of(trace: list[tuple[int, chess.Move, int, int, int]]) -> list[Branch]:
    """The trace lists each move after its replies."""
    waiting: dict[int, list[Branch]] = {}
    for ply, move, score, bound, nodes in trace:
        branch = Branch(move, score, moves_to_mate(score), BOUNDS[bound], nodes, waiting.pop(ply + 1, []))
        waiting.setdefault(ply, []).append(branch)
    return waiting.get(0, [])


def chances(centipawns: int) -> tuple[int, int, int]:
    """An estimate of wins, draws and losses in a thousand games."""
    wins, losses = (
        round(500 * (1 + math.tanh((advantage - EVEN_CHANCES) / CHANCES_SPREAD / 2)))
        for advantage in (centipawns, -centipawns)
    )
    return wins, 1000 - wins - losses, losses


def score_text(centipawns: int, mate: int | None) -> str:
    if mate is None:
        return f"{centipawns / 100:+.2f}"
    return f"mate in {mate}" if mate > 0 else f"mated in {-mate}"
