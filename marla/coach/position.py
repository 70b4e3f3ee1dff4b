"""The advice on one position, ordered for a person: what sets each move apart comes first."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import chess

from marla.rulebook.entry import Entry
from marla.rulebook.fallback import tactics
from marla.rulebook.judgements import RankedMove, Reason
from marla.rulebook.probes.descriptions import AdviceTraits, Wording
from marla.rulebook.probes.running import MOST_ITEMS_NAMED, Fact, NearMiss, ProbedPosition, RulebookProbes, as_seen_by

AdviceKey: TypeAlias = tuple[Entry, int]  # a maxim, and the index of one piece of its advice

HABIT = "where masters usually put this man"
STRATEGIES_WITH_FEATURES = 24
_DEPENDING = re.compile(r",?\s+depending on\b(?:(?!, and |\.$).)*", re.IGNORECASE)


def wording(entry: Entry, *, whole: bool = False) -> str:
    """The sentence without its name, and unless `whole` without the `depending on` that only says how it is weighed."""
    body = " ".join(entry.source.text[entry.source.body :].split())
    return body if whole else _DEPENDING.sub("", body)


@dataclass(frozen=True, kw_only=True)
class MoveReason(Reason):
    """A reason for or against one move, with what is needed to explain it."""

    usual: float  # what this advice gives the moves that this one is compared with, on average
    traits: AdviceTraits
    move: chess.Move
    position: "AdvisedPosition"

    @property
    def key(self) -> AdviceKey:
        return self.maxim, self.advice_index

    @property
    def edge(self) -> float:
        """How far it sets the move apart, for better or worse."""
        return self.amount - self.usual

    @cached_property
    def facts(self) -> list[Fact]:
        return self.position.probed.facts([self.move], self)

    @property
    def men(self) -> chess.Bitboard:
        """Where the men that it speaks of stand before the move."""
        return sum({fact.mask for fact in self.facts if fact.wording.is_man})


@dataclass(frozen=True)
class Strategy:
    """A piece of advice that has fired, with its moves, those that it matters most to first."""

    reasons: list[MoveReason]

    @property
    def moves(self) -> list[chess.Move]:
        return [reason.move for reason in self.reasons]


class AdvisedPosition:
    """A position with its moves ranked by the advice, and the reasons for each."""

    def __init__(self, probes: RulebookProbes, board: chess.Board) -> None:
        self.board = board.copy()
        self.ranked = probes.book.advise(board)
        self.probes = probes
        self._by_move = {ranked.move: ranked for ranked in self.ranked}
        self._fired: dict[AdviceKey, dict[chess.Move, Reason]] = {}
        self._usuals: dict[tuple[AdviceKey, chess.PieceType | None], float] = {}
        for ranked in self.ranked:
            for reason in self._advice(ranked.move):
                self._fired.setdefault((reason.maxim, reason.advice_index), {})[ranked.move] = reason

    @cached_property
    def tactics(self) -> set[chess.Move]:
        return tactics(self.probes.book, self.board)

    @cached_property
    def probed(self) -> ProbedPosition:
        return ProbedPosition(self.probes, self.board)

    def of(self, move: chess.Move) -> RankedMove:
        return self._by_move[move]

    def rank(self, move: chess.Move) -> int:
        """Moves of one weight share a rank."""
        weight = self.of(move).weight
        return 1 + sum(ranked.weight > weight + 1e-9 for ranked in self.ranked)

    def applies_to(self, key: AdviceKey, move: chess.Move) -> bool:
        return move in self._fired.get(key, ())

    def reasons(self, move: chess.Move) -> list[MoveReason]:
        """All of the move's reasons, so their amounts and its `habit` add up to its weight."""
        return _by_interest(self._move_reason(move, reason) for reason in self._advice(move))

    def habit(self, move: chess.Move) -> float:
        """What the habits give the move. They are tables, and never stand as a reason."""
        return math.fsum(reason.amount for reason in self.of(move).reasons if reason.maxim.file.is_habits)

    def moves_signed(self, key: AdviceKey) -> int:
        return len(self._fired.get(key, ()))

    @cached_property
    def strategies(self) -> list[Strategy]:
        """Those that do most to decide between the likely moves come first. Base weights are not strategies."""
        found = [self._strategy(key) for key in self._fired if not self.probes.traits(*key).is_base]
        return sorted(found, key=lambda strategy: (strategy.reasons[0].maxim.file.shipped, -self._variance(strategy)))

    def features(self) -> list[Fact]:
        """What the strategies found on the board, each thing once."""
        found: dict[str, Fact] = {}
        for strategy in self.strategies[:STRATEGIES_WITH_FEATURES]:
            first = strategy.reasons[0]
            for fact in self.probed.facts(strategy.moves, first):
                if _is_worth_listing(fact, strategy):
                    found.setdefault(fact.wording.predicate, fact)
            for text in (as_seen_by(self.board.turn, given) for given in first.traits.given):
                found.setdefault(text, Fact(text, Wording(0, is_man=False, predicate=text)))
        # Men who are something, such as pinned or loose, are what a player looks for first.
        return sorted(found.values(), key=lambda fact: (not fact.mask, fact.wording.is_noun))

    def passed_up(self, move: chess.Move) -> list[Strategy]:
        """The advice that sets a better-advised move apart, and that this move does not follow."""
        if self.rank(move) == 1:
            return []
        reasons = [
            reason for reason in self.reasons(self.ranked[0].move) if reason.edge > 0 and not reason.traits.is_base
        ]
        return [self._strategy(reason.key) for reason in reasons if not self.applies_to(reason.key, move)]

    def near_misses(self, move: chess.Move) -> list[NearMiss]:
        return [
            miss for miss in self.probed.near_misses(move) if not self.applies_to((miss.maxim, miss.advice_index), move)
        ]

    def _advice(self, move: chess.Move) -> list[Reason]:
        return [reason for reason in self.of(move).reasons if not reason.maxim.file.is_habits]

    def _strategy(self, key: AdviceKey) -> Strategy:
        reasons = (self._move_reason(move, reason) for move, reason in self._fired[key].items())
        return Strategy(sorted(reasons, key=lambda reason: -abs(reason.amount) * self._move_shares[reason.move]))

    def _variance(self, strategy: Strategy) -> float:
        """The variance of its amount over the moves, weighted by their shares."""
        amounts = [(self._move_shares[reason.move], reason.amount) for reason in strategy.reasons]
        mean = math.fsum(share * amount for share, amount in amounts)
        return math.fsum(share * amount**2 for share, amount in amounts) - mean**2

    @cached_property
    def _move_shares(self) -> dict[chess.Move, float]:
        """Mostly a move's probability, but a move that is warned off the board still counts for a little."""
        return {ranked.move: 0.9 * ranked.probability + 0.1 / len(self.ranked) for ranked in self.ranked}

    def _move_reason(self, move: chess.Move, reason: Reason) -> MoveReason:
        traits = self.probes.traits(reason.maxim, reason.advice_index)
        kind = self.board.piece_type_at(move.from_square) if traits.is_base else None
        usual = self._usual((reason.maxim, reason.advice_index), kind)
        return MoveReason(**vars(reason), usual=usual, traits=traits, move=move, position=self)

    def _usual(self, key: AdviceKey, kind: chess.PieceType | None) -> float:
        """A base weight is common to every move of one kind of man, so only those are compared."""
        if (key, kind) not in self._usuals:
            fired = self._fired[key]
            peers = [move for move in self._by_move if kind in (None, self.board.piece_type_at(move.from_square))]
            total = math.fsum(fired[move].amount for move in peers if move in fired)
            self._usuals[key, kind] = total / len(peers)
        return self._usuals[key, kind]


def _is_worth_listing(fact: Fact, strategy: Strategy) -> bool:
    if fact.wording.is_later or not fact.wording.predicate:
        return False
    if not strategy.reasons[0].maxim.file.shipped:
        return True
    is_used = fact.wording.is_man or any(fact.mask & chess.BB_SQUARES[move.to_square] for move in strategy.moves)
    return fact.wording.is_feature and fact.items <= MOST_ITEMS_NAMED and is_used


def _by_interest(reasons: Iterable[MoveReason]) -> list[MoveReason]:
    """The user's own maxims lead. A base weight says little in words, so it must stand out twice as far."""
    return sorted(
        reasons, key=lambda reason: (reason.maxim.file.shipped, -abs(reason.edge) / (2 if reason.traits.is_base else 1))
    )
