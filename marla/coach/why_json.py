"""Explanations as JSON, with nothing left out."""

from typing import Any

import chess

from marla.coach.coach import Explanation
from marla.coach.survey import Point, Strategy, Survey
from marla.player.choice import Variation
from marla.rulebook.contents import Entry
from marla.rulebook.probes.running import Fact


def as_json(explanation: Explanation, *, of_a_move: bool) -> dict[str, Any]:
    survey, assessment = explanation.survey, explanation.assessment
    evaluation = explanation.book.evaluate(explanation.board)
    report = {
        "fen": explanation.board.fen(),
        "features": list(map(_fact, survey.features())),
        "strategies": list(map(_strategy, survey.strategies)),
        "moves": [_move(survey, advice.move) for advice in survey.advice],
        "evaluation": {
            "centipawns": evaluation.centipawns,
            "terms": [{"valuation": term.valuation.title, "centipawns": term.centipawns} for term in evaluation.terms],
        },
        "search": _line(explanation, assessment.best) | {"overrules": survey.rank(assessment.best.move) > 1},
    }
    if of_a_move:
        misses = [
            _maxim(miss.maxim) | {"amount": miss.amount, "clause": miss.clause, "failure": miss.failure}
            for miss in survey.near_misses(explanation.move)
        ]
        verdict = {"loss": assessment.loss, "mark": assessment.mark, "nearly_fired": misses}
        report["move"] = _move(survey, explanation.move) | _line(explanation, assessment.played) | verdict
    return report


def _maxim(maxim: Entry) -> dict[str, Any]:
    return {"maxim": maxim.title, "sentence": maxim.sentence}


def _squares(mask: chess.IntoSquareSet) -> list[str]:
    return [chess.square_name(square) for square in chess.SquareSet(mask)]


def _fact(fact: Fact) -> dict[str, Any]:
    return {"text": fact.text, "squares": _squares(fact.mask)}


def _strategy(strategy: Strategy) -> dict[str, Any]:
    amounts = {point.move.uci(): point.reason.amount for point in strategy.points}
    return _maxim(strategy.points[0].maxim) | {"warns": strategy.points[0].reason.warns, "moves": amounts}


def _move(survey: Survey, move: chess.Move) -> dict[str, Any]:
    advice = survey.of(move)
    return {
        "move": move.uci(),
        "san": survey.board.san(move),
        "rank": survey.rank(move),
        "weight": advice.weight,
        "probability": advice.probability,
        "reasons": list(map(_reason, survey.points(move))),
    }


def _reason(point: Point) -> dict[str, Any]:
    return _maxim(point.maxim) | {
        "amount": point.reason.amount,
        "edge": point.edge,
        "squares": _squares(point.reason.squares),
        "facts": [fact.text for fact in point.facts if fact.text],
    }


def _line(explanation: Explanation, variation: Variation) -> dict[str, Any]:
    score = {"centipawns": variation.centipawns} if variation.mate is None else {"mate": variation.mate}
    changes = [
        {"valuation": change.valuation.title, "centipawns": change.centipawns}
        for change in explanation.changes_along(variation.line)
    ]
    return {"move": variation.move.uci(), "line": [move.uci() for move in variation.line], **score, "changes": changes}
