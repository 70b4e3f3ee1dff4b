"""Maxims to rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from marla.compiler.context import Context, TooCostly
from marla.compiler.forms import Cost, Form, Unsettled, bit, conjunction, conjuncts
from marla.compiler.graph import Node
from marla.compiler.items import mover
from marla.compiler.logic import Logic
from marla.compiler.rewriting import learned_from
from marla.compiler.schedule import Schedule
from marla.compiler.slots import slot_count
from marla.compiler.vectors import cases_of_all_moves
from marla.kernel.tables import Tables
from marla.language import meaning as m


@dataclass
class _Advice:
    """One piece of a maxim's advice, rewritten."""

    number: int
    crux: list[m.Variable]
    strategy: m.Select
    cases: list[m.Cases]


def compile_advice(productions: Sequence[m.Production], *, traced: bool = False, plain: bool = False) -> Tables:
    """Tables for the maxims. Traced ones visit every instance, so that each signature has its whole crux."""
    compiler = _AdviceCompiler(Logic(plain), traced)
    for index, production in enumerate(productions):
        try:
            compiler.add(index, production)
        except TooCostly as error:
            error.index = index
            raise
    return compiler.finish()


def compile_motifs(motifs: Sequence[m.Motif], *, plain: bool = False) -> Tables:
    """Each step is a production, whose lines of play are the combinations that await it."""
    compiler = _AdviceCompiler(Logic(plain), traced=True)
    for index, motif in enumerate(motifs):
        try:
            for step in chain.from_iterable(motif.combinations):
                compiler.add_step(step)
        except TooCostly as error:
            error.index = index
            raise
    return compiler.finish()


class _AdviceCompiler:
    def __init__(self, logic: Logic, traced: bool) -> None:
        self.logic = logic
        self.graph = logic.graph
        self.traced = traced
        self.tables = Tables()
        self.stages: list[list[Node]] = [[] for _ in range(2 * len(m.Grade))]

    def add(self, index: int, production: m.Production) -> None:
        rewriter, crux = self.logic.rewriter, list(production.crux)
        known = learned_from(production.condition, {})
        grade = min(advice.grade for advice in production.advice)
        unsettled = [Unsettled(crux[0], grade)] if crux and grade > m.Grade.RULE else []
        condition = conjunction([*conjuncts(rewriter.test(production.condition, {})), *unsettled])
        self.tables.productions.append([production.keeps_at_it, production.settles])
        for said in production.advice:
            cases = [replace(part, measure=rewriter.measure(part.measure, known)) for part in said.cases]
            advice = _Advice(len(self.tables.advice), crux, rewriter.select(said.strategy, known), cases)
            self.tables.advice.append([index, said.grade, said.warns, slot_count(said.cases)])
            context = replace(self.logic.start(), speaker=(index, said.grade))
            listens = self.logic.shapes.of(condition).listens or self.logic.shapes.of(advice.strategy).listens
            stage = self.stages[2 * said.grade + listens]
            stage += self._instances(advice, self._visited(production, advice), condition, context, ())
            if production.keeps_at_it:
                stage += self._lines_of_play(index, advice, conjunction([*unsettled]), context)

    def add_step(self, step: m.MotifStep) -> None:
        number, strategy = len(self.tables.advice), self.logic.rewriter.select(step.strategy, {})
        self.tables.productions.append([False, False])
        self.tables.advice.append([number, m.Grade.RULE, False, 1])
        line, inside = self._each_line(number, step.given, self.logic.start())
        advice = _Advice(number, [*step.given, *step.found], strategy, [])
        condition = self.logic.exists([strategy.variable], strategy.test)
        effects = self._instances(advice, list(step.found), condition, inside, (line,))
        self.stages[0] += [self.graph.loop(line, effect) for effect in effects]

    def finish(self) -> Tables:
        schedule = Schedule(self.tables)
        for stage in self.stages:
            schedule.add_stage(stage)
        return schedule.finish()

    def _visited(self, production: m.Production, advice: _Advice) -> list[m.Variable]:
        """The crux variables whose items must be taken one at a time. The others need only exist."""
        if self.traced or self.logic.plain or production.keeps_at_it:
            return advice.crux
        needed = bit(advice.crux[0]) if production.settles and advice.crux else 0
        for part in advice.cases:
            needed |= self.logic.shapes.of(part.measure).free
        return [variable for variable in advice.crux if needed & bit(variable)]

    def _instances(
        self, advice: _Advice, visited: list[m.Variable], condition: Form, context: Context, loops: tuple[Node, ...]
    ) -> list[Node]:
        logic = self.logic
        unbound = [variable for variable in advice.crux if variable.number not in context.bound]
        if not visited:
            return self._advise(advice, unbound, m.TRUE if loops and not unbound else condition, context, loops)
        first = visited[0]
        items = logic.next_items([first, *(other for other in unbound if other != first)], condition, context)
        if self.graph.is_empty(items):
            return []
        item, inside = logic.each(first, items, context, -1)
        effects = self._instances(advice, visited[1:], condition, inside.guarded(items), (*loops, item))
        return [self.graph.loop(item, effect) for effect in effects]

    def _lines_of_play(self, production: int, advice: _Advice, condition: Form, context: Context) -> list[Node]:
        line, inside = self._each_line(production, advice.crux, context)
        return [self.graph.loop(line, effect) for effect in self._advise(advice, [], condition, inside, (line,))]

    def _each_line(self, production: int, crux: Sequence[m.Variable], context: Context) -> tuple[Node, Context]:
        """Opens a loop over the production's lines of play. Gives its item and the context inside."""
        graph = self.graph
        lines = graph.row("LINES", production, version=production)
        line = graph.item(0, lines)
        inside = context.looping(1, 0).guarded(lines)
        for position, variable in enumerate(crux):
            inside = inside.binding(variable, graph.row("LINE_ITEM", line, position, version=production))
            inside[variable].single = True
        return line, inside

    def _advise(
        self, advice: _Advice, unbound: list[m.Variable], condition: Form, context: Context, loops: tuple[Node, ...]
    ) -> list[Node]:
        logic, graph, move = self.logic, self.graph, advice.strategy.variable
        test = logic.exists(unbound, conjunction([*conjuncts(condition), *conjuncts(advice.strategy.test)]))
        parts = advice.strategy.test, *(part.measure for part in advice.cases)
        looks_ahead = any(logic.shapes.of(part).cost >= Cost.LOOK_AHEAD for part in parts)
        among = graph.moves(
            "CONSIDERED_MOVES" if looks_ahead else "ALL_MOVES", frame=context.frame, color=mover(move, context)
        )
        moves = logic.passing(move, test, among, context)
        if graph.is_empty(moves):
            return []
        effects = [graph.row("ADVISE", moves, advice.number, self._crux(advice, context), after=loops)]
        if advice.cases and (cases := cases_of_all_moves(logic, move, advice.cases, context)):
            effects.append(graph.row("USE_CASES", cases, advice.number, after=loops))
        elif any(logic.shapes.uses(part.measure, move) for part in advice.cases):
            item, inside = logic.each(move, moves, replace(context, guards=()), -1)
            choice = graph.row("CHOOSE_CASE", item, advice.number, logic.case(advice.cases, inside), after=loops)
            effects.append(graph.loop(item, choice))
        elif advice.cases:
            effects.append(
                graph.row("CHOOSE_CASE", moves, advice.number, logic.case(advice.cases, context), after=loops)
            )
        return effects

    def _crux(self, advice: _Advice, context: Context) -> Node:
        operands: list[Node | int] = []
        for variable in advice.crux:
            if variable.number not in context.bound:
                break
            operands += [context[variable], self.logic.squares_of(variable, context), variable.domain == m.MEN]
        return self.graph.row("CRUX", *operands)
