"""What a player may look up before it searches: an opening book and tablebases."""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import chess

from marla.player.choice import Source
from marla.player.settings import Settings

if TYPE_CHECKING:
    from marla.games.book import OpeningBook
    from marla.games.tablebases import Tablebases

TABLEBASE_WIN = 25_000
"""In centipawns: more than any evaluation, and less than any mate."""


@dataclass(frozen=True)
class Shortlist:
    """The moves that the search is to choose among."""

    moves: list[chess.Move]
    source: Source = "search"
    bonuses: dict[chess.Move, int] = field(default_factory=dict)
    known_centipawns: int | None = None


@dataclass(frozen=True)
class Library:
    settings: Settings = field(default_factory=Settings)
    book: OpeningBook | None = None
    tablebases: Tablebases | None = None

    def changed_to(self, settings: Settings) -> Library:
        """Opens only what has changed."""
        book, tablebases = self.book, self.tablebases
        if (settings.own_book, settings.book_file) != (self.settings.own_book, self.settings.book_file):
            book = _open_book(settings)
        if settings.syzygy_path != self.settings.syzygy_path:
            tablebases = _open_tablebases(settings)
        return Library(settings, book, tablebases)

    def shortlist(self, board: chess.Board, moves: list[chess.Move], *, analyzing: bool) -> Shortlist:
        verdict = self.tablebases.probe(board) if self.tablebases else None
        if verdict and (best := [move for move in moves if move in verdict.moves]):
            sign = {"win": 1, "draw": 0, "loss": -1}[verdict.outcome]
            return Shortlist(best, "tablebase", known_centipawns=sign * (TABLEBASE_WIN - verdict.plies_to_zeroing))
        if analyzing or not (self.book and self.settings.own_book):
            return Shortlist(moves)
        if move := self.book.choose(board, random.Random(), among=moves):
            return Shortlist([move], "book")
        return Shortlist(moves, bonuses=self.book.bonuses(board))


def _open_book(settings: Settings) -> OpeningBook | None:
    if not (settings.own_book or settings.book_file):
        return None
    from marla.games.book import OpeningBook

    return OpeningBook(settings.book_file or None)


def _open_tablebases(settings: Settings) -> Tablebases | None:
    if not settings.syzygy_path:
        return None
    from marla.games.tablebases import Tablebases

    return Tablebases(settings.syzygy_path)
