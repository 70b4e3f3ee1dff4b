"""The sentences that `why`, `annotate` and the coach's warning share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import chess

from marla.coach.position import MoveReason, wording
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


def drawing_rule(end: chess.Board) -> str:
    if end.is_stalemate():
        return "stalemate"
    if end.is_insufficient_material():
        return "leaving too few men to mate"
    return "the fifty-move rule" if end.is_fifty_moves() else "repetition"
