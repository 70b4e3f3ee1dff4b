"""Sets of a variable's items, and loops over them."""

from collections.abc import Callable
from dataclasses import replace

from marla.compiler.context import Context
from marla.compiler.forms import Shapes
from marla.compiler.graph import Graph, Node
from marla.compiler.occupants import ANY_MAN, after_a_move, usual_number
from marla.language import meaning as m

_USUAL_MOVES = 30


def mover(variable: m.Variable, context: Context) -> int:
    assert isinstance(variable.domain, m.Moves)
    return variable.domain.side ^ context.you


def region_masks(domain: m.Regions, context: Context) -> tuple[int, ...]:
    return tuple(map(context.oriented, domain.masks))


class Items:
    def __init__(self) -> None:
        self.graph = Graph()
        self.shapes = Shapes()

    def start(self, you: int = 0) -> Context:
        return Context(self.graph.root, you, {})

    def everything(self, variable: m.Variable, context: Context) -> Node:
        match variable.domain:
            case m.Men():
                return self.graph.men(context.frame, ANY_MAN)
            case m.Regions(masks):
                return self.graph.number((1 << len(masks)) - 1)
            case m.Moves():
                return self.graph.moves("ALL_MOVES", frame=context.frame, color=mover(variable, context))
        return self.graph.true

    def squares(self, variable: m.Variable, items: Node, context: Context) -> Node:
        if isinstance(variable.domain, m.Regions):
            return self.graph.region_squares(region_masks(variable.domain, context), items)
        return items

    def squares_of(self, variable: m.Variable, context: Context) -> Node:
        return self.squares(variable, context[variable], context)

    def standing_on(self, variable: m.Variable, squares: Node, within: Node, context: Context) -> Node:
        if isinstance(variable.domain, m.Regions):
            squares = self.graph.regions_met(region_masks(variable.domain, context), squares)
        return self.graph.both(within, squares)

    def usual_size(self, variable: m.Variable, items: Node, context: Context) -> int:
        if items.single:
            return 1
        if items.value is not None:
            return items.value.bit_count()
        if isinstance(variable.domain, m.Regions):
            return max(2, len(variable.domain.masks) // 3)
        return _USUAL_MOVES if items.is_moves else max(2, usual_number(items.occupants_in(context.frame)))

    def each(self, variable: m.Variable, items: Node, context: Context, free: int) -> tuple[Node, Context]:
        """Opens a loop, whose body uses the variables in `free`. Gives its item and the context inside."""
        scope = context.frame.scope | items.scope
        for number, (_, node) in context.bound.items():
            if free >> number & 1:
                scope |= node.scope
        size = self.usual_size(variable, items, context)
        for guard in context.guards:
            # A guard from a loop that this one does not depend on would stop it from being hoisted.
            if not guard.scope & ~scope and guard is not items:
                items = self.graph.keep_if(items, self.graph.any(guard))
        item = self.graph.item(len(context.loops), items)
        inside = context.looping(size, scope).binding(variable, item)
        inside.guards = ()
        return item, inside

    def union_over(
        self, variable: m.Variable, items: Node, context: Context, free: int, body: Callable[[Context], Node]
    ) -> Node:
        if items.single and not items.is_moves:
            # A named place is a constant, which lets more be folded.
            named = isinstance(variable.domain, m.Regions) and len(variable.domain.masks) == 1
            only = self.graph.number(1) if named else items
            return self.graph.keep_if(body(context.binding(variable, only).guarded(items)), self.graph.any(items))
        item, inside = self.each(variable, items, context, free)
        return self.graph.gather(item, body(inside), self.graph.true)

    def after(self, move: m.Variable, context: Context, free: int) -> Context:
        """The context in the position after the move, where the men in `free` have followed it."""
        item, graph = context[move], self.graph
        frame = graph.row("PLAY", item.scope.bit_length(), item, frame=context.frame, color=mover(move, context))
        bound = {}
        for number, (variable, node) in context.bound.items():
            if free >> number & 1 and variable.domain == m.MEN:
                occupants = after_a_move(node.occupants_in(context.frame) & ANY_MAN)
                node = graph.row("FOLLOW", node, frame=frame).standing(frame, occupants)
                node.single = True
            bound[number] = variable, node
        return replace(context, frame=frame, bound=bound)
