"""Picks the reasons that are relevant to a mistake. Most are not, and a note that cited them would mislead."""

from dataclasses import dataclass

import chess

from marla.coach.assessment import Assessment
from marla.coach.consequences import Consequence, Harm
from marla.coach.position import AdvisedPosition, MoveReason
from marla.games.words import after
from marla.kernel.record import Record
from marla.rulebook.entry import Entry
from marla.rulebook.probes.running import Fact, RulebookProbes

LEAST_EDGE = 0.005
LEAST_POSITIONAL_EDGE = 0.2
DECISIVE_EDGE = 0.5
MOST_MOVES_SHARING = 0.12
RARE = 0.85  # advice whose edge is this share of its amount is given to few of the moves


@dataclass(frozen=True)
class RelevantReasons:
    broken: list[MoveReason]  # warnings against the move, weightiest first
    passed_up: list[MoveReason]  # advice that the best move follows, and the move does not


def relevant_reasons(position: AdvisedPosition, assessment: Assessment, consequence: Consequence) -> RelevantReasons:
    played, best = assessment.played.move, assessment.best.move
    warnings = [reason for reason in _not_shared(position, played, best) if reason.warns]
    advice = [reason for reason in _not_shared(position, best, played) if not reason.warns]
    board = position.board
    match consequence.harm:
        case Harm.ALLOWS_MATE:
            return RelevantReasons(_about_mate(warnings), _about_mate(advice))
        case Harm.MISSES_MATE:
            return RelevantReasons([], _about_mate(advice))
        case Harm.LOSES_MATERIAL:
            lost = _losses(board, consequence)
            is_prompt = any(map(after(board, [played]).is_capture, consequence.refutation[:1]))
            # The best move may leave the same man to be taken, in a trade. The warning is still relevant.
            named = [reason for reason in _notable(position, played) if reason.warns and reason.men]
            candidates = named + [reason for reason in warnings if not reason.men]
            broken = [reason for reason in candidates if _foresees(reason, lost, is_prompt)]
            saving = [reason for reason in advice if reason.traits.is_about_material and reason.men & lost]
            return RelevantReasons(broken, saving)
        case Harm.MISSES_MATERIAL:
            won = consequence.best.captured & board.occupied_co[not board.turn]
            return RelevantReasons([], [reason for reason in advice if _gains(reason, won)])
    broken = [reason for reason in warnings if _explains(reason, consequence)]
    passed_up = [reason for reason in advice if _explains(reason, consequence)]
    if not passed_up and position.rank(best) < position.rank(played) and not board.is_capture(best):
        passed_up = list(filter(_is_decisive, advice))
    return RelevantReasons(broken, passed_up)


def idea_of(position: AdvisedPosition, move: chess.Move, other: chess.Move | None = None) -> MoveReason | None:
    """The advice that a coach would give for the move, and that the other move does not follow."""
    idea = _most_telling(position, move, other, warns=False)
    # With no other move to set it against, only weighty advice is worth a note.
    return idea if idea and (other or idea.edge >= DECISIVE_EDGE or not idea.maxim.file.shipped) else None


def own_tactic(probes: RulebookProbes, board: chess.Board, move: chess.Move, targets: chess.Bitboard) -> Entry | None:
    """The user's own maxim by which a tactic goes after one of these men, other than by taking it."""
    if all(maxim.file.shipped for maxim in probes.book.maxims):
        return None
    position = AdvisedPosition(probes, board)
    own = [reason for reason in _notable(position, move) if not (reason.warns or reason.maxim.file.shipped)]
    aimed = (reason for reason in own if reason.men & targets and any(map(_says_more_than_attack, reason.facts)))
    return next((reason.maxim for reason in aimed if reason.maxim.name and move in position.tactics), None)


def warning_against(position: AdvisedPosition, move: chess.Move, better: chess.Move) -> MoveReason | None:
    return _most_telling(position, move, better, warns=True)


def _most_telling(
    position: AdvisedPosition, move: chess.Move, other: chess.Move | None, *, warns: bool
) -> MoveReason | None:
    reasons = _not_shared(position, move, other) if other else _notable(position, move)
    return next((reason for reason in reasons if reason.warns == warns and _is_telling(reason)), None)


def _is_telling(reason: MoveReason) -> bool:
    """Whether it names an idea that few of the moves have. What is won or lost, the lines show better."""
    maxim, traits = reason.maxim, reason.traits
    if maxim.name is None or traits.is_about_material or traits.is_about_mate:
        return False
    if not maxim.file.shipped:
        return True
    is_graded = any(axis.direction for axis in maxim.note.advice[reason.advice_index].axes)
    moves = [ranked.move for ranked in reason.position.ranked]
    share = sum(reason.position.applies_to(reason.key, move) for move in moves) / len(moves)
    edge = -reason.edge if reason.warns else reason.edge
    return (
        not is_graded
        and share <= MOST_MOVES_SHARING
        and edge >= (DECISIVE_EDGE if reason.warns else LEAST_POSITIONAL_EDGE)
    )


def _says_more_than_attack(fact: Fact) -> bool:
    """That a move attacks the one man that it then takes needs no maxim to say it."""
    if fact.items > 1 or fact.wording.is_later:
        return fact.wording.is_man and fact.items > 1
    return fact.wording.is_man and (fact.wording.is_feature or not fact.wording.is_attack)


def _is_decisive(advice: MoveReason) -> bool:
    """Whether it is weighty, given to few moves, and more than an entry in a table of squares."""
    is_table = any(axis.measure.endswith("square") for axis in advice.maxim.note.advice[advice.advice_index].axes)
    is_weighty = advice.edge >= max(DECISIVE_EDGE, RARE * advice.amount)
    return is_weighty and bool(advice.facts or not is_table) and not any(fact.wording.is_later for fact in advice.facts)


def _not_shared(position: AdvisedPosition, move: chess.Move, other: chess.Move) -> list[MoveReason]:
    return [reason for reason in _notable(position, move) if not position.applies_to(reason.key, other)]


def _notable(position: AdvisedPosition, move: chess.Move) -> list[MoveReason]:
    reasons = (reason for reason in position.reasons(move) if abs(reason.edge) >= LEAST_EDGE)
    reasons = (reason for reason in reasons if not reason.maxim.file.is_habits)
    return [reason for reason in reasons if not (reason.traits.is_base or reason.traits.is_about_the_last_move)]


def _losses(board: chess.Board, consequence: Consequence) -> chess.Bitboard:
    """The men that are lost, and not merely traded."""
    kinds = set(consequence.played.lost)
    kinds |= {chess.KNIGHT, chess.BISHOP} if kinds & {chess.KNIGHT, chess.BISHOP} else set()
    return consequence.played.captured & sum(board.pieces_mask(kind, board.turn) for kind in kinds)


def _about_mate(reasons: list[MoveReason]) -> list[MoveReason]:
    return [reason for reason in reasons if reason.traits.is_about_mate]


def _foresees(warning: MoveReason, lost: chess.Bitboard, is_prompt: bool) -> bool:
    if not warning.traits.is_about_material:
        return False
    return bool(warning.men & lost) if warning.men else is_prompt


def _gains(advice: MoveReason, won: chess.Bitboard) -> bool:
    board = advice.position.board
    if advice.men & board.occupied_co[not board.turn]:
        is_tactic = advice.move in advice.position.tactics and any(map(_says_more_than_attack, advice.facts))
        is_indirect = advice.men != chess.BB_SQUARES[advice.move.to_square] and is_tactic
        is_a_gain = advice.traits.is_about_material and board.is_capture(advice.move)
        return bool(advice.men & won) and (is_a_gain or is_indirect)
    return advice.traits.is_about_material and not advice.men and Record(board).exchange(advice.move) > 0


def _explains(reason: MoveReason, consequence: Consequence) -> bool:
    """With no material at stake, a maxim must speak of what the valuations say got worse."""
    if reason.traits.is_about_material or reason.traits.is_about_mate or abs(reason.edge) < LEAST_POSITIONAL_EDGE:
        return False
    terms = {term for change in consequence.changes for term in change.valuation.note.terms}
    return not terms.isdisjoint(reason.maxim.note.terms)
