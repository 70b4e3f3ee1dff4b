"""Searching games for the positions in which a condition holds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from marla.coach.pgn_writing import record_of_game
from marla.coach.scanning import plies_where
from marla.games.pgn import Game
from marla.kernel.program import Program
from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.kernel.tables import Tables
from marla.language.problems import LanguageError, Problem
from marla.rulebook import cache
from marla.rulebook.book import Rulebook


@dataclass(frozen=True)
class Finding:
    game: Game
    record: Record
    plies: Sequence[int]
    """How many plies were played before each position."""

    def spells(self) -> Iterator[tuple[int, int]]:
        """The first and last ply of each stretch. A condition about "you" may hold only at every other ply."""
        first = last = self.plies[0]
        for ply in self.plies[1:]:
            if ply > last + 2:
                yield first, last
                first = ply
            last = ply
        yield first, last


@dataclass
class Totals:
    positions: int = 0
    matches: int = 0
    results: Counter[str] = field(default_factory=Counter)
    """Of the games with a match."""

    @property
    def games(self) -> int:
        return self.results.total()


class Finder:
    """In each position "you" are the player to move. Raises LanguageError if the condition cannot be read."""

    def __init__(self, book: Rulebook, condition: str, *, first_only: bool = False) -> None:
        self.totals = Totals()
        self._book, self._condition, self._first_only = book, condition, first_only
        self._question = _question_for(book, condition)

    def search(self, game: Game) -> Finding | None:
        record = record_of_game(game)
        plies = plies_where(self._question, record) if self._question else self._asked_one_by_one(game)
        self.totals.positions += record.plies + 1
        if not plies:
            return None
        plies = plies[:1] if self._first_only else plies
        self.totals.matches += len(plies)
        self.totals.results[game.result] += 1
        return Finding(game, record, plies)

    def _asked_one_by_one(self, game: Game) -> Sequence[int]:
        """What is advised differs from one position to the next, so such a question is compiled for each."""
        board, plies = game.start, []
        for move in [*game.moves, None]:
            if self._book.holds(self._condition, board):
                plies.append(len(board.move_stack))
            if move:
                board.push(move)
        return plies


def _question_for(book: Rulebook, condition: str) -> Question | None:
    """None if it asks what is advised. It is cached, since reading it takes as long as searching 5,000 games."""
    name = f"question-{cache.digest(cache.code_version(), condition, *(term.sentence for term in book.terms))}"
    stored = next(cache.copies(name), None)
    if stored is None:
        from marla.compiler import TooCostly, compile_query
        from marla.rulebook.listening import listens

        test = book.contents.notebook.reader.condition(condition)
        if listens(test):
            return None
        try:
            stored = compile_query(test).to_bytes()
        except TooCostly as error:
            raise LanguageError([Problem(str(error))]) from error
        cache.keep(name, stored)
    return Question(Program([Tables.from_bytes(stored)]))
