"""What a rulebook says of a position."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import chess

from marla.rulebook.contents import Entry


@dataclass(frozen=True)
class Reason:
    """One piece of a maxim's advice, which the move carries out."""

    maxim: Entry
    amount: float  # negative for a warning
    squares: chess.SquareSet  # the crux, of all the instances together
    claim: int = field(default=0, repr=False)  # which of `maxim.note.claims` it is
    case: int = field(default=0, repr=False)
    # For each instance, a bitboard for each of `maxim.note.crux_words`.
    cruxes: tuple[tuple[int, ...], ...] = field(default=(), repr=False)

    @property
    def warns(self) -> bool:
        return self.maxim.note.claims[self.claim].sign < 0


@dataclass(frozen=True)
class Advice:
    move: chess.Move
    weight: float
    probability: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Term:
    """One valuation's share of an evaluation. That of a drawish sentence is what it takes off the sum."""

    valuation: Entry
    centipawns: float


@dataclass(frozen=True)
class Evaluation:
    centipawns: int
    terms: tuple[Term, ...]


def ranked(reasons: Iterable[tuple[chess.Move, list[Reason]]]) -> list[Advice]:
    """The moves, best first, each with its weightiest reason first."""
    weighed = [(math.fsum(reason.amount for reason in found), move, found) for move, found in reasons]
    weighed.sort(key=lambda row: (-row[0], row[1].uci()))
    odds = [math.exp(weight - weighed[0][0]) for weight, _, _ in weighed]
    total = math.fsum(odds)
    return [
        Advice(move, weight, share / total, tuple(sorted(found, key=lambda reason: -abs(reason.amount))))
        for (weight, move, found), share in zip(weighed, odds, strict=True)
    ]
