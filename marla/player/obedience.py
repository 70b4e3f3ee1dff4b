"""Following the user's own maxims. A search of its own finds what a rule costs, since a weak level cannot tell."""

import math
from collections import defaultdict
from dataclasses import dataclass

import chess

from marla.kernel.record import Record
from marla.kernel.search.searcher import MAX_DEPTH, HashTable, Searcher, moves_to_mate
from marla.player.choice import BrokenRule, Variation
from marla.player.timekeeper import Timekeeper
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry
from marla.rulebook.judgements import Reason
from marla.rulebook.quick import RULE

LEAST_NODES, MOST_NODES = 10_000, 200_000
"""No iteration starts after so many nodes: the move's own limit, brought within these."""
MOST_CANDIDATES = 4
"""Of the moves that a rule singles out, so many are costed."""
HASH_MEGABYTES = 2

OwnAdvice = dict[chess.Move, list[Reason]]


def own_advice(rulebook: Rulebook, board: chess.Board) -> OwnAdvice:
    """What the maxims that are not shipped say of each legal move."""
    return {
        ranked.move: [reason for reason in ranked.reasons if not reason.maxim.file.shipped]
        for ranked in rulebook.advise(board)
    }


def own_weights(advice: OwnAdvice) -> dict[chess.Move, float]:
    return {move: math.fsum(reason.amount for reason in reasons) for move, reasons in advice.items()}


@dataclass(frozen=True)
class Ruling:
    moves: list[chess.Move]
    """Those that the player may choose among."""
    broken: tuple[BrokenRule, ...] = ()


@dataclass(frozen=True)
class _Rules:
    """The rules that speak of one move."""

    advising: frozenset[Entry]
    warning: frozenset[Entry]

    @classmethod
    def among(cls, reasons: list[Reason]) -> "_Rules":
        rules = [reason for reason in reasons if reason.maxim.note.advice[reason.advice_index].grade == RULE]
        return cls(*(frozenset(rule.maxim for rule in rules if rule.warns == warns) for warns in (False, True)))

    @property
    def obedience(self) -> tuple[int, int]:
        """Where rules conflict, `never` prevails."""
        return -len(self.warning), len(self.advising)

    def broken_by(self, other: "_Rules") -> frozenset[Entry]:
        return (self.advising - other.advising) | (other.warning - self.warning)


class RuleKeeper:
    def __init__(self, rulebook: Rulebook) -> None:
        self._maxims = rulebook.maxims
        self._table = HashTable(HASH_MEGABYTES)
        self._searcher = Searcher(self._table, rulebook.valuation_program, None, {})

    def ruling(
        self, board: chess.Board, advice: OwnAdvice, obey: int, timekeeper: Timekeeper, nodes: int | None
    ) -> Ruling:
        """The most obedient of the moves in `advice` that cost no more than `obey` centipawns."""
        rules = {move: _Rules.among(reasons) for move, reasons in advice.items()}
        by_obedience: defaultdict[tuple[int, int], list[chess.Move]] = defaultdict(list)
        for move in sorted(rules, key=lambda move: rules[move].obedience, reverse=True):
            by_obedience[rules[move].obedience].append(move)
        if len(by_obedience) == 1:
            return Ruling(list(advice))
        groups = list(by_obedience.values())
        lines = [MOST_CANDIDATES if any(obedience) else 1 for obedience in by_obedience]
        found = self._search(board, groups, lines, timekeeper, nodes)
        if not found:
            return Ruling(list(advice))
        best = max((variations[0] for variations in found), key=lambda variation: variation.centipawns)
        affordable = [[each.move for each in group if best.centipawns - each.centipawns <= obey] for group in found]
        chosen = next(number for number, moves in enumerate(affordable) if moves)
        # Among moves of which no rule speaks, a weak level stays free to go wrong.
        moves = affordable[chosen] if lines[chosen] > 1 else groups[chosen]
        broken: dict[Entry, BrokenRule] = {}
        for keeping, *_ in found[:chosen]:
            for maxim in frozenset.intersection(*(rules[keeping.move].broken_by(rules[move]) for move in moves)):
                if maxim not in broken or keeping.centipawns > broken[maxim].keeping.centipawns:
                    broken[maxim] = BrokenRule(maxim, keeping, best)
        return Ruling(moves, tuple(broken[maxim] for maxim in sorted(broken, key=self._maxims.index)))

    def _search(
        self,
        board: chess.Board,
        groups: list[list[chess.Move]],
        lines: list[int],
        timekeeper: Timekeeper,
        nodes: int | None,
    ) -> list[list[Variation]]:
        """Each group's best lines, all to one depth. There are none if the search is stopped at once."""
        searcher = self._searcher
        self._table.clear()
        searcher.forget()
        searcher.set_position(Record(board), timekeeper.control, 0, None)
        budget = min(max(nodes or MOST_NODES, LEAST_NODES), MOST_NODES)
        found: list[list[Variation]] = []
        for depth in range(1, MAX_DEPTH + 1):
            deeper = []
            for number, (moves, count) in enumerate(zip(groups, lines, strict=True)):
                leaders = [variation.move for variation in found[number]] if found else []
                searcher.set_root_moves(dict.fromkeys([*leaders, *moves], 0))
                searcher.deepen(depth, count)
                if timekeeper.control.stopped:
                    return found
                variations = searcher.variations(count)
                deeper.append([Variation(line, score, moves_to_mate(score), depth) for line, score, _ in variations])
            found = deeper
            if searcher.nodes >= budget or not timekeeper.allows_costing():
                break
        return found
