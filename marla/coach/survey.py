"""The advice on one position, ordered for a person: what sets each move apart comes first."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import chess

from marla.rulebook.contents import Entry
from marla.rulebook.judgements import RankedMove, Reason
from marla.rulebook.probes.descriptions import Nature
from marla.rulebook.probes.running import MOST_ITEMS_NAMED, Anatomy, Fact, NearMiss, Sight

Counsel: TypeAlias = tuple[Entry, int]
"""One piece of advice: a maxim, and which of its claims."""

STRATEGIES_WITH_FEATURES = 24
_DEPENDING = re.compile(r",?\s+depending on\b(?:(?!, and |\.$).)*", re.IGNORECASE)


def wording(entry: Entry, *, whole: bool = False) -> str:
    """The sentence without its name, and unless `whole` without the `depending on` that only says how it is weighed."""
    body = " ".join(entry.source.text[entry.source.body :].split())
    return body if whole else _DEPENDING.sub("", body)


@dataclass(frozen=True)
class Point:
    """A reason for or against one move."""

    reason: Reason
    usual: float
    """What this advice gives the moves that this one is compared with, on average."""
    nature: Nature
    move: chess.Move
    survey: "Survey"

    @property
    def maxim(self) -> Entry:
        return self.reason.maxim

    @property
    def counsel(self) -> Counsel:
        return self.reason.maxim, self.reason.advice_index

    @property
    def edge(self) -> float:
        """How far it sets the move apart, for better or worse."""
        return self.reason.amount - self.usual

    @cached_property
    def facts(self) -> list[Fact]:
        return self.survey.sight.facts([self.move], self.reason)

    @property
    def men(self) -> chess.Bitboard:
        """Where the men that it speaks of stand before the move."""
        return sum({fact.mask for fact in self.facts if fact.is_man})


@dataclass(frozen=True)
class Strategy:
    """A piece of advice that has fired, with its moves, those that it matters most to first."""

    points: list[Point]

    @property
    def moves(self) -> list[chess.Move]:
        return [point.move for point in self.points]


class Survey:
    def __init__(self, anatomy: Anatomy, board: chess.Board) -> None:
        self.board = board.copy()
        self.advice = anatomy.book.advise(board)
        self._anatomy = anatomy
        self._by_move = {advice.move: advice for advice in self.advice}
        self._signed: dict[Counsel, dict[chess.Move, Reason]] = {}
        self._usuals: dict[tuple[Counsel, chess.PieceType | None], float] = {}
        for advice in self.advice:
            for reason in advice.reasons:
                self._signed.setdefault((reason.maxim, reason.advice_index), {})[advice.move] = reason

    @cached_property
    def sight(self) -> Sight:
        return Sight(self._anatomy, self.board)

    def of(self, move: chess.Move) -> RankedMove:
        return self._by_move[move]

    def rank(self, move: chess.Move) -> int:
        """Moves of one weight share a rank."""
        weight = self.of(move).weight
        return 1 + sum(advice.weight > weight + 1e-9 for advice in self.advice)

    def signs(self, counsel: Counsel, move: chess.Move) -> bool:
        return move in self._signed.get(counsel, ())

    def points(self, move: chess.Move) -> list[Point]:
        """All of the move's reasons, so their amounts add up to its weight."""
        return _by_interest(self._point(move, reason) for reason in self.of(move).reasons)

    @cached_property
    def strategies(self) -> list[Strategy]:
        """Those that do most to decide between the likely moves come first. Base weights are not strategies."""
        found = [self._strategy(counsel) for counsel in self._signed if not self._anatomy.nature(*counsel).is_base]
        return sorted(found, key=lambda strategy: (strategy.points[0].maxim.file.shipped, -self._sway(strategy)))

    def features(self) -> list[Fact]:
        """What the strategies found on the board, each thing once."""
        found: dict[str, Fact] = {}
        for strategy in self.strategies[:STRATEGIES_WITH_FEATURES]:
            first = strategy.points[0]
            for fact in self.sight.facts(strategy.moves, first.reason):
                if _is_worth_listing(fact, strategy):
                    found.setdefault(fact.predicate, fact)
            for text in first.nature.given:
                found.setdefault(text, Fact(text, text))
        # Men who are something, such as pinned or loose, are what a player looks for first.
        return sorted(
            found.values(), key=lambda fact: fact.predicate.startswith(("is a ", "is an ")) + 2 * (not fact.mask)
        )

    def passed_up(self, move: chess.Move) -> list[Strategy]:
        """The advice that sets a better-advised move apart, and that this move does not follow."""
        if self.rank(move) == 1:
            return []
        points = [point for point in self.points(self.advice[0].move) if point.edge > 0 and not point.nature.is_base]
        return [self._strategy(point.counsel) for point in points if not self.signs(point.counsel, move)]

    def near_misses(self, move: chess.Move) -> list[NearMiss]:
        return [miss for miss in self.sight.near_misses(move) if not self.signs((miss.maxim, miss.advice_index), move)]

    def _strategy(self, counsel: Counsel) -> Strategy:
        points = (self._point(move, reason) for move, reason in self._signed[counsel].items())
        return Strategy(sorted(points, key=lambda point: -abs(point.reason.amount) * self._prominence[point.move]))

    def _sway(self, strategy: Strategy) -> float:
        """The variance of its amount over the moves, each counted by its prominence."""
        amounts = [(self._prominence[point.move], point.reason.amount) for point in strategy.points]
        mean = math.fsum(share * amount for share, amount in amounts)
        return math.fsum(share * amount**2 for share, amount in amounts) - mean**2

    @cached_property
    def _prominence(self) -> dict[chess.Move, float]:
        """Mostly a move's probability, but a move that is warned off the board still counts for a little."""
        return {advice.move: 0.9 * advice.probability + 0.1 / len(self.advice) for advice in self.advice}

    def _point(self, move: chess.Move, reason: Reason) -> Point:
        nature = self._anatomy.nature(reason.maxim, reason.advice_index)
        kind = self.board.piece_type_at(move.from_square) if nature.is_base else None
        return Point(reason, self._usual((reason.maxim, reason.advice_index), kind), nature, move, self)

    def _usual(self, counsel: Counsel, kind: chess.PieceType | None) -> float:
        """A base weight is common to every move of one kind of man, so only those are compared."""
        if (counsel, kind) not in self._usuals:
            signed = self._signed[counsel]
            peers = [move for move in self._by_move if kind in (None, self.board.piece_type_at(move.from_square))]
            self._usuals[counsel, kind] = math.fsum(signed[move].amount for move in peers if move in signed) / len(
                peers
            )
        return self._usuals[counsel, kind]


def _is_worth_listing(fact: Fact, strategy: Strategy) -> bool:
    if fact.is_later or not fact.predicate:
        return False
    if not strategy.points[0].maxim.file.shipped:
        return True
    is_used = fact.is_man or any(fact.mask & chess.BB_SQUARES[move.to_square] for move in strategy.moves)
    return fact.is_feature and fact.items <= MOST_ITEMS_NAMED and is_used


def _by_interest(points: Iterable[Point]) -> list[Point]:
    """The user's own maxims lead. A base weight says little in words, so it must stand out twice as far."""
    return sorted(
        points, key=lambda point: (point.maxim.file.shipped, -abs(point.edge) / (2 if point.nature.is_base else 1))
    )
