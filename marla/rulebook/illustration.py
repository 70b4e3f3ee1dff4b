"""A position from a master's game in which a maxim fires."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import chess

from marla.games.pgn import Game, read_games
from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.language import meaning as m
from marla.language.problems import LanguageError
from marla.resources import shipped
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry
from marla.rulebook.listening import taken_for_granted
from marla.rulebook.programs import question_program

# A teacher is waiting, so the search gives up after this much work, and says how far it got.
CPU_SECONDS = 0.2
MOST_FIRINGS_TRIED = 40
FEW_MAXIMS = 20
FIRST_GAMES_CHECKED = 5
GAMES_CHECKED = 500
CHECKING_CPU_SECONDS = 10.0


@dataclass(frozen=True)
class Illustration:
    game: Game
    board: chess.Board
    signs: dict[chess.Move, set[int]]

    @property
    def played(self) -> chess.Move:
        return self.game.moves[len(self.board.move_stack)]

    @property
    def followed(self) -> bool:
        """Whether the master did as the maxim says."""
        own = self.signs.get(self.played, set())
        advises = any(1 in signs for signs in self.signs.values())
        return own == {1} if advises else not own


def master_games() -> Iterator[Game]:
    return read_games(shipped("training") / "sample.pgn.zst")


def illustrate(book: Rulebook, maxim: Entry, seconds: float = CPU_SECONDS) -> tuple[Illustration | None, int]:
    """The first position where a master followed the maxim, else any where it fires; and how many games were tried."""
    search = _Search(book, maxim, seconds)
    found = None
    for illustration in islice(search.firings(), MOST_FIRINGS_TRIED):
        if illustration.followed:
            return illustration, search.games
        found = found or illustration
    return found, search.games


def silent_maxims(book: Rulebook, maxims: list[Entry]) -> tuple[list[Entry], int]:
    """Those of the maxims that sign no move in the masters' games, and how many games were tried."""
    games, tried, deadline = master_games(), 0, time.process_time() + CHECKING_CPU_SECONDS
    # Most maxims fire early, and the rulebook's own tables show that with nothing more to compile.
    while len(maxims) > FEW_MAXIMS and tried < FIRST_GAMES_CHECKED:
        fired = {maxim for record in _positions(next(games)) for maxim in book.firing(record)}
        maxims, tried = [maxim for maxim in maxims if maxim not in fired], tried + 1
    silent = {maxim: _may_fire(book, maxim) for maxim in maxims}
    while silent and tried < GAMES_CHECKED and time.process_time() < deadline:
        for record in _positions(next(games)):
            for maxim in [maxim for maxim, may_fire in silent.items() if may_fire.holds(record)]:
                del silent[maxim]
        tried += 1
    return list(silent), tried


def _positions(game: Game) -> Iterator[Record]:
    record = Record(game.start)
    for move in game.moves:
        yield record
        record.push(move)


class _Search:
    def __init__(self, book: Rulebook, maxim: Entry, seconds: float) -> None:
        self.games = 0
        self._maxim = maxim
        self._seconds = seconds
        self._may_fire = _may_fire(book, maxim)
        self._book = book if maxim.note.listens else book.without(other for other in book.maxims if other != maxim)

    def firings(self) -> Iterator[Illustration]:
        deadline = time.process_time() + self._seconds
        for game in master_games():
            self.games += 1
            yield from self._firings_in(game)
            if time.process_time() > deadline:
                return

    def _firings_in(self, game: Game) -> Iterator[Illustration]:
        for ply, record in enumerate(_positions(game)):
            if self._may_fire.holds(record):
                board = game.start
                for move in game.moves[:ply]:
                    board.push(move)
                if signs := self._book.verdicts(self._maxim, board):
                    yield Illustration(game, board, signs)


def _may_fire(book: Rulebook, maxim: Entry) -> Question:
    """A test that the kernel can answer without naming any move."""
    production = book.contents.reading(maxim).meaning
    assert isinstance(production, m.Production)
    has_a_move = m.Or(tuple(m.Count(advice.strategy) for advice in production.advice))
    test: m.Test = m.And((production.condition, has_a_move))
    for variable in reversed(production.crux):
        test = m.Count(m.Select(variable, test))
    try:
        return Question(question_program(taken_for_granted(test)))
    except LanguageError:  # too costly in this form, though not as a maxim
        return Question(question_program(m.TRUE))
