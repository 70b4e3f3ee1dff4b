"""Explanations as JSON, with nothing left out."""

from typing import Any

import chess

from marla.coach.coach import Explanation
from marla.coach.position import HABIT, AdvisedPosition, MoveReason, Strategy
from marla.coach.summary import summary_of
from marla.player.choice import Variation
from marla.rulebook.entry import Entry
from marla.rulebook.probes.running import Fact


def as_json(explanation: Explanation, *, of_a_move: bool) -> dict[str, Any]:
    position, assessment = explanation.position, explanation.assessment
    evaluation = explanation.book.evaluate(explanation.board)
    report = {
        "summary": summary_of(explanation, of_a_move=of_a_move),
        "fen": explanation.board.fen(),
        "features": list(map(_fact, position.features())),
        "strategies": list(map(_strategy, position.strategies)),
        "moves": [_move(position, ranked.move) for ranked in position.ranked],
        "evaluation": {
            "centipawns": evaluation.centipawns,
            "terms": [{"valuation": term.valuation.title, "centipawns": term.centipawns} for term in evaluation.terms],
        },
        "search": _line(explanation, assessment.best) | {"overrules": position.rank(assessment.best.move) > 1},
    }
    if of_a_move:
        misses = [
            _maxim(miss.maxim) | {"amount": miss.amount, "clause": miss.clause, "failure": miss.failure}
            for miss in position.near_misses(explanation.move)
        ]
        verdict = {"loss": assessment.loss, "mark": assessment.mark, "nearly_fired": misses}
        report["move"] = _move(position, explanation.move) | _line(explanation, assessment.played) | verdict
    return report


def ending_as_json(board: chess.Board) -> dict[str, Any]:
    ending = "checkmate" if board.is_check() else "stalemate"
    return {"summary": f"It is {ending}.", "fen": board.fen(), "moves": [], "ending": ending}


def _maxim(maxim: Entry) -> dict[str, Any]:
    return {"maxim": maxim.title, "sentence": maxim.sentence}


def _squares(mask: chess.IntoSquareSet) -> list[str]:
    return [chess.square_name(square) for square in chess.SquareSet(mask)]


def _fact(fact: Fact) -> dict[str, Any]:
    return {"text": fact.text, "squares": _squares(fact.mask)}


def _strategy(strategy: Strategy) -> dict[str, Any]:
    amounts = {reason.move.uci(): reason.amount for reason in strategy.reasons}
    return _maxim(strategy.reasons[0].maxim) | {"warns": strategy.reasons[0].warns, "moves": amounts}


def _move(position: AdvisedPosition, move: chess.Move) -> dict[str, Any]:
    ranked = position.of(move)
    return {
        "move": move.uci(),
        "san": position.board.san(move),
        "rank": position.rank(move),
        "weight": ranked.weight,
        "probability": ranked.probability,
        "reasons": [*map(_reason, position.reasons(move)), *_habit(position, move)],
    }


def _habit(position: AdvisedPosition, move: chess.Move) -> list[dict[str, Any]]:
    """One entry for all the habits, so that the amounts still add up to the weight."""
    amount = position.habit(move)
    entry = {"maxim": HABIT, "sentence": HABIT, "amount": amount, "edge": 0.0, "squares": [], "facts": []}
    return [entry] if amount else []


def _reason(reason: MoveReason) -> dict[str, Any]:
    return _maxim(reason.maxim) | {
        "amount": reason.amount,
        "edge": reason.edge,
        "squares": _squares(reason.squares),
        "facts": [fact.text for fact in reason.facts if fact.text],
    }


def _line(explanation: Explanation, variation: Variation) -> dict[str, Any]:
    score = {"centipawns": variation.centipawns} if variation.mate is None else {"mate": variation.mate}
    changes = [
        {"valuation": change.valuation.title, "centipawns": change.centipawns}
        for change in explanation.changes_along(variation.line)
    ]
    return {"move": variation.move.uci(), "line": [move.uci() for move in variation.line], **score, "changes": changes}
