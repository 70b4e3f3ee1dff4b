"""The sentences that `why`, `annotate` and the coach's warning share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import chess

from marla.coach.assessment import Assessment
from marla.coach.consequences import Consequence, Harm
from marla.coach.lines import Outcome
from marla.coach.position import MoveReason, wording
from marla.games.words import after, line_text
from marla.rulebook.entry import Entry
from marla.rulebook.motifs import Motif

MOST_FACTS = 2


class Passage(NamedTuple):
    text: str
    line: Literal["", "reply", "better"] = ""  # which line it spells out, if any


@dataclass
class Account:
    """What is said of a move. `refutation` and `better` are the very lines that the passages spell out."""

    passages: list[Passage] = field(default_factory=list)
    refutation: list[chess.Move] = field(default_factory=list)
    better: list[chess.Move] = field(default_factory=list)
    allowed: list[Motif] = field(default_factory=list)
    missed: list[Motif] = field(default_factory=list)
    crux: chess.SquareSet = field(default_factory=chess.SquareSet)


def joined(passages: Iterable[Passage]) -> str:
    return "".join(passage.text for passage in passages)


def quoted(entry: Entry) -> str:
    return f'"{entry.name or wording(entry).removesuffix(".")}"'


def facts_of(reason: MoveReason) -> str:
    return "; ".join(list(dict.fromkeys(fact.text for fact in reason.facts if fact.text))[:MOST_FACTS])


def cited(reason: MoveReason, *, in_full: bool = False) -> str:
    """The maxim, said about this position. With nothing to point at, `in_full` gives its sentence."""
    gloss = facts_of(reason) or (
        wording(reason.maxim).removesuffix(".") if in_full and _is_opaque(reason.maxim) else ""
    )
    return f"{quoted(reason.maxim)} ({gloss[0].lower()}{gloss[1:]})" if gloss else quoted(reason.maxim)


def _is_opaque(maxim: Entry) -> bool:
    """Whether it has a name that does not say what its sentence does."""
    name, sentence = (set(re.findall(r"[a-z]{4,}", text.lower())) for text in (maxim.name or "", wording(maxim)))
    return maxim.name is not None and not name <= sentence


def harm_done(board: chess.Board, assessment: Assessment, consequence: Consequence) -> list[Passage]:
    """What is wrong with the move, to follow its name or "It"."""
    move = assessment.played.move
    reply = Passage(line_text(after(board, [move]), consequence.refutation), "reply")
    better = Passage(line_text(board, consequence.better), "better")
    shown = [Passage(": "), reply, Passage(".")] if reply.text else [Passage(".")]
    match consequence.harm:
        case Harm.ALLOWS_MATE:
            return [Passage(f"allows mate in {-(assessment.played.mate or 0)}"), *shown]
        case Harm.ALLOWS_DRAW:
            return [Passage(_draw(after(board, assessment.played.line), is_immediate=not reply.text)), *shown]
        case Harm.MISSES_DRAW:
            rule = drawing_rule(after(board, consequence.better))
            return [Passage("misses "), better, Passage(f", which draws by {rule}.")]
        case Harm.MISSES_MATE:
            return [Passage(f"misses mate in {assessment.best.mate}: "), better, Passage(".")]
        case Harm.LOSES_MATERIAL:
            words = consequence.played.words
            verb = "gives up" if consequence.played.won and consequence.played.net == -1 else "loses"
            return [Passage(f"{verb} {words}" if words else "lets a pawn promote"), *shown]
        case Harm.BAD_TRADE:
            return [Passage(f"gives up {consequence.played.trade}"), *shown]
        case Harm.MISSES_MATERIAL:
            return [Passage("misses "), better, Passage(f", which {_gain(board, consequence.best)}.")]
    return _worse_position(reply)


def _draw(end: chess.Board, *, is_immediate: bool) -> str:
    if end.is_stalemate():
        return "gives stalemate" if is_immediate else "allows stalemate"
    if end.is_insufficient_material():
        return "leaves too few men to mate"
    return f"allows a draw by {drawing_rule(end)}"


def drawing_rule(end: chess.Board) -> str:
    if end.is_stalemate():
        return "stalemate"
    if end.is_insufficient_material():
        return "leaving too few men to mate"
    return "the fifty-move rule" if end.is_fifty_moves() else "repetition"


def _gain(board: chess.Board, outcome: Outcome) -> str:
    if not outcome.words:
        return "promotes a pawn"
    return f"takes back {outcome.words}" if _is_recapture(board, outcome.line[0]) else f"wins {outcome.words}"


def _is_recapture(board: chess.Board, move: chess.Move) -> bool:
    if not board.move_stack or board.peek().to_square != move.to_square:
        return False
    earlier = board.copy(stack=1)
    return earlier.is_capture(earlier.pop())


def _worse_position(reply: Passage) -> list[Passage]:
    return [Passage("is met by "), reply, Passage(".")] if reply.text else [Passage("leaves a worse position.")]
