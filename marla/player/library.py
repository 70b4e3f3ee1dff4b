"""What a player may look up before it searches: an opening book and tablebases."""

import random
from dataclasses import dataclass, field

import chess

from marla.games.book import OpeningBook
from marla.games.tablebases import DOUBTFUL, Tablebases
from marla.player.choice import BrokenRule, Source
from marla.player.settings import Settings
from marla.player.timekeeper import Timekeeper

TABLEBASE_WIN = 25_000
"""In centipawns: more than any evaluation, and less than any mate."""


@dataclass(frozen=True)
class RootMoves:
    """The moves that the search is to choose among."""

    moves: list[chess.Move]
    source: Source = "search"
    bonuses: dict[chess.Move, int] = field(default_factory=dict)
    ranks: dict[chess.Move, int] = field(default_factory=dict)
    """What the tablebases say of each move."""
    broken_rules: tuple[BrokenRule, ...] = ()


@dataclass(frozen=True)
class Library:
    settings: Settings = field(default_factory=Settings)
    book: OpeningBook | None = None
    tablebases: Tablebases | None = None

    def changed_to(self, settings: Settings) -> "Library":
        """Opens only what has changed."""
        book, tablebases = self.book, self.tablebases
        if (settings.own_book, settings.book_file) != (self.settings.own_book, self.settings.book_file):
            book = OpeningBook(settings.book_file or None) if settings.own_book or settings.book_file else None
        if settings.syzygy_path != self.settings.syzygy_path:
            tablebases = Tablebases(settings.syzygy_path) if settings.syzygy_path else None
        return Library(settings, book, tablebases)

    def from_tablebases(self, board: chess.Board, moves: list[chess.Move], timekeeper: Timekeeper) -> RootMoves | None:
        lines = self.settings.lines
        if self.tablebases and (ranks := self.tablebases.ranks(board, moves, lines, timekeeper.allows_probing)):
            timekeeper.begin_thinking()
            return RootMoves(_contenders(ranks, lines), "tablebase", ranks=ranks)
        return None

    def from_book(
        self, board: chess.Board, moves: list[chess.Move], favored: list[chess.Move], timekeeper: Timekeeper
    ) -> RootMoves:
        """Only one of the `favored` is played at once."""
        is_analysis = timekeeper.is_infinite or timekeeper.limits.mate or self.settings.lines > 1
        if is_analysis or not (self.book and self.settings.own_book):
            return RootMoves(moves)
        if move := self.book.choose(board, random.Random(), among=favored):
            return RootMoves([move], "book")
        return RootMoves(moves, bonuses=self.book.bonuses(board))


def _contenders(ranks: dict[chess.Move, int], lines: int) -> list[chess.Move]:
    """The best moves with their ties, and any other that may be the quickest mate."""
    least = min(sorted(ranks.values(), reverse=True)[:lines][-1], DOUBTFUL)
    return [move for move, rank in ranks.items() if rank >= least]
