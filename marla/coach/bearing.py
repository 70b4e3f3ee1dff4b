"""Which of a position's many reasons bear on a mistake. Most do not, and a note that cited them would mislead."""

from dataclasses import dataclass

import chess

from marla.coach.assessment import Assessment
from marla.coach.consequences import Consequence, Harm
from marla.coach.survey import Point, Survey
from marla.kernel.record import Record
from marla.rulebook.probes.running import Fact

LEAST_EDGE = 0.005
LEAST_POSITIONAL_EDGE = 0.2
DECISIVE_EDGE = 0.5
RARE = 0.85
"""Advice whose edge is this share of its amount is given to few of the moves."""


@dataclass(frozen=True)
class Bearing:
    broken: list[Point]
    """Warnings against the move, weightiest first."""
    passed_up: list[Point]
    """Advice that the best move follows, and the move does not."""


def bearing_on(survey: Survey, assessment: Assessment, consequence: Consequence) -> Bearing:
    played, best = assessment.played.move, assessment.best.move
    warnings = [point for point in _apart(survey, played, best) if point.reason.warns]
    advice = [point for point in _apart(survey, best, played) if not point.reason.warns]
    board = survey.board
    match consequence.harm:
        case Harm.ALLOWS_MATE:
            return Bearing(
                *([point for point in points if point.nature.is_about_mate] for points in (warnings, advice))
            )
        case Harm.MISSES_MATE:
            return Bearing([], [point for point in advice if point.nature.is_about_mate])
        case Harm.LOSES_MATERIAL:
            lost = _losses(board, consequence)
            is_prompt = _takes_at_once(board, played, consequence.refutation)
            # The best move may leave the same man to be taken, in a trade. The warning bears on this one all the same.
            named = [
                point for point in survey.points(played) if point.reason.warns and _is_telling(point) and point.men
            ]
            candidates = named + [point for point in warnings if not point.men]
            broken = [point for point in candidates if _foresees(point, lost, is_prompt)]
            return Bearing(broken, [point for point in advice if point.nature.is_about_material and point.men & lost])
        case Harm.MISSES_MATERIAL:
            won = consequence.best.fallen & board.occupied_co[not board.turn]
            return Bearing([], [point for point in advice if _gains(point, won)])
    broken, passed_up = ([point for point in points if _explains(point, consequence)] for points in (warnings, advice))
    if not passed_up and survey.rank(best) < survey.rank(played) and not board.is_capture(best):
        passed_up = list(filter(_is_decisive, advice))
    return Bearing(broken, passed_up)


def idea_of(survey: Survey, move: chess.Move, quarry: chess.Bitboard) -> Point | None:
    """The advice by which a move goes after one of these men, other than by taking it."""
    points = [point for point in survey.points(move) if _is_telling(point) and not point.reason.warns]
    aimed = [point for point in points if point.men & quarry & ~chess.BB_SQUARES[move.to_square]]
    # That a move attacks the one man that it then takes needs no maxim to say it.
    aimed = [point for point in aimed if any(_is_a_device(fact) for fact in point.facts)]
    return max(aimed, key=lambda point: (chess.popcount(point.men), point.edge), default=None)


def _is_a_device(fact: Fact) -> bool:
    """A fork, a pin, a discovery or a blow at a weakness, and not a plain attack or threat."""
    if fact.items > 1 or fact.is_later:
        return fact.is_man and fact.items > 1
    return fact.is_man and (fact.is_feature or not fact.text.startswith("it attacks"))


def _is_decisive(advice: Point) -> bool:
    """Weighty, given to few moves, and more than an entry in a table of squares."""
    is_table = any(
        axis.measure.endswith("square") for axis in advice.maxim.note.advice[advice.reason.advice_index].axes
    )
    is_weighty = advice.edge >= max(DECISIVE_EDGE, RARE * advice.reason.amount)
    return is_weighty and bool(advice.facts or not is_table) and not any(fact.is_later for fact in advice.facts)


def _apart(survey: Survey, move: chess.Move, other: chess.Move) -> list[Point]:
    return [point for point in survey.points(move) if _is_telling(point) and not survey.signs(point.counsel, other)]


def _is_telling(point: Point) -> bool:
    return not (point.nature.is_base or point.nature.is_about_the_last_move) and abs(point.edge) >= LEAST_EDGE


def _losses(board: chess.Board, consequence: Consequence) -> chess.Bitboard:
    """The men that are lost, and not merely traded."""
    kinds = set(consequence.played.lost)
    kinds |= {chess.KNIGHT, chess.BISHOP} if kinds & {chess.KNIGHT, chess.BISHOP} else set()
    return consequence.played.fallen & sum(board.pieces_mask(kind, board.turn) for kind in kinds)


def _takes_at_once(board: chess.Board, move: chess.Move, refutation: list[chess.Move]) -> bool:
    board = board.copy(stack=False)
    board.push(move)
    return bool(refutation) and board.is_capture(refutation[0])


def _foresees(warning: Point, lost: chess.Bitboard, is_prompt: bool) -> bool:
    if not warning.nature.is_about_material:
        return False
    return bool(warning.men & lost) if warning.men else is_prompt


def _gains(advice: Point, won: chess.Bitboard) -> bool:
    board = advice.survey.board
    if advice.men & board.occupied_co[not board.turn]:
        is_device = advice.men != chess.BB_SQUARES[advice.move.to_square] and any(map(_is_a_device, advice.facts))
        is_a_gain = advice.nature.is_about_material and board.is_capture(advice.move)
        return bool(advice.men & won) and (is_a_gain or is_device)
    return advice.nature.is_about_material and not advice.men and Record(board).exchange(advice.move) > 0


def _explains(point: Point, consequence: Consequence) -> bool:
    """With no material at stake, a maxim must speak of what the valuations say got worse."""
    if point.nature.is_about_material or point.nature.is_about_mate or abs(point.edge) < LEAST_POSITIONAL_EDGE:
        return False
    terms = {term for change in consequence.changes for term in change.valuation.note.terms}
    return not terms.isdisjoint(point.maxim.note.terms)
