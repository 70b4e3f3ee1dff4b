"""Searching moves that the tablebases have ranked. The search breaks their ties, and a mate that it finds wins."""

from dataclasses import dataclass

import chess

from marla.games.tablebases import CERTAIN, DOUBTFUL, UNMEASURED
from marla.kernel.search.searcher import Control, Searcher, moves_to_mate
from marla.player.library import TABLEBASE_WIN, RootMoves

Found = tuple[list[chess.Move], int, int]
"""A line, its score and its depth."""


@dataclass
class _Group:
    moves: list[chess.Move]
    lines: int
    found: list[Found]
    only_mates: bool = False


class RankedSearch:
    """Stands in for its searcher, which it gives the moves of one rank at a time."""

    effort_on_best = 1.0

    def __init__(self, searcher: Searcher, control: Control, root_moves: RootMoves, lines: int) -> None:
        self._searcher, self._control = searcher, control
        self._ranks, self._bonuses = root_moves.ranks, root_moves.bonuses
        self._trace: list[tuple[int, chess.Move, int, int, int]] = []
        self._groups: list[_Group] = []
        self.root_move_count = len(root_moves.moves)
        others, left = root_moves.moves, lines
        while others and left > 0:
            best = max(self._ranks[move] for move in others)
            moves = [move for move in others if self._ranks[move] == best]
            self._groups.append(_Group(moves, left, [([move], 0, 0) for move in moves[:left]]))
            others, left = [move for move in others if move not in moves], left - len(moves)
        if others:
            # The quickest way to a capture or a pawn move is often not the quickest to mate.
            self._groups.append(_Group(others, lines, [], only_mates=True))

    def deepen(self, depth: int, lines: int) -> None:
        self._trace = []
        for group in self._groups:
            moves = [*(line[0] for line, _, _ in group.found), *group.moves]
            self._searcher.set_root_moves({move: self._bonuses.get(move, 0) for move in moves})
            self._searcher.deepen(depth, group.lines)
            found = self._searcher.variations(group.lines)
            if not self._control.stopped or sum(plies > 0 for _, _, plies in found) >= len(group.found):
                group.found = found
            if self._control.stopped:
                return
            self._trace += self._searcher.trace()

    def variations(self, count: int) -> list[Found]:
        found = [
            (line, self._corrected(line[0], score), depth)
            for group in self._groups
            for line, score, depth in group.found
            if not group.only_mates or (moves_to_mate(score) or 0) > 0
        ]
        return sorted(found, key=self._sort_key, reverse=True)[:count]

    def trace(self) -> list[tuple[int, chess.Move, int, int, int]]:
        return self._trace

    def _corrected(self, move: chess.Move, score: int) -> int:
        """The tablebases know better than the search, unless it sees the mate."""
        rank = self._ranks[move]
        if abs(rank) >= DOUBTFUL and (moves_to_mate(score) or 0) * rank > 0:
            return score
        if abs(rank) == UNMEASURED:  # not certain, but not the 0 of a known draw either
            return max(score, 1) if rank > 0 else min(score, -1)
        if abs(rank) < UNMEASURED:
            return 0
        size = TABLEBASE_WIN - (CERTAIN - abs(rank))
        return size if rank > 0 else -size

    def _sort_key(self, found: Found) -> tuple[int, int]:
        line, score, _ = found
        return score if moves_to_mate(score) else 0, self._ranks[line[0]]
