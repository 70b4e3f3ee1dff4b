"""Searching games for the positions in which a condition holds, or a move is played."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import chess

from marla.coach.query import Query, read_query
from marla.coach.scanning import plies_where
from marla.games.pgn import Game
from marla.games.pgn.writing import first_ply, record_of_game
from marla.games.san import fen_at
from marla.kernel.program import Program
from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.kernel.tables import Tables
from marla.language.problems import LanguageError, Problem
from marla.language.syntax.sentences import split
from marla.rulebook import cache
from marla.rulebook.includes import SourceFile, gather, rulebook_text

if TYPE_CHECKING:
    from marla.rulebook.book import Rulebook

OUTCOMES = ("won", "drew", "lost", "unfinished")
RESULTS = ("1-0", "1/2-1/2", "0-1", "*")
_OUTCOME_OF = {
    chess.WHITE: dict(zip(RESULTS, OUTCOMES, strict=True)),
    chess.BLACK: dict(zip(RESULTS, ("lost", "drew", "won", "unfinished"), strict=True)),
}
NUMBER = "\0"  # stands for a game's number, which the process that searches the game does not know
LONGEST_COMBINATION = 9  # in plies. Without a limit, "later" would reach to the end of the game


@dataclass
class Finding:
    game: Game
    record: Record
    plies: Sequence[int]  # how many plies were played before each position
    is_of_moves: bool = False  # and not only of positions

    def outcomes(self) -> list[str]:
        """How the game ended for each player who is "you" in some position."""
        start = first_ply(self.game)
        colors = {(start + ply) % 2 == 0 for ply in self.plies}
        return [_OUTCOME_OF[color][self.game.result] for color in colors]

    def stretches(self) -> Iterator[tuple[int, int]]:
        """The first and last ply of each stretch. A condition about "you" may hold only at every other ply."""
        first = last = self.plies[0]
        for ply in self.plies[1:]:
            if ply > last + 2 or self.is_of_moves:
                yield first, last
                first = ply
            last = ply
        yield first, last

    def as_json(self) -> str:
        """Its items of the list of matches, written by hand because there may be millions."""
        items = [f'{{"game": {NUMBER}, "ply": {ply}, "fen": "{fen_at(self.record, ply)}"}}' for ply in self.plies]
        return ", ".join(items)


@dataclass
class Totals:
    positions: int = 0
    matches: int = 0
    results: Counter[str] = field(default_factory=Counter)  # of the games with a match
    outcomes: Counter[str] = field(default_factory=Counter)  # of the same, once for each player who is "you"

    def as_json(self, games: int, skipped: int, matches: Iterable[str]) -> Iterator[str]:
        """The text of the JSON report, in pieces. `matches` is the text of its list of matches."""
        counts = {
            "games": games,
            "skipped": skipped,
            "positions": self.positions,
            "matching_games": self.results.total(),
            "matching_positions": self.matches,
            "results": {result: self.results[result] for result in RESULTS},
            "your_results": {outcome: self.outcomes[outcome] for outcome in OUTCOMES},
        }
        return chain([f'{json.dumps(counts)[:-1]}, "matches": ['], matches, ["]}\n"])


class Finder:
    """In each position "you" are the player to move. Raises LanguageError if the condition cannot be read."""

    def __init__(self, rulebook: Path, condition: str, *, first_only: bool = False) -> None:
        self._path, self._first_only = rulebook, first_only
        files, problems = gather(SourceFile(rulebook, split(rulebook_text(rulebook), str(rulebook))))
        self.files = [file.path for file in files if file.path]
        # Reading is cached, since it takes as long as searching 5,000 games.
        self._version = cache.digest(cache.code_version(), *(each.text for file in files for each in file.sentences))
        self._is_sound = not problems
        self._condition, strategies, motifs = self._read(condition)
        self._question = self._compiled("condition", self._condition)
        self._strategies = [question for text in strategies if (question := self._compiled("strategy", text))]
        self._matchers = [self._book.matcher_of(self._book.contents.motif(name)) for name in motifs]

    def search(self, game: Game, colors: Collection[chess.Color] = chess.COLORS) -> Finding:
        """`colors` are those that may be "you"."""
        record = record_of_game(game)
        if not colors:
            return Finding(game, record, [])
        plies = plies_where(self._question, record) if self._question else self._asked_one_by_one(game)
        if len(colors) == 1:
            parity = (first_ply(game) + (chess.BLACK in colors)) % 2
            plies = [ply for ply in plies if ply % 2 == parity]
        for strategy in self._strategies:
            plies = strategy.plies_played(record, plies)
        for matcher in self._matchers:
            stops = ((ply, min(ply + LONGEST_COMBINATION, record.plies)) for ply in plies)
            plies = [ply for ply, stop in stops if matcher.find(record, ply, stop, at_start=True)]
        return Finding(game, record, plies[:1] if self._first_only else plies, bool(self._strategies or self._matchers))

    @cached_property
    def _book(self) -> "Rulebook":
        from marla.rulebook.book import Rulebook

        return Rulebook.load(self._path)

    def _read(self, text: str) -> Query:
        name = f"query-{cache.digest(self._version, text)}"
        stored = self._stored(name)
        if stored is None:
            stored = json.dumps(read_query(text, self._book)).encode()
            cache.keep(name, stored)
        return Query(*json.loads(stored))

    def _stored(self, name: str) -> bytes | None:
        return next(cache.copies(name), None) if self._is_sound else None

    def _compiled(self, sort: Literal["condition", "strategy"], text: str) -> Question | None:
        """None if it asks what is advised, which only a condition can."""
        name = f"question-{cache.digest(self._version, sort, text)}"
        stored = self._stored(name)
        if stored is None:
            from marla.compiler import TooCostly, compile_query
            from marla.rulebook.listening import listens

            test = getattr(self._book.contents.notebook.reader, sort)(text)
            if listens(test):
                return None
            try:
                stored = compile_query(test).to_bytes()
            except TooCostly as error:
                raise LanguageError([Problem(str(error))]) from error
            cache.keep(name, stored)
        return Question(Program([Tables.from_bytes(stored)]))

    def _asked_one_by_one(self, game: Game) -> Sequence[int]:
        """What is advised differs from one position to the next, so such a question is compiled for each."""
        board, plies = game.start, []
        for move in [*game.moves, None]:
            if self._book.holds(self._condition, board):
                plies.append(len(board.move_stack))
            if move:
                board.push(move)
        return plies
