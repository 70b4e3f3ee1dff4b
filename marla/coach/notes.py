"""A coach's notes on a game whose moves have been assessed."""

from dataclasses import dataclass, field

import chess

from marla.coach.analysis import AssessedGame
from marla.coach.assessment import MARK_NAMES, Assessment, winning_chances
from marla.coach.bearing import bearing_on, idea_of
from marla.coach.consequences import Consequence, Harm, consequence_of
from marla.coach.lines import outcome_of
from marla.coach.phrasing import Passage, cited, facts_of, harm_done, joined, shows_better_line
from marla.coach.survey import Point, Survey
from marla.games.words import after, line_text, move_text
from marla.player.scores import score_for_white
from marla.rulebook.contents import Entry
from marla.rulebook.probes.running import Anatomy

PRAISE_EDGE = 0.35
PLIES_BETWEEN_PRAISE = 12
FIRST_PLY_PRAISED = 10
BETTER_PLIES = 3
DECIDED = 0.1
"""A game is decided once either side's chances are below this."""
MOST_CIRCLED = 4


@dataclass(frozen=True)
class Note:
    """It holds no Point, since each keeps alive all the advice on its position."""

    mark: str
    passages: list[Passage]
    broken: list[Entry] = field(default_factory=list)
    kept: list[Entry] = field(default_factory=list)
    """By the better move, or in a note with no mark by the move itself."""
    crux: list[chess.Square] = field(default_factory=list)
    """The squares that those maxims speak of."""
    better: list[chess.Move] = field(default_factory=list)
    refutation: list[chess.Move] = field(default_factory=list)

    @property
    def text(self) -> str:
        return joined(self.passages)


@dataclass(frozen=True)
class _Fault:
    ply: int
    better: chess.Move
    consequence: Consequence


def notes_on(anatomy: Anatomy, game: AssessedGame) -> dict[int, Note]:
    """By the plies played once the move is made."""
    writer = _Writer(anatomy)
    notes = {ply + 1: writer.note(ply, board, assessment) for ply, board, assessment in game.turns()}
    return {ply: note for ply, note in notes.items() if note}


class _Writer:
    """Remembers what it has said of one game, so as not to say it again."""

    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy = anatomy
        self._cited: set[Entry] = set()
        self._said: set[tuple[Entry, str]] = set()
        self._faults: dict[int, _Fault] = {}
        self._praised = dict.fromkeys(chess.COLORS, FIRST_PLY_PRAISED - PLIES_BETWEEN_PRAISE)

    def note(self, ply: int, board: chess.Board, assessment: Assessment) -> Note | None:
        return self._criticism(ply, board, assessment) if assessment.mark else self._praise(ply, board, assessment)

    def _criticism(self, ply: int, board: chess.Board, assessment: Assessment) -> Note:
        consequence = consequence_of(self._anatomy.book, board, assessment)
        fault = self._faults[ply] = _Fault(ply, assessment.best.move, consequence)
        scores = " to ".join(score_for_white(line, board.turn) for line in (assessment.best, assessment.played))
        passages = [Passage(f"{MARK_NAMES[assessment.mark].title()} ({scores}). ")]
        lines = consequence.better, consequence.refutation
        if again := self._said_before(board, fault):
            return Note(assessment.mark, passages + again, [], [], [], *lines)
        bearing = bearing_on(Survey(self._anatomy, board), assessment, consequence)
        broken, kept = bearing.broken[:1], bearing.passed_up[:1]
        passages += [Passage("It "), *harm_done(board, assessment, consequence)]
        if (idea := self._idea(board, assessment, consequence)) and self._is_news(idea):
            passages.append(Passage(f" The idea is {self._cite(idea)}."))
        passages += [Passage(f" It breaks {self._cite(point)}.") for point in broken]
        if not shows_better_line(consequence):
            passages += [Passage(" Better is "), _better(board, consequence), Passage(".")]
        for point in kept:
            if self._is_news(point) and not any(point.men == other.men for other in broken):
                passages.append(Passage(f" {board.san(point.move)} keeps {self._cite(point)}."))
        crux = _crux(broken + kept, assessment.played.move)
        return Note(assessment.mark, passages, _maxims(broken), _maxims(kept), crux, *lines)

    def _said_before(self, board: chess.Board, fault: _Fault) -> list[Passage]:
        """When both players overlook something, it stays on the board for several moves."""
        now, earlier = fault.consequence, self._faults.get(fault.ply - 2)
        if earlier is None or earlier.consequence.harm != now.harm:
            return []
        if now.harm in (Harm.LOSES_MATERIAL, Harm.ALLOWS_MATE):
            if not now.refutation or earlier.consequence.refutation[:1] != now.refutation[:1]:
                return []
            reply = Passage(move_text(after(board, now.played.line[:1]), now.refutation[0]), "reply")
            return [Passage("It still allows "), reply, Passage(". Better is "), _better(board, now), Passage(".")]
        if earlier.better != fault.better:
            return []
        return [Passage(move_text(board, fault.better), "better"), Passage(" was still there.")]

    def _idea(self, board: chess.Board, assessment: Assessment, consequence: Consequence) -> Point | None:
        """How the refutation wins its material, when it does not simply take it."""
        later = after(board, [assessment.played.move])
        if consequence.harm is not Harm.LOSES_MATERIAL or not consequence.refutation:
            return None
        reply = consequence.refutation[0]
        if later.is_capture(reply):
            return None
        quarry = outcome_of(later, consequence.refutation).fallen & later.occupied_co[board.turn]
        return idea_of(Survey(self._anatomy, later), reply, quarry)

    def _praise(self, ply: int, board: chess.Board, assessment: Assessment) -> Note | None:
        """For the best move, when it was not forced and shows an idea that the game has not shown yet."""
        move = assessment.played.move
        if not assessment.is_best or ply < self._praised[board.turn] + PLIES_BETWEEN_PRAISE or ply - 1 in self._faults:
            return None
        if _is_prompted(board, move) or not DECIDED < winning_chances(assessment.best) < 1 - DECIDED:
            return None
        points = [point for point in Survey(self._anatomy, board).points(move) if self._is_instructive(point)]
        if not points:
            return None
        self._praised[board.turn] = ply
        praise = Passage(f"Good. It keeps {self._cite(points[0])}.")
        return Note("", [praise], kept=_maxims(points[:1]), crux=_crux(points[:1], move))

    def _is_instructive(self, point: Point) -> bool:
        nature = point.nature
        if nature.is_base or nature.is_about_material or nature.is_about_the_last_move:
            return False
        if point.edge < PRAISE_EDGE or point.reason.warns or point.maxim in self._cited:
            return False
        # A square that the move only looks at is seldom its point.
        landing = chess.BB_SQUARES[point.move.to_square]
        is_shown = any(fact.is_feature and (fact.is_man or fact.mask & landing) for fact in point.facts)
        return is_shown or not point.maxim.file.shipped

    def _is_news(self, point: Point) -> bool:
        return (point.maxim, facts_of(point)) not in self._said

    def _cite(self, point: Point) -> str:
        self._said.add((point.maxim, facts_of(point)))
        is_first = point.maxim not in self._cited
        self._cited.add(point.maxim)
        return cited(point, in_full=is_first)


def _maxims(points: list[Point]) -> list[Entry]:
    return [point.maxim for point in points]


def _crux(points: list[Point], move: chess.Move) -> list[chess.Square]:
    masks = [fact.mask for point in points for fact in point.facts if fact.text]
    squares = {square for mask in masks if chess.popcount(mask) <= MOST_CIRCLED for square in chess.SquareSet(mask)}
    return sorted(squares - {move.from_square})


def _is_prompted(board: chess.Board, move: chess.Move) -> bool:
    """Nobody needs praise for a capture, or for moving what is attacked."""
    return board.is_check() or board.is_capture(move) or board.is_attacked_by(not board.turn, move.from_square)


def _better(board: chess.Board, consequence: Consequence) -> Passage:
    """When the note has not shown what is wrong, the better line has to."""
    plies = BETTER_PLIES if consequence.harm is Harm.POSITION else 1
    return Passage(line_text(board, consequence.better[:plies]), "better")
