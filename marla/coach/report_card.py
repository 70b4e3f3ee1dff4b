"""The maxims that a player breaks more often than masters do, and what that has cost."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

import chess

from marla.coach.analysis import LEAST_NODES, Analyst, AssessedGame, Sides
from marla.coach.assessment import MARK_NAMES, Assessment
from marla.coach.bearing import bearing_on
from marla.coach.consequences import consequence_of
from marla.coach.phrasing import harm_done, joined, shows_better_line
from marla.coach.scanning import count_habits
from marla.coach.survey import Counsel, Survey
from marla.errors import InputError
from marla.games.pgn import Game
from marla.games.pgn.writing import record_of_game
from marla.games.words import game_title, move_text, side_name
from marla.kernel.productions import Adviser
from marla.rulebook.contents import Entry
from marla.rulebook.illustration import master_games
from marla.rulebook.probes.running import Anatomy
from marla.text import counted, excerpt, listed

MASTER_GAMES = 30
MASTER_NODES = LEAST_NODES
"""A short search takes some of the masters' sacrifices for mistakes, which errs in the player's favor."""
ENOUGH_GAMES = 20
LEAST_STANDARD_ERRORS = 1.28  # one chance in ten, one way
LEAST_LAPSES = 3
MOST_HABITS = 6
MOST_EXAMPLES = 3
MOST_OVERLAP = 0.6
"""A habit is left out when this share of its cost is already down to habits above it."""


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
class Lapse:
    """A marked move."""

    game: int
    """Its place among the games that were read, from 1."""
    title: str
    ply: int
    """The plies played before it."""
    fen: str
    loss: float
    text: str


@dataclass(frozen=True)
class Habit:
    maxim: Entry
    own: Rate
    masters: Rate
    lapses: list[Lapse]
    """Those on which the maxim bears, dearest first."""
    examples: list[Lapse]

    @property
    def cost(self) -> float:
        """In points: a won game is one."""
        return _cost(self.lapses)

    @property
    def evidence(self) -> str:
        rates = f"{_percent(self.own.share)} of {self.own.chances:,} chances; masters {_percent(self.masters.share)}"
        return f"Broken at a cost in {rates}. It cost {self.cost:.1f} points in {counted(len(self.lapses), 'move')}."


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


def marks_text(marks: Counter[str]) -> str:
    counts = (counted(marks[mark], name).replace("cys", "cies") for mark, name in MARK_NAMES.items())
    return listed(counts)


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

    def __init__(self, anatomy: Anatomy) -> None:
        self.games = 0
        self.marks: Counter[str] = Counter()
        self.lapses: dict[Counsel, list[Lapse]] = defaultdict(list)
        """For each piece of advice, the marked moves that it bears on."""
        self._anatomy = anatomy
        self._adviser = Adviser(anatomy.book.advice_program)
        counsels = [(maxim, claim) for maxim in anatomy.book.maxims for claim in range(len(maxim.note.advice))]
        self._places = {counsel: place for place, counsel in enumerate(counsels)}
        self._chances, self._breaks = (array("i", [0] * len(counsels)) for _ in range(2))

    def add(self, number: int, game: AssessedGame, colors: Sides) -> None:
        title = game_title(game.game.tags)
        found = [
            _lapse(self._anatomy, number, title, ply, board, assessment)
            for ply, board, assessment in game.turns()
            if board.turn in colors and assessment.mark
        ]
        record = record_of_game(game.game)
        count_habits(self._adviser, record, chess.WHITE in colors, chess.BLACK in colors, self._chances, self._breaks)
        for lapse, counsels in found:
            for counsel in counsels:
                self.lapses[counsel].append(lapse)
        self.marks.update(assessment.mark for color in colors for assessment in game.moves_of(color))
        self.games += bool(colors)

    def rate(self, counsel: Counsel) -> Rate:
        # A warning against every move is no chance to keep it, though a note may cite it.
        place = self._places[counsel]
        return Rate(self._chances[place], min(self._breaks[place], len(self.lapses.get(counsel, ()))))


class Examiner:
    """Masters break maxims all the time, knowing when. So only the breaks that cost something are counted."""

    def __init__(self, anatomy: Anatomy, player: str, jobs: int) -> None:
        self._anatomy, self._player, self._jobs = anatomy, player, jobs
        self._own = _Tally(anatomy)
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
        for counsel in self._suspects():
            if masters is None:
                return None
            if own.rate(counsel).standard_errors_above(masters.rate(counsel)) >= LEAST_STANDARD_ERRORS:
                lapses = sorted(own.lapses[counsel], key=lambda lapse: -lapse.loss)
                habits.append(Habit(counsel[0], own.rate(counsel), masters.rate(counsel), lapses, []))
        return ReportCard(self._player, own.games, own.marks.total(), own.marks, _distinct(habits))

    def _suspects(self) -> list[Counsel]:
        return [counsel for counsel, lapses in self._own.lapses.items() if len(lapses) >= LEAST_LAPSES]

    def _tally_of_masters(self) -> _Tally:
        tally = _Tally(self._anatomy)
        games = ((game, chess.COLORS) for game in islice(master_games(), MASTER_GAMES))
        with closing(Analyst(self._anatomy.book, MASTER_NODES).assessed(games, self._jobs)) as assessed:
            for number, game in enumerate(assessed, 1):
                tally.add(number, game, chess.COLORS)
        return tally


def _words(name: str) -> frozenset[str]:
    return frozenset(name.casefold().replace(",", " ").replace(".", " ").split())


def _percent(share: float) -> str:
    return f"{share:.2%}" if share < 0.01 else f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def _cost(lapses: Iterable[Lapse]) -> float:
    return math.fsum(lapse.loss for lapse in lapses)


def _lapse(
    anatomy: Anatomy, game: int, title: str, ply: int, board: chess.Board, assessment: Assessment
) -> tuple[Lapse, list[Counsel]]:
    consequence = consequence_of(anatomy.book, board, assessment)
    bearing = bearing_on(Survey(anatomy, board), assessment, consequence)
    played = move_text(board, assessment.played.move) + assessment.mark
    text = f"{played} {joined(harm_done(board, assessment, consequence))}"
    if not shows_better_line(consequence):
        text += f" Better is {move_text(board, assessment.best.move)}."
    counsels = [point.counsel for point in bearing.broken + bearing.passed_up]
    return Lapse(game, title, ply, board.fen(), assessment.loss, text), counsels


def _distinct(habits: list[Habit]) -> list[Habit]:
    """Many maxims say nearly the same thing. The player needs to hear it once, with examples of its own."""
    chosen: list[Habit] = []
    covered: set[Lapse] = set()
    for habit in sorted(habits, key=lambda habit: -habit.cost):
        fresh = [lapse for lapse in habit.lapses if lapse not in covered]
        if len(fresh) >= LEAST_LAPSES and _cost(fresh) >= (1 - MOST_OVERLAP) * habit.cost:
            dearest_of_each_game = set({lapse.game: lapse for lapse in reversed(fresh)}.values())
            examples = [lapse for lapse in fresh if lapse in dearest_of_each_game][:MOST_EXAMPLES]
            chosen.append(Habit(habit.maxim, habit.own, habit.masters, habit.lapses, examples))
            covered.update(fresh)
    return chosen[:MOST_HABITS]
