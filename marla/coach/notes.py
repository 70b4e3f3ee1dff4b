"""A coach's notes on a game whose moves have been assessed."""

from dataclasses import dataclass, field

import chess

from marla.coach.analysis import AssessedGame
from marla.coach.assessment import MARK_NAMES, Assessment, winning_chances
from marla.coach.consequences import Consequence, Harm, consequence_of
from marla.coach.lines import outcome_of
from marla.coach.phrasing import Passage, cited, facts_of, harm_done, joined
from marla.coach.position import AdvisedPosition, MoveReason
from marla.coach.relevance import idea_of, relevant_reasons
from marla.games.words import after, line_text, move_text
from marla.player.scores import score_for_white
from marla.rulebook.entry import Entry
from marla.rulebook.motifs import Motif
from marla.rulebook.probes.running import RulebookProbes

PRAISE_EDGE = 0.35
PLIES_BETWEEN_PRAISE = 12
FIRST_PLY_PRAISED = 10
BETTER_PLIES = 3
DECIDED = 0.1  # a game is decided once either side's chances are below this
MOST_CIRCLED = 4


@dataclass(frozen=True)
class Note:
    """A note on one move. It holds no MoveReason, since that would keep alive all the advice on its position."""

    mark: str
    passages: list[Passage]
    broken: list[Entry] = field(default_factory=list)
    kept: list[Entry] = field(default_factory=list)  # by the better move, or with no mark by the move itself
    crux: list[chess.Square] = field(default_factory=list)  # the squares that those maxims speak of
    better: list[chess.Move] = field(default_factory=list)
    refutation: list[chess.Move] = field(default_factory=list)
    allowed: list[Motif] = field(default_factory=list)  # in the refutation
    missed: list[Motif] = field(default_factory=list)  # in the better line

    @property
    def motifs(self) -> list[str]:
        return list(dict.fromkeys(motif.name for motif in self.allowed + self.missed))

    @property
    def text(self) -> str:
        return joined(self.passages)


def notes_on(probes: RulebookProbes, game: AssessedGame) -> dict[int, Note]:
    """The game's notes, keyed by the plies played once the move is made."""
    writer = _Writer(probes)
    notes = {ply + 1: writer.note(ply, board, assessment) for ply, board, assessment in game.turns()}
    return {ply: note for ply, note in notes.items() if note}


def reason_for(probes: RulebookProbes, board: chess.Board, assessment: Assessment, *, hinting: bool = False) -> str:
    """What a note would say of the move, without its mark and scores. `hinting` keeps the better move back."""
    consequence = consequence_of(probes.book, board, assessment)
    name = board.san(assessment.played.move)
    if hinting and consequence.is_missed_chance:
        return f"{name} misses a chance."
    return "" if assessment.is_best else f"{name} {joined(harm_done(board, assessment, consequence))}"


class _Writer:
    """Remembers what it has said of one game, so as not to say it again."""

    def __init__(self, probes: RulebookProbes) -> None:
        self._probes = probes
        self._cited: set[Entry] = set()
        self._said: set[tuple[Entry, str]] = set()
        self._faults: dict[int, Consequence] = {}
        self._praised = dict.fromkeys(chess.COLORS, FIRST_PLY_PRAISED - PLIES_BETWEEN_PRAISE)

    def note(self, ply: int, board: chess.Board, assessment: Assessment) -> Note | None:
        return self._criticism(ply, board, assessment) if assessment.mark else self._praise(ply, board, assessment)

    def _criticism(self, ply: int, board: chess.Board, assessment: Assessment) -> Note:
        consequence = self._faults[ply] = consequence_of(self._probes.book, board, assessment)
        scores = " to ".join(score_for_white(line, board.turn) for line in (assessment.best, assessment.played))
        passages = [Passage(f"{MARK_NAMES[assessment.mark].title()} ({scores}). ")]
        lines = consequence.better, consequence.refutation, consequence.allowed, consequence.missed
        if again := self._said_before(board, consequence, self._faults.get(ply - 2)):
            return Note(assessment.mark, passages + again, [], [], [], *lines)
        relevant = relevant_reasons(AdvisedPosition(self._probes, board), assessment, consequence)
        broken, kept = relevant.broken[:1], relevant.passed_up[:1]
        passages += [Passage("It "), *harm_done(board, assessment, consequence)]
        if (idea := self._idea(board, assessment, consequence)) and self._is_news(idea):
            passages.append(Passage(f" The idea is {self._cite(idea)}."))
        passages += [Passage(f" It breaks {self._cite(reason)}.") for reason in broken]
        if not consequence.is_missed_chance:
            passages += [Passage(" Better is "), _better(board, consequence), Passage(".")]
        for reason in kept:
            if self._is_news(reason) and not any(reason.men == other.men for other in broken):
                passages.append(Passage(f" {board.san(reason.move)} keeps {self._cite(reason)}."))
        crux = _crux(broken + kept, assessment.played.move)
        return Note(assessment.mark, passages, [one.maxim for one in broken], [one.maxim for one in kept], crux, *lines)

    def _said_before(self, board: chess.Board, now: Consequence, earlier: Consequence | None) -> list[Passage]:
        """When both players overlook something, it stays on the board for several moves."""
        if earlier is None or earlier.harm != now.harm:
            return []
        if now.harm in (Harm.LOSES_MATERIAL, Harm.ALLOWS_MATE):
            if not now.refutation or earlier.refutation[:1] != now.refutation[:1]:
                return []
            reply = Passage(move_text(after(board, now.played.line[:1]), now.refutation[0]), "reply")
            return [Passage("It still allows "), reply, Passage(". Better is "), _better(board, now), Passage(".")]
        if earlier.better[0] != now.better[0]:
            return []
        return [Passage(move_text(board, now.better[0]), "better"), Passage(" was still there.")]

    def _idea(self, board: chess.Board, assessment: Assessment, consequence: Consequence) -> MoveReason | None:
        """How the refutation wins its material, when it does not simply take it."""
        later = after(board, [assessment.played.move])
        if consequence.harm is not Harm.LOSES_MATERIAL or not consequence.refutation:
            return None
        reply = consequence.refutation[0]
        if later.is_capture(reply):
            return None
        targets = outcome_of(later, consequence.refutation).captured & later.occupied_co[board.turn]
        return idea_of(AdvisedPosition(self._probes, later), reply, targets)

    def _praise(self, ply: int, board: chess.Board, assessment: Assessment) -> Note | None:
        """For the best move, when it was not forced and shows an idea that the game has not shown yet."""
        move = assessment.played.move
        if not assessment.is_best or ply < self._praised[board.turn] + PLIES_BETWEEN_PRAISE or ply - 1 in self._faults:
            return None
        if _is_prompted(board, move) or not DECIDED < winning_chances(assessment.best) < 1 - DECIDED:
            return None
        reasons = [
            reason for reason in AdvisedPosition(self._probes, board).reasons(move) if self._is_instructive(reason)
        ]
        if not reasons:
            return None
        self._praised[board.turn] = ply
        praise = Passage(f"Good. It keeps {self._cite(reasons[0])}.")
        return Note("", [praise], kept=[reasons[0].maxim], crux=_crux(reasons[:1], move))

    def _is_instructive(self, reason: MoveReason) -> bool:
        traits = reason.traits
        if traits.is_base or traits.is_about_material or traits.is_about_the_last_move:
            return False
        if reason.edge < PRAISE_EDGE or reason.warns or reason.maxim in self._cited:
            return False
        # A square that the move only looks at is seldom its point.
        landing = chess.BB_SQUARES[reason.move.to_square]
        features = (fact for fact in reason.facts if fact.wording.is_feature)
        is_shown = any(fact.wording.is_man or fact.mask & landing for fact in features)
        return is_shown or not reason.maxim.file.shipped

    def _is_news(self, reason: MoveReason) -> bool:
        return (reason.maxim, facts_of(reason)) not in self._said

    def _cite(self, reason: MoveReason) -> str:
        self._said.add((reason.maxim, facts_of(reason)))
        is_first = reason.maxim not in self._cited
        self._cited.add(reason.maxim)
        return cited(reason, in_full=is_first)


def _crux(reasons: list[MoveReason], move: chess.Move) -> list[chess.Square]:
    masks = [fact.mask for reason in reasons for fact in reason.facts if fact.text]
    squares = {square for mask in masks if chess.popcount(mask) <= MOST_CIRCLED for square in chess.SquareSet(mask)}
    return sorted(squares - {move.from_square})


def _is_prompted(board: chess.Board, move: chess.Move) -> bool:
    """Nobody needs praise for a capture, or for moving what is attacked."""
    return board.is_check() or board.is_capture(move) or board.is_attacked_by(not board.turn, move.from_square)


def _better(board: chess.Board, consequence: Consequence) -> Passage:
    """When the note has not shown what is wrong, the better line has to."""
    plies = BETTER_PLIES if consequence.harm is Harm.POSITION else 1
    return Passage(line_text(board, consequence.better[:plies]), "better")
