"""The maxims that a player breaks more often than masters do, and what that has cost."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import chess

from marla.coach.analysis import LEAST_NODES, Analyst, AssessedGame, Sides
from marla.coach.assessment import MARK_NAMES, Assessment
from marla.coach.consequences import consequence_of
from marla.coach.phrasing import harm_done, joined
from marla.coach.position import AdviceKey, AdvisedPosition
from marla.coach.relevance import relevant_reasons
from marla.coach.scanning import count_habits
from marla.errors import InputError
from marla.games.pgn import Game
from marla.games.pgn.writing import record_of_game
from marla.games.words import game_title, move_text, side_name
from marla.kernel.productions import Adviser
from marla.language.syntax.words import plural
from marla.rulebook.entry import Entry
from marla.rulebook.illustration import master_games
from marla.rulebook.probes.running import RulebookProbes
from marla.text import counted, excerpt, listed

MASTER_GAMES = 30
MASTER_NODES = LEAST_NODES  # so short a search takes some sacrifices for mistakes, which errs in the player's favor
ENOUGH_GAMES = 20
LEAST_STANDARD_ERRORS = 1.28  # one chance in ten, one way
LEAST_MARKED_MOVES = 3
MOST_HABITS = 6
MOST_EXAMPLES = 3
MOST_OVERLAP = 0.6  # a habit is left out when habits above it already account for this share of its cost


@dataclass(frozen=True)
class Rate:
    chances: int
    breaks: int

    @property
    def share(self) -> float:
        return self.breaks / self.chances if self.chances else 0.0

    def standard_errors_above(self, other: "Rate") -> float:
        if not (self.chances and other.chances):
            return 0.0
        pooled = (self.breaks + other.breaks) / (self.chances + other.chances)
        error = math.sqrt(pooled * (1 - pooled) * (1 / self.chances + 1 / other.chances))
        return (self.share - other.share) / error if error else 0.0


@dataclass(frozen=True, eq=False)
class MarkedMove:
    game: int  # the game's number among those that were read, from 1
    title: str
    ply: int  # the plies played before the move
    fen: str
    loss: float
    text: str


@dataclass(frozen=True)
class Habit:
    maxim: Entry
    own: Rate
    masters: Rate
    marked_moves: list[MarkedMove]  # those that the maxim is relevant to, most costly first
    examples: list[MarkedMove]

    @property
    def cost(self) -> float:
        """The winning chances lost, in points: a won game is one."""
        return _cost(self.marked_moves)

    @property
    def evidence(self) -> str:
        rates = f"{_percent(self.own.share)} of {self.own.chances:,} chances; masters {_percent(self.masters.share)}"
        moves = counted(len(self.marked_moves), "move")
        return f"Broken at a cost in {rates}. It cost {self.cost:.1f} points in {moves}."

    def as_json(self) -> dict[str, Any]:
        examples = [{"game": move.game, "ply": move.ply, "fen": move.fen, "text": move.text} for move in self.examples]
        return {
            "maxim": self.maxim.title,
            "sentence": self.maxim.sentence,
            "chances": self.own.chances,
            "broken": self.own.share,
            "masters": self.masters.share,
            "cost": self.cost,
            "examples": examples,
        }


@dataclass(frozen=True)
class ReportCard:
    player: str
    games: int
    moves: int
    marks: Counter[str]
    habits: list[Habit]

    @property
    def is_too_few(self) -> bool:
        return self.games < ENOUGH_GAMES

    @property
    def summary(self) -> list[str]:
        lines = [f"{counted(self.games, 'game')}, {counted(self.moves, 'move')}: {marks_text(self.marks)}."]
        if self.is_too_few:
            hint = " Take what follows as a hint." * bool(self.habits)
            lines.append(
                f"These are too few games to tell a habit from chance: that takes {ENOUGH_GAMES} or more.{hint}"
            )
        elif not self.habits:
            lines.append("No maxim that cost anything is broken clearly more often than masters break it.")
        if self.habits:
            lines.append(
                "These maxims are broken at a cost more often than masters break them so, dearest first. The cost is "
                "the winning chances lost on the marked moves that the maxim bears on; a whole game is one point."
            )
        return lines

    def as_json(self) -> dict[str, Any]:
        counts = {"games": self.games, "moves": self.moves, "too_few_games": self.is_too_few}
        return {"player": self.player, **counts, "habits": [habit.as_json() for habit in self.habits]}


def marks_text(marks: Counter[str]) -> str:
    return listed(f"{marks[mark]:,} {name if marks[mark] == 1 else plural(name)}" for mark, name in MARK_NAMES.items())


def sides_of(player: str, games: Sequence[Game]) -> list[tuple[chess.Color, ...]]:
    """The colors that the player has in each game. A surname will do, if it is only one player's."""
    names = Counter(game.tags.get(side_name(color), "?") for game in games for color in chess.COLORS)
    wanted = _words(player)
    fitting = {name for name in names if _words(name) == wanted} or {
        name for name in names if wanted and wanted <= _words(name)
    }
    if not fitting:
        known = listed(excerpt(name) for name, _ in names.most_common(5))
        raise InputError(f"No game has a player called {excerpt(player)}. The commonest names are {known}.")
    fullest = _words(max(sorted(fitting), key=len))
    if not all(any(full.startswith(word) for full in fullest) for name in fitting for word in _words(name)):
        raise InputError(f"{excerpt(player)} could be {listed(map(excerpt, sorted(fitting)[:5]), 'or')}.")
    return [tuple(color for color in chess.COLORS if game.tags.get(side_name(color), "?") in fitting) for game in games]


class _Tally:
    """What a card needs to know of some games, so that they need not be kept."""

    def __init__(self, probes: RulebookProbes) -> None:
        self.games = 0
        self.marks: Counter[str] = Counter()
        self.marked_moves: dict[AdviceKey, list[MarkedMove]] = defaultdict(list)  # those that each is relevant to
        self._probes = probes
        self._adviser = Adviser(probes.book.advice_program)
        keys = [(maxim, index) for maxim in probes.book.maxims for index in range(len(maxim.note.advice))]
        self._places = {key: place for place, key in enumerate(keys)}
        self._chances, self._breaks = (array("i", [0] * len(keys)) for _ in range(2))

    def add(self, number: int, game: AssessedGame, colors: Sides) -> None:
        title, found = game_title(game.game.tags), []
        for ply, board, assessment in game.turns():
            if board.turn in colors and assessment.mark:
                text, keys = _explained(self._probes, board, assessment)
                marked = MarkedMove(number, title, ply, board.fen(), assessment.loss, text)
                found += [(key, marked) for key in keys]
        record = record_of_game(game.game)
        count_habits(self._adviser, record, chess.WHITE in colors, chess.BLACK in colors, self._chances, self._breaks)
        for key, marked in found:
            self.marked_moves[key].append(marked)
        self.marks.update(assessment.mark for color in colors for assessment in game.moves_of(color))
        self.games += bool(colors)

    def rate(self, key: AdviceKey) -> Rate:
        # A warning against every move is no chance to keep it, though a note may cite it.
        place = self._places[key]
        return Rate(self._chances[place], min(self._breaks[place], len(self.marked_moves.get(key, ()))))


class ReportCardBuilder:
    """Masters break maxims all the time, knowing when. So only the breaks that cost something are counted."""

    def __init__(self, probes: RulebookProbes, player: str, jobs: int) -> None:
        self._probes, self._player, self._jobs = probes, player, jobs
        self._own = _Tally(probes)
        self._masters: _Tally | None = None

    def add(self, number: int, game: AssessedGame, colors: Sides) -> None:
        """The masters are examined as soon as they are needed, so that a card is ready whenever the work stops."""
        self._own.add(number, game, colors)
        if self._masters is None and self._suspects():
            self._masters = self._tally_of_masters()

    def card(self) -> ReportCard | None:
        """None if there is no game yet, or if the masters' games were interrupted."""
        own, masters, habits = self._own, self._masters, []
        if not own.games:
            return None
        for key in self._suspects():
            if masters is None:
                return None
            if own.rate(key).standard_errors_above(masters.rate(key)) >= LEAST_STANDARD_ERRORS:
                marked_moves = sorted(own.marked_moves[key], key=lambda marked: -marked.loss)
                habits.append(Habit(key[0], own.rate(key), masters.rate(key), marked_moves, []))
        return ReportCard(self._player, own.games, own.marks.total(), own.marks, _distinct(habits))

    def _suspects(self) -> list[AdviceKey]:
        return [key for key, marked_moves in self._own.marked_moves.items() if len(marked_moves) >= LEAST_MARKED_MOVES]

    def _tally_of_masters(self) -> _Tally:
        tally = _Tally(self._probes)
        games = ((game, chess.COLORS) for game in islice(master_games(), MASTER_GAMES))
        with closing(Analyst(self._probes.book, MASTER_NODES).assessed(games, self._jobs)) as assessed:
            for number, game in enumerate(assessed, 1):
                tally.add(number, game, chess.COLORS)
        return tally


def _words(name: str) -> frozenset[str]:
    return frozenset(name.casefold().replace(",", " ").replace(".", " ").split())


def _percent(share: float) -> str:
    return f"{share:.2%}" if share < 0.01 else f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def _cost(marked_moves: Iterable[MarkedMove]) -> float:
    return math.fsum(marked.loss for marked in marked_moves)


def _explained(probes: RulebookProbes, board: chess.Board, assessment: Assessment) -> tuple[str, list[AdviceKey]]:
    """What is wrong with a marked move, and the advice that is relevant to it."""
    consequence = consequence_of(probes.book, board, assessment)
    relevant = relevant_reasons(AdvisedPosition(probes, board), assessment, consequence)
    played = move_text(board, assessment.played.move) + assessment.mark
    text = f"{played} {joined(harm_done(board, assessment, consequence))}"
    if not consequence.is_missed_chance:
        text += f" Better is {move_text(board, assessment.best.move)}."
    return text, [reason.key for reason in relevant.broken + relevant.passed_up]


def _distinct(habits: list[Habit]) -> list[Habit]:
    """Many maxims say nearly the same thing. The player needs to hear it once, with examples of its own."""
    chosen: list[Habit] = []
    covered: set[MarkedMove] = set()
    for habit in sorted(habits, key=lambda habit: -habit.cost):
        fresh = [marked for marked in habit.marked_moves if marked not in covered]
        if len(fresh) >= LEAST_MARKED_MOVES and _cost(fresh) >= (1 - MOST_OVERLAP) * habit.cost:
            worst_of_each_game = set({marked.game: marked for marked in reversed(fresh)}.values())
            examples = [marked for marked in fresh if marked in worst_of_each_game][:MOST_EXAMPLES]
            chosen.append(replace(habit, examples=examples))
            covered.update(fresh)
    return chosen[:MOST_HABITS]
