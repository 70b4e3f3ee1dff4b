"""Maxims and valuations, instance by instance."""

import itertools
from collections import Counter, defaultdict
from dataclasses import replace

import chess

from marla.language import meaning as m
from tests.reference.logic import domain_items, measured, passes, selected
from tests.reference.scene import Scene


def instances(scene, crux, condition):
    assignments = itertools.product(*(domain_items(scene, variable.domain) for variable in crux))
    bindings = (dict(zip(crux, items, strict=True)) for items in assignments)
    return [bound for bound in bindings if passes(scene, condition, bound)]


def case_of(scene, cases, bound):
    case = 0
    for part in cases:
        case = case * part.count + max(0, min(measured(scene, part.measure, bound), part.count - 1))
    return case


def first_item(production, bound):
    return (production.crux[0].domain == m.MEN, bound[production.crux[0]]) if production.crux else None


class Turn:
    """Fires the productions in one position."""

    def __init__(self, scene, productions, lines):
        self.productions = productions
        self.signed = defaultdict(dict)
        self.offers = []
        self.used_up = {}
        for grade in m.Grade:
            size = -1
            while size < (size := sum(map(len, self.signed.values()))):
                for number, production in enumerate(productions):
                    if any(advice.grade == grade for advice in production.advice):
                        heard = replace(scene, advised=self.said(number, False), warned=self.said(number, True))
                        kept = [bound for owner, bound in lines if owner == number]
                        for bound in instances(heard, production.crux, production.condition) + kept:
                            self.fire(scene, number, grade, bound)

    def said(self, listener, warns):
        return frozenset(
            move
            for (number, index), moves in self.signed.items()
            if number != listener and self.productions[number].advice[index].warns == warns
            for move in moves
        )

    def fire(self, scene, number, grade, bound):
        production = self.productions[number]
        item = first_item(production, bound)
        # A maxim's grade is that of its highest piece of advice.
        own_grade = min(advice.grade for advice in production.advice)
        if self.used_up.get(item, own_grade) < own_grade:
            return
        for index, advice in enumerate(production.advice):
            for move in selected(scene, advice.strategy, bound) if advice.grade == grade else ():
                case = case_of(scene, advice.cases, bound | {advice.strategy.variable: move})
                self.signed[number, index][move] = max(case, self.signed[number, index].get(move, 0))
                if production.settles and item is not None:
                    self.used_up.setdefault(item, grade)
                if production.keeps_at_it and not advice.warns:
                    self.offers.append((number, bound, move))


def carried(scene, lines, move):
    for number, bound in lines:
        moved = {name: scene.follow(item, move) if name.domain == m.MEN else item for name, item in bound.items()}
        if None not in moved.values():
            yield number, moved


def advised(productions, board):
    """{(production's number, advice's number): {move: case}}, for the advice that signs a move."""
    lines = []
    if any(production.keeps_at_it for production in productions):
        scene = replace(Scene.of(board.root()), you=board.turn)
        for move in board.move_stack:
            if scene.board.turn == board.turn:
                offers = Turn(scene, productions, lines).offers
                lines = [(number, bound) for number, bound, offered in offers if offered == move]
                lines = [line for index, line in enumerate(lines) if line not in lines[:index]]
            lines = list(carried(scene, lines, move))
            scene = scene.after(move)
    return dict(Turn(Scene.of(board), productions, lines).signed)


def tallies(valuation, board):
    """{case: how many items White has in it, less Black's}."""
    counts = Counter()
    for color in chess.COLORS:
        scene = replace(Scene.of(board), you=color)
        cases = {}
        for bound in instances(scene, valuation.crux, valuation.condition):
            items = valuation.items
            for item in selected(scene, items, bound) if items else [None]:
                case = case_of(scene, valuation.cases, bound | ({items.variable: item} if items else {}))
                cases[item] = max(case, cases.get(item, 0))
        for case in cases.values():
            counts[case] += 1 if color else -1
    return {case: count for case, count in counts.items() if count}
