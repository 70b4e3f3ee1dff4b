"""Where in a sentence the compiler is: the position, the point of view and the variables in hand."""

from __future__ import annotations

import math
from dataclasses import dataclass

from marla.compiler.graph import Node
from marla.language.meaning import Variable

MOST_NESTED_LOOPS = 24
MOST_REPEATS = 2_000_000


class TooCostly(ValueError):
    """A sentence would take too long to judge. `index` is its place in the list that was being compiled."""

    index = 0

    def __init__(self) -> None:
        super().__init__(
            f"this would try more than {MOST_REPEATS:,} combinations of men, squares and moves in each position, "
            "which is past the limit: split it up, or look less far ahead"
        )


@dataclass(slots=True)
class Context:
    frame: Node
    you: int
    # A variable's node is its item, or all its items at once if the test is linear in it.
    bound: dict[int, tuple[Variable, Node]]
    # Sets that must all be non-empty for the result to matter. Loops are skipped when one is empty.
    guards: tuple[Node, ...] = ()
    # The usual number of items in each loop that is open, outermost first.
    loops: tuple[int, ...] = ()
    # The production that is being compiled, and the grade that is firing.
    speaker: tuple[int, int] = (0, 0)

    def __getitem__(self, variable: Variable) -> Node:
        return self.bound[variable.number][1]

    def binding(self, variable: Variable, node: Node) -> Context:
        bound = self.bound | {variable.number: (variable, node)}
        return Context(self.frame, self.you, bound, self.guards, self.loops, self.speaker)

    def guarded(self, guard: Node) -> Context:
        return Context(self.frame, self.you, self.bound, (*self.guards, guard), self.loops, self.speaker)

    def looping(self, usual_number: int, scope: int) -> Context:
        """Inside a new loop. It is hoisted out of the open ones that are not in its scope."""
        repeats = usual_number * math.prod(size for depth, size in enumerate(self.loops) if scope >> depth & 1)
        if repeats > MOST_REPEATS or len(self.loops) >= MOST_NESTED_LOOPS:
            raise TooCostly
        return Context(self.frame, self.you, self.bound, self.guards, (*self.loops, usual_number), self.speaker)

    def oriented(self, mask: int) -> int:
        return int.from_bytes(mask.to_bytes(8, "little"), "big") if self.you else mask
