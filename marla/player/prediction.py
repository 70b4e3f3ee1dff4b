"""What would a master play? A softmax over each move's advice and what a short search thinks of it."""

from __future__ import annotations

import dataclasses
import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import chess

from marla.kernel.record import Record
from marla.kernel.search.searcher import Searcher
from marla.kernel.search.table import HashTable
from marla.player.library import Shortlist
from marla.player.limits import Limits
from marla.player.settings import MOST_MOVES
from marla.player.thought import Thought
from marla.player.timekeeper import Timekeeper

if TYPE_CHECKING:
    from marla.rulebook.book import Rulebook
    from marla.rulebook.judgements import Advice, Reason

USUAL_NODES = 50_000
HASH_MEGABYTES = 2
SURVEY_DEPTH = 2
CONTENDERS = 4
"""After every move has had a survey, only so many of the best keep an exact score."""
SLIP_CENTIPAWNS = 50


class Evidence(NamedTuple):
    """About one move. A shortfall is how far its score is below the best, on a logarithmic scale."""

    advice: float
    is_best: float
    is_contender: float
    shortfall: float
    survey_shortfall: float


MIX = Evidence(advice=0.6, is_best=0.4, is_contender=0.5, shortfall=-2.0, survey_shortfall=-0.4)


@dataclasses.dataclass(frozen=True)
class Prediction:
    move: chess.Move
    weight: float
    probability: float
    evidence: Evidence
    """Its sum of products with `MIX` is the weight."""
    _advice: Callable[[], dict[chess.Move, Advice]] = dataclasses.field(repr=False, compare=False)

    @property
    def reasons(self) -> Sequence[Reason]:
        """The maxims behind `evidence.advice`."""
        return self._advice()[self.move].reasons


class Predictor:
    """Searches on one thread and from an empty memory, so that its answers repeat."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._table = HashTable(HASH_MEGABYTES)
        self._searcher = Searcher(self._table, rulebook.valuation_program, rulebook.advice_program, {})

    def predict(self, board: chess.Board, nodes: int | None) -> list[Prediction]:
        evidence = self._gather(Record(board), Limits(nodes=USUAL_NODES if nodes is None else nodes))
        weights = {move: sum(map(operator.mul, MIX, found)) for move, found in evidence.items()}
        best = max(weights.values(), default=0.0)
        total = sum(math.exp(weight - best) for weight in weights.values())
        board = board.copy()
        advice = functools.cache(lambda: {advice.move: advice for advice in self._rulebook.advise(board)})
        return [
            Prediction(move, weights[move], math.exp(weights[move] - best) / total, evidence[move], advice)
            for move in sorted(weights, key=weights.__getitem__, reverse=True)
        ]

    def _gather(self, record: Record, limits: Limits) -> dict[chess.Move, Evidence]:
        self._table.clear()
        self._searcher.forget()
        advice, survey = self._search(record, Limits(depth=SURVEY_DEPTH, nodes=limits.nodes), MOST_MOVES)
        _, contenders = self._search(record, limits, CONTENDERS)
        best = next(iter(contenders), None)
        return {
            move: Evidence(
                weight, move == best, move in contenders, _shortfall(contenders, move), _shortfall(survey, move)
            )
            for move, weight in advice.items()
        }

    def _search(
        self, record: Record, limits: Limits, lines: int
    ) -> tuple[dict[chess.Move, float], dict[chess.Move, int]]:
        """Every move's weight, and the best moves' scores."""
        timekeeper = Timekeeper(limits)
        timekeeper.control.stop_after(limits.nodes or USUAL_NODES)
        weights = self._searcher.set_position(record, timekeeper.control, 0, None)
        if not weights:
            return {}, {}
        self._searcher.set_root_moves(dict.fromkeys(weights, 0))
        thought = Thought([self._searcher], timekeeper, lines, Shortlist(list(weights)))
        thought.run(limits.depth, None)
        return weights, {variation.move: variation.centipawns for variation in thought.choice().variations}


def _shortfall(scores: dict[chess.Move, int], move: chess.Move) -> float:
    """A move with no score is no better than the worst that has one."""
    centipawns = max(scores.values()) - scores.get(move, min(scores.values()))
    return math.log1p(centipawns / SLIP_CENTIPAWNS)
