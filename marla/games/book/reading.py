"""Playing from a book, and from its extension.

As in Deep Blue, a move that masters chose too seldom to be played on trust still earns a bonus in the search. Such
a move has the weight 0, so other programs ignore it. The bonus is in the entry's `learn` field, beside a mark.
"""

import os
import random
from collections.abc import Container
from itertools import pairwise
from pathlib import Path

import chess
import chess.polyglot

from marla.errors import InputError
from marla.resources import shipped

MAX_BONUS = 50
"""The largest bonus, in centipawns."""
BONUS_MARK = int.from_bytes(b"ML\x01\x00", "big")
"""The last byte takes the bonus, and the one before it is the version of this use of the field."""

_ENTRIES_CHECKED = 200
_SHORTEST_THREEFOLD = 8


class OpeningBook:
    def __init__(self, path: Path | str | None = None) -> None:
        """With no path, opens the book that MARLA ships."""
        path = path or shipped("maxims") / "openings.bin"
        if not os.path.isfile(path):
            raise InputError(f"There is no book file {path}.")
        try:
            self._entries = chess.polyglot.open_reader(path)
        except OSError as error:
            cause = error.strerror or "it is cut short, or it is not a Polyglot book"
            raise InputError(f"Cannot read the book {path}: {cause}.") from error
        if not self._looks_like_a_book():
            self.close()
            raise InputError(f"{path} is not a Polyglot book.")

    def _looks_like_a_book(self) -> bool:
        """The format has no signature, but its keys are in order and its moves have fifteen bits."""
        size = len(self._entries)
        sample = [self._entries[index] for index in range(0, size, 1 + size // _ENTRIES_CHECKED)]
        in_order = all(first.key <= second.key for first, second in pairwise(sample))
        # Entries with the key 0 hold some books' titles.
        moves = [entry.raw_move for entry in sample if entry.key]
        return bool(moves) and in_order and all(move >> 12 <= 4 for move in moves)

    def close(self) -> None:
        self._entries.close()

    def moves(self, board: chess.Board) -> dict[chess.Move, int]:
        """The legal moves that the book would play, with their weights."""
        return {entry.move: entry.weight for entry in self._entries.find_all(board) if entry.move}

    def choose(
        self, board: chess.Board, rng: random.Random | None = None, among: Container[chess.Move] | None = None
    ) -> chess.Move | None:
        """Draws a move by weight; with no `rng`, takes the heaviest. None when out of book.

        The book knows nothing of the game so far, so a move that would allow a draw is left for the search to judge.
        """
        weights = {
            move: weight
            for move, weight in self.moves(board).items()
            if (among is None or move in among) and not _allows_a_draw(board, move)
        }
        if not weights:
            return None
        if rng is None:
            return max(weights, key=weights.__getitem__)
        return rng.choices(list(weights), list(weights.values()))[0]

    def bonuses(self, board: chess.Board) -> dict[chess.Move, int]:
        """Centipawns to add to root moves, for the search when `choose` has none. Only MARLA's books have any."""
        return {
            entry.move: min(entry.learn - BONUS_MARK, MAX_BONUS)
            for entry in self._entries.find_all(board, minimum_weight=0)
            if entry.move and 0 < entry.learn - BONUS_MARK <= 0xFF and not _allows_a_draw(board, entry.move)
        }


def _allows_a_draw(board: chess.Board, move: chess.Move) -> bool:
    """Whether a draw by repetition or the fifty-move rule can be claimed after the move, or with the reply."""
    if board.halfmove_clock < _SHORTEST_THREEFOLD - 2:
        return False
    after = board.copy(stack=board.halfmove_clock)
    after.push(move)
    return after.can_claim_draw()
