"""The cases of a `depending on` for all the moves at once, in rows that the whole rulebook shares."""

from marla.compiler.context import Context
from marla.compiler.forms import Touches, bit, conjunction, conjuncts
from marla.compiler.graph import Node
from marla.compiler.items import mover
from marla.compiler.logic import Logic
from marla.kernel.operations import ASPECTS, TRAITS
from marla.language import meaning as m


def cases_of_all_moves(logic: Logic, move: m.Variable, cases: list[m.Cases], context: Context) -> Node | None:
    """None if a measure needs a loop, or differs from one instance to the next."""
    if logic.plain or any(logic.shapes.of(part.measure).free & ~bit(move) for part in cases):
        return None
    vectors = _Vectors(logic, move, Context(context.frame, context.you, {}))
    combined = vectors.row("SAME_FOR_ALL", logic.graph.false)
    for part in cases:
        measured = vectors.measure(part.measure)
        if measured is None:
            return None
        combined = vectors.row("CASES", combined, measured, part.count)
    return combined


class _Vectors:
    def __init__(self, logic: Logic, move: m.Variable, context: Context) -> None:
        self.logic = logic
        self.move = move
        self.context = context

    def row(self, operation: str, *operands: Node | int) -> Node:
        return self.logic.graph.row(
            operation, *operands, frame=self.context.frame, color=mover(self.move, self.context)
        )

    def measure(self, measure: m.Measure) -> Node | None:
        logic, context = self.logic, self.context
        if not logic.shapes.uses(measure, self.move):
            return self.row("SAME_FOR_ALL", logic.measure(measure, context))
        match measure:
            case m.TraitOf(trait):
                return self.row("MOVE_TRAITS", TRAITS[trait.name])
            case m.MoveDistance(_, goals, landing) if not logic.shapes.uses(goals, self.move):
                squares = logic.selected_squares(goals, context)
                return self.row("DISTANCES", squares, ASPECTS["LANDING" if landing else "ORIGIN"])
            case m.Size(m.Select(target, test)) if target.domain in (m.MEN, m.SQUARES):
                links, own = logic.shapes.split(test, self.move)
                match conjuncts(conjunction(links)):
                    case [Touches(_, touched, aspect)] if touched == target:
                        targets = logic.selected(m.Select(target, conjunction(own)), context)
                        return self.row("COUNTS_MET", targets, ASPECTS[aspect])
        return None
