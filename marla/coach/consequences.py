"""What is wrong with a move, as the search's two lines show it."""

from dataclasses import dataclass
from enum import Enum, auto

import chess

from marla.coach.assessment import Assessment
from marla.coach.lines import Change, Outcome, changes, outcome_of, settled
from marla.coach.words import after
from marla.rulebook.book import Rulebook

SHORT_LINE = 4
LONGEST_LINE = 9
"""Plies. Material that changes hands later than this is an effect of the mistake, and not what is wrong with it."""
LEAST_CHANGE = 12
"""In centipawns."""


class Harm(Enum):
    ALLOWS_MATE = auto()
    MISSES_MATE = auto()
    LOSES_MATERIAL = auto()
    MISSES_MATERIAL = auto()
    ALLOWS_DRAW = auto()
    POSITION = auto()


@dataclass(frozen=True)
class Consequence:
    harm: Harm
    played: Outcome
    best: Outcome
    refutation: list[chess.Move]
    """What follows the move."""
    better: list[chess.Move]
    changes: list[Change]
    """The valuations by which it is worse than the best move, worst first, when the harm is to the position."""


def consequence_of(book: Rulebook, board: chess.Board, assessment: Assessment) -> Consequence:
    lines = assessment.played.line, assessment.best.line
    played, best = (outcome_of(board, line[:LONGEST_LINE]) for line in lines)
    harm = _harm(board, assessment, played, best)
    refutation, better = (_shown(board, line) for line in lines)
    match harm:
        case Harm.ALLOWS_MATE | Harm.ALLOWS_DRAW:
            refutation = lines[0]
        case Harm.MISSES_MATE:
            refutation, better = [], lines[1]
        case Harm.LOSES_MATERIAL:
            refutation = played.line
        case Harm.MISSES_MATERIAL:
            refutation, better = [], best.line
    worse = _lasting_changes(book, board, *lines) if harm is Harm.POSITION else []
    return Consequence(harm, played, best, refutation[1:], better, worse)


def _harm(board: chess.Board, assessment: Assessment, played: Outcome, best: Outcome) -> Harm:
    if assessment.allows_mate:
        return Harm.ALLOWS_MATE
    end = after(board, assessment.played.line)
    is_drawn = end.is_stalemate() or end.is_insufficient_material() or end.is_repetition(2)
    if is_drawn and not assessment.played.centipawns and (played.net >= 0 or end.is_stalemate()):
        return Harm.ALLOWS_DRAW
    if assessment.misses_mate:
        return Harm.MISSES_MATE
    if best.net <= played.net or not _stands(board, assessment):
        return Harm.POSITION
    return Harm.LOSES_MATERIAL if -played.net >= best.net else Harm.MISSES_MATERIAL


def _stands(board: chess.Board, assessment: Assessment) -> bool:
    """Whether the difference in material is still there at the end of both lines."""
    return outcome_of(board, assessment.best.line).net > outcome_of(board, assessment.played.line).net


def _shown(board: chess.Board, line: list[chess.Move]) -> list[chess.Move]:
    """The first few moves, not broken off in the middle of an exchange."""
    length = SHORT_LINE
    while length < min(len(line), LONGEST_LINE) and after(board.copy(stack=False), line[:length]).is_capture(
        line[length]
    ):
        length += 1
    return line[:length]


def _lasting_changes(
    book: Rulebook, board: chess.Board, played: list[chess.Move], best: list[chess.Move]
) -> list[Change]:
    """A valuation counts as far as it is worse both after the moves shown and at the end of the search's lines."""

    def difference(worse: list[chess.Move], better: list[chess.Move]) -> list[Change]:
        return changes(book, after(board, settled(board, better)), after(board, settled(board, worse)), board.turn)

    soon = {change.valuation: change.centipawns for change in difference(_shown(board, played), _shown(board, best))}
    lasting = [
        Change(change.valuation, max(change.centipawns, soon.get(change.valuation, 0)))
        for change in difference(played, best)
    ]
    worse = [change for change in lasting if change.centipawns <= -LEAST_CHANGE and not change.is_material]
    return sorted(worse, key=lambda change: change.centipawns)
