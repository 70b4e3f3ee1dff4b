"""MARLA's side of a game: its rulebook, which may be taught between moves, and its choices."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import chess

from marla.cli.output import say
from marla.cli.play.rulebooks import name_rulebook
from marla.cli.teaching import report_change
from marla.coach.coach import Coach
from marla.interactive.contest import Contest
from marla.player.choice import Choice
from marla.player.limits import Limits
from marla.player.player import Player
from marla.player.timekeeper import Timekeeper
from marla.rulebook import editing, locations
from marla.rulebook.book import Rulebook
from marla.rulebook.contents import Entry

LONG_THOUGHT_SECONDS = 0.5
DRAW_LIMITS = Limits(nodes=30_000)
WORSE_CENTIPAWNS = -60
LEVEL_CENTIPAWNS = 20
EARLIEST_LEVEL_DRAW = 25
"""Before this move MARLA takes a draw only if it stands worse."""


@dataclass(frozen=True)
class Decision:
    board: chess.Board
    choice: Choice
    coach: Coach
    """Who knows what MARLA knew at the time."""


class Opponent:
    def __init__(
        self, contest: Contest, rulebook: Path, *, seconds: float, trust: int, opening_book: bool | None
    ) -> None:
        self._contest, self._seconds, self._opening_book = contest, seconds, opening_book
        self._path = rulebook
        book = self._with_lessons(Rulebook.load(self._path))
        name_rulebook(contest, rulebook)
        self._player = Player(book, level=contest.level, trust=trust, own_book=self._uses_opening_book(book))
        self.coach = Coach(book)
        self.decisions: dict[int, Decision] = {}
        """By the plies played before each."""
        self.new_maxims: list[Entry] = []
        """Those taught since MARLA's last move."""

    @property
    def book(self) -> Rulebook:
        return self._player.rulebook

    def decide(self, on_long_thought: Callable[[], object]) -> Decision:
        """Ctrl-C makes it answer at once."""
        board, clock = self._contest.board.copy(), self._contest.clock()
        limits = Limits(clock=clock) if clock else Limits(seconds=self._seconds)
        timekeeper, reminder = Timekeeper(limits), threading.Timer(LONG_THOUGHT_SECONDS, on_long_thought)
        reminder.start()
        try:
            with _on_interrupt(timekeeper.stop):
                decision = Decision(board, self._player.think(board, timekeeper), self.coach)
        finally:
            reminder.cancel()
        self.decisions[len(board.move_stack)] = decision
        return decision

    def last_decision(self) -> Decision | None:
        return self.decisions.get(len(self._contest.board.move_stack) - 1)

    def set_level(self, level: int) -> None:
        self._player.configure(level=level)
        self._contest.level = level

    def takes_a_draw(self) -> bool:
        board = self._contest.board
        centipawns = -self.coach.player.think(board, DRAW_LIMITS).centipawns
        is_late = board.fullmove_number >= EARLIEST_LEVEL_DRAW
        return centipawns <= (LEVEL_CENTIPAWNS if is_late else WORSE_CENTIPAWNS)

    def learn(self, text: str) -> None:
        """Raises LanguageError, and learns nothing, if a sentence cannot be read."""
        known = set(self.book.maxims)
        if locations.is_shipped(self._path):
            book = self._taught_for_this_game(editing.finished(text))
        else:
            change = editing.teach(editing.Destination.choose(self._path), [text])
            report_change(change, illustrated=False)
            book = self._with_lessons(change.book)
        self._player.configure(book, own_book=False)
        self.new_maxims += [maxim for maxim in book.maxims if maxim not in known]
        self.coach = Coach(book)

    def _with_lessons(self, book: Rulebook) -> Rulebook:
        return reduce(Rulebook.with_sentences, self._contest.lessons, book)

    def _taught_for_this_game(self, text: str) -> Rulebook:
        book = self.book.with_sentences(text)
        self._contest.lessons.append(text)
        for entry in book.contents.entries:
            if entry.own:
                say(f"Read as: {entry.note.paraphrase}")
        say("Learned, for this game only: a shipped rulebook is never changed.")
        return book

    def _uses_opening_book(self, book: Rulebook) -> bool:
        """A book move would hide whatever a rulebook of its own has to say about the opening."""
        if self._opening_book is not None:
            return self._opening_book
        is_standard = self._path in (locations.shipped_path("standard"), locations.own_rulebook())
        return is_standard and all(entry.file.shipped for entry in book.contents.entries)


@contextmanager
def _on_interrupt(act: Callable[[], object]) -> Iterator[None]:
    """A handler, unlike an exception, works however early the key is pressed."""
    earlier = signal.signal(signal.SIGINT, lambda *_: act())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)
