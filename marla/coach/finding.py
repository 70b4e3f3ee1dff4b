"""Searching games for the positions in which a condition holds."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from marla.coach.scanning import plies_where
from marla.errors import InputError
from marla.games.pgn import Game
from marla.games.pgn.writing import record_of_game
from marla.games.san import fen_at
from marla.kernel.program import Program
from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.kernel.tables import Tables
from marla.language.problems import LanguageError, Problem
from marla.language.syntax.sentences import Motif, split, term_key
from marla.rulebook import cache
from marla.rulebook.includes import SourceFile, gather, rulebook_text

if TYPE_CHECKING:
    from marla.rulebook.book import Rulebook
    from marla.rulebook.motifs import MotifMatcher

RESULT_NAMES = {"1-0": "White won", "1/2-1/2": "drawn", "0-1": "Black won", "*": "unfinished"}
NUMBER = "\0"  # stands for a game's number, which the process that searches the game does not know
LONGEST_COMBINATION = 9  # in plies. Without a limit, "later" would reach to the end of the game
_PLAYING = re.compile(r"(?:^|,?\s+and\s+)(?:you|I|we)\s+play\s+(.+?)(?=,?\s+and\s|\.?\s*$)", re.IGNORECASE)


@dataclass
class Finding:
    game: Game
    record: Record
    plies: Sequence[int]  # how many plies were played before each position

    def stretches(self) -> Iterator[tuple[int, int]]:
        """The first and last ply of each stretch. A condition about "you" may hold only at every other ply."""
        first = last = self.plies[0]
        for ply in self.plies[1:]:
            if ply > last + 2:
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

    def as_json(self, games: int, skipped: int, matches: Iterable[str]) -> Iterator[str]:
        """The text of the JSON report, in pieces. `matches` is the text of its list of matches."""
        counts = {
            "games": games,
            "skipped": skipped,
            "positions": self.positions,
            "matching_games": self.results.total(),
            "matching_positions": self.matches,
            "results": {result: self.results[result] for result in RESULT_NAMES},
        }
        return chain([f'{json.dumps(counts)[:-1]}, "matches": ['], matches, ["]}\n"])


class Finder:
    """In each position "you" are the player to move. Raises LanguageError if the condition cannot be read."""

    def __init__(self, rulebook: Path, condition: str, *, first_only: bool = False) -> None:
        self._path, self._condition, self._first_only = rulebook, condition, first_only
        files, problems = gather(SourceFile(rulebook, split(rulebook_text(rulebook), str(rulebook))))
        self.files = [file.path for file in files if file.path]
        self._matchers = self._take_motifs(files)
        self._question = self._compiled(files, is_sound=not problems)

    def search(self, game: Game) -> Finding:
        record = record_of_game(game)
        plies = plies_where(self._question, record) if self._question else self._asked_one_by_one(game)
        for matcher in self._matchers:
            stops = ((ply, min(ply + LONGEST_COMBINATION, record.plies)) for ply in plies)
            plies = [ply for ply, stop in stops if matcher.find(record, ply, stop, at_start=True)]
        return Finding(game, record, plies[:1] if self._first_only else plies)

    @cached_property
    def _book(self) -> "Rulebook":
        from marla.rulebook.book import Rulebook

        return Rulebook.load(self._path)

    def _take_motifs(self, files: list[SourceFile]) -> list["MotifMatcher"]:
        """Takes each `you play a MOTIF` out of the condition, which may also be a motif's name alone."""
        known = {head.key for file in files for each in file.sentences if isinstance(head := each.directive, Motif)}
        text = f"you play {self._condition}" if term_key(self._condition) in known else self._condition
        names = [match[1] for match in _PLAYING.finditer(text)]
        if not names:
            return []
        rest = re.sub(r"^,?\s+and\s+", "", _PLAYING.sub("", text), flags=re.IGNORECASE).strip(" .")
        if re.search(r"\bor\b", re.sub(r"\([^()]*\)", "", rest), re.IGNORECASE):
            raise InputError('Beside "you play", put each "or" with its two halves in parentheses.')
        self._condition = rest or "it is your move"
        return [self._book.matcher_of(self._book.contents.motif(name)) for name in names]

    def _compiled(self, files: list[SourceFile], *, is_sound: bool) -> Question | None:
        """None if it asks what is advised. It is cached, since reading it takes as long as searching 5,000 games."""
        sentences = (sentence.text for file in files for sentence in file.sentences)
        name = f"question-{cache.digest(cache.code_version(), self._condition, *sentences)}"
        stored = next(cache.copies(name), None) if is_sound else None
        if stored is None:
            from marla.compiler import TooCostly, compile_query
            from marla.rulebook.listening import listens

            test = self._book.contents.notebook.reader.condition(self._condition)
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
