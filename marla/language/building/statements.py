"""Maxims and valuations."""

from typing import Literal

from marla.language.building.attaching import OpenVerb
from marla.language.building.conditions import ConditionBuilder
from marla.language.building.strategies import player_of
from marla.language.lexicon import VERBS
from marla.language.limits import LARGEST_NUMBER
from marla.language.meaning import Grade
from marla.language.parser import Node
from marla.language.problems import Mistake
from marla.language.tree import Action, Counsel, Exists, Gauge, Named, Scope, Statement

GRADES = {
    "always": (Grade.RULE, False),
    "never": (Grade.RULE, True),
    "do_not": (Grade.HINT, True),
    "avoid": (Grade.HINT, True),
    "not": (Grade.HINT, True),
    "prefer": (Grade.SUGGESTION, False),
    "try_not": (Grade.SUGGESTION, True),
}
TRENDS = {"nearer_trend": -1, "further_trend": 1, "more_trend": 1, "fewer_trend": -1}
JUDGEMENTS = ("valuation", "circumstance", "drawish", "draw")


class StatementBuilder(ConditionBuilder):
    def statement(self, node: Node) -> Statement:
        statement = Statement()
        for part in node.children:
            self._add(statement, part)
        return statement

    def _add(self, statement: Statement, node: Node) -> None:
        match node.name:
            case "given":
                statement.clauses.append(self.closed_condition(node.children[0]))
            case "during":
                statement.clauses.append(Named(node.at, node.sense("PHASE")))
            case "provided":
                statement.provisos.append(self.closed_condition(node.children[0]))
            case "unless":
                statement.provisos.append(Scope(self.closed_condition(node.children[0]), negated=True))
            case "advice" | "keep_at_it" | "settles" if statement.verdict:
                raise Mistake("a valuation gives no advice: make this a sentence of its own", node.at)
            case "advice":
                statement.advice.append(self._counsel(node))
            case "keep_at_it":
                statement.keeps_at_it = True
            case "settles":
                statement.settles = True
            case name if name in JUDGEMENTS:
                self._judge(statement, node)
            case _:
                self._add_gauges(statement, node)

    def _counsel(self, node: Node) -> Counsel:
        belonging = node.find("belonging")
        grade, warns = GRADES.get((belonging or node).which(*GRADES), (Grade.HINT, False))
        with self.open.apart():
            action = self._belonging(belonging) if belonging else self.strategy(node.children[-1])
        return Counsel(grade, warns, action)

    def _belonging(self, node: Node) -> Action:
        action = Action(node.at, VERBS["move"], [self.closed_phrase(node.children[0])])
        self.open.words.append(OpenVerb(action, needs_destination=True))
        self.links([link for link in node.children[1:] if link.name != "not"])
        return action

    def _judge(self, statement: Statement, node: Node) -> None:
        statement.verdict = node.which("asset", "liability", "worth") or node.name
        if worth := node.find("worth"):
            statement.worth = (
                float(worth.sense("NUMBER")) if worth.find("NUMBER") else 0.5 if worth.find("half") else 1.0
            )
            if statement.worth > LARGEST_NUMBER:
                raise Mistake(f"nothing may be worth more than {LARGEST_NUMBER:,} pawns", worth.at)
        if node.name == "valuation":
            statement.valued = self.closed_phrase(node.children[0])
        else:
            statement.clauses.append(self.closed_condition(node.one("condition")))

    def _add_gauges(self, statement: Statement, node: Node) -> None:
        if statement.verdict in ("drawish", "draw"):
            raise Mistake("a drawish position has one factor, which depends on nothing", node.at)
        gauges = statement.advice[-1].gauges if statement.advice else statement.gauges
        if node.name == "depending":
            gauges += map(self._gauge, node.children)
        else:
            gauge = self._gauge(node.children[0] if node.name in ("more_trend", "fewer_trend") else node)
            direction: Literal[-1, 1] = 1 if (TRENDS[node.name] > 0) == bool(node.find("better")) else -1
            gauge.direction = direction
            gauges.append(gauge)
        if len(gauges) > 2:
            raise Mistake("a weight may depend on at most two measures", gauges[2].at)

    def _gauge(self, node: Node) -> Gauge:
        gauge = Gauge(node.at, "how_far" if node.name in TRENDS else node.name)
        if subject := node.find("pronoun", "moved_man", "that_noun"):
            gauge.subject = self.unopened(subject)
        if phrase := node.find("phrase"):
            gauge.operand = Exists(self.closed_phrase(phrase), player_of(node))
        gauge.relation = "attacks" if node.find("attacks", "attacked") else "defends"
        gauge.moment = (
            "before" if node.find("before", "starts") else "after" if node.find("afterwards", "lands") else ""
        )
        return gauge
