"""MARLA's side of a game: its rulebook, which may be taught between moves, and its choices."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import TypeVar

import chess

from marla.coach.coach import Coach
from marla.coach.judge import OWN_SEARCH, EngineError, Sources
from marla.interactive.events import Event, Notice, Paraphrased, Taught
from marla.interactive.game import Game
from marla.interactive.rulebooks import name_rulebook
from marla.player.choice import Choice
from marla.player.limits import Limits
from marla.player.player import Player
from marla.player.timekeeper import Timekeeper
from marla.rulebook import editing, locations, policies
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry

DRAW_LIMITS = Limits(nodes=30_000)
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Decision:
    board: chess.Board
    choice: Choice
    coach: Coach
    """The coach with the rulebook as it was at the time."""


class Opponent:
    def __init__(
        self,
        game: Game,
        rulebook: Path,
        *,
        seconds: float,
        trust: int,
        opening_book: bool | None,
        sources: Sources = OWN_SEARCH,
    ) -> None:
        self._game, self._seconds, self._opening_book = game, seconds, opening_book
        self._path = rulebook
        book = self._with_lessons(Rulebook.load(self._path))
        name_rulebook(game, rulebook)
        self._player = Player(book, level=game.level, trust=trust, own_book=self._uses_opening_book(book))
        self.coach = Coach(book, sources)
        self.decisions: dict[int, Decision] = {}
        """MARLA's decisions, by the number of plies played before each."""
        self.new_maxims: list[Entry] = []
        """The maxims taught since MARLA's last move."""

    @property
    def book(self) -> Rulebook:
        return self._player.rulebook

    def timekeeper(self) -> Timekeeper:
        clock = self._game.clock()
        return Timekeeper(Limits(clock=clock) if clock else Limits(seconds=self._seconds))

    def decide(self, board: chess.Board, timekeeper: Timekeeper) -> Decision:
        return Decision(board, self._player.think(board, timekeeper), self.coach)

    def consult(self, question: Callable[[Coach], Answer]) -> Answer:
        """If the coach's engine fails, the game goes on without it."""
        try:
            return question(self.coach)
        except EngineError as error:
            self.coach = Coach(self.book, replace(self.coach.sources, engine=None))
            raise EngineError(f"{error} MARLA's own search takes over. Type that again.") from error

    def last_decision(self) -> Decision | None:
        return self.decisions.get(len(self._game.board.move_stack) - 1)

    def set_level(self, level: int) -> None:
        self._player.configure(level=level)
        self._game.level = level

    def accepts_draw(self, board: chess.Board) -> bool:
        centipawns = -self.coach.player.think(board, DRAW_LIMITS).centipawns
        return policies.accepts_draw(self.book.contents, board.fullmove_number, centipawns)

    def learn(self, text: str) -> list[Event]:
        """Raises LanguageError, and learns nothing, if a sentence cannot be read."""
        known = set(self.book.maxims)
        events: list[Event]
        if locations.is_shipped(self._path):
            lesson = editing.finished(text)
            book = self.book.with_sentences(lesson)
            self._game.lessons.append(lesson)
            events = [Paraphrased(entry) for entry in book.contents.entries if entry.own]
            events.append(Notice("Learned, for this game only: a shipped rulebook is never changed."))
        else:
            change = editing.teach(editing.Destination.choose(self._path), [text])
            book, events = self._with_lessons(change.book), [Taught(change)]
        self._player.configure(book, own_book=False)
        self.new_maxims += [maxim for maxim in book.maxims if maxim not in known]
        self.coach = Coach(book, self.coach.sources)
        return events

    def _with_lessons(self, book: Rulebook) -> Rulebook:
        return reduce(Rulebook.with_sentences, self._game.lessons, book)

    def _uses_opening_book(self, book: Rulebook) -> bool:
        """A book move would hide whatever a rulebook of its own has to say about the opening."""
        if self._opening_book is not None:
            return self._opening_book
        is_standard = self._path in (locations.shipped_path("standard"), locations.own_rulebook())
        return is_standard and all(entry.file.shipped for entry in book.contents.entries)
