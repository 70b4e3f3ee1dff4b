"""Rows before they have an order or registers. Equal rows are made once, and constants are folded."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from marla.compiler.occupants import ANY_MAN, ANYTHING, KINGS, NOTHING, OF_COLOR, PAWNS
from marla.kernel.tables import Input

ALL = (1 << 64) - 1
_OF_A_SIZE = {"ANY", "COUNT", "TALLY", "TALLY_CASE", "TALLY_NUMBER"}  # they only count their first operand
FILES = tuple(0x0101010101010101 << file for file in range(8))


class Node:
    """One value: a set of items or of moves, a number, or a truth (no bits or all of them)."""

    __slots__ = (
        "color", "counted", "exact", "frame", "is_moves", "is_truth", "material_only", "needs", "number", "occupants",
        "occupants_frame", "operands", "operation", "pawns_only", "scope", "single", "value",
    )  # fmt: skip

    def __init__(self, number: int, operation: str, operands: tuple[Operand, ...]) -> None:
        self.number = number
        self.operation = operation
        self.operands = operands
        self.frame: Node | None = None
        self.color = 0
        self.needs: list[Node] = []
        self.scope = 0  # bit n: it depends on the item of the loop at depth n
        self.pawns_only = True  # it depends on nothing but where the pawns and kings stand
        self.material_only = True  # it depends on nothing but how many men there are of each side and kind
        self.counted = False  # the number of its items follows from the material alone
        self.value: int | None = None  # of a constant
        self.is_moves = False
        self.is_truth = False
        self.single = False  # it holds at most one item
        self.occupants = ANYTHING
        self.occupants_frame: Node | None = None
        self.exact = False  # it holds every square with such an occupant

    def occupants_in(self, frame: Node) -> int:
        return self.occupants if self.occupants_frame is frame else ANYTHING

    def standing(self, frame: Node | None, occupants: int) -> Node:
        """Notes what is known to stand on the set's squares."""
        if frame is not None:
            self.occupants, self.occupants_frame = occupants & self.occupants_in(frame), frame
        return self


Operand = Node | int


def parts_of(node: Node, operation: str) -> list[tuple[Node, Node]]:
    """The operands of an AND, both ways round, or of an AND_NOT."""
    if node.operation != operation or node.exact:
        return []
    first, second = node.needs
    return [(first, second), (second, first)] if operation == "AND" else [(first, second)]


def _steadier(part: Node, other: Node, whole: Node) -> bool:
    """Whether the part and the other, taken together, change less often than the whole does."""
    return (
        bool(whole.scope & ~(part.scope | other.scope))
        or (part.pawns_only and other.pawns_only and not whole.pawns_only and not whole.material_only)
        or (part.material_only and other.material_only and not whole.material_only and not whole.pawns_only)
    )


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[object, Node] = {}
        self._men: dict[tuple[Node, int], Node] = {}
        self.root = self.row("ROOT")
        self.false = self._constant("NUMBER", 0)
        self.true = self._constant("NUMBER", ALL)
        self.false.is_truth = self.true.is_truth = self.false.single = True
        self.no_moves = self.row("NO_MOVES")
        self.no_moves.is_moves = True

    def row(
        self,
        operation: str,
        *operands: Operand,
        frame: Node | None = None,
        color: int = 0,
        after: tuple[Node, ...] = (),
        version: object = None,
    ) -> Node:
        """`after` keeps a row inside those loops. Rows that read the productions' state differ by `version`."""
        key = (operation, operands, frame, color, after, version)
        node = self._nodes.get(key)
        if node is None:
            node = self._nodes[key] = Node(len(self._nodes), operation, operands)
            node.frame, node.color = frame, color
            node.needs = [operand for operand in (*operands, frame, *after) if isinstance(operand, Node)]
            node.pawns_only = frame is None and version is None
            for need in node.needs:
                node.scope |= need.scope
                node.pawns_only &= need.pawns_only
            node.material_only = version is None and self._follows_from_material(node)
        return node

    def _follows_from_material(self, node: Node) -> bool:
        if node.frame is not None:
            return node.operation == "MATERIAL" and node.frame is self.root
        sized = node.operation in _OF_A_SIZE and node.needs[0].counted
        if node.operation == "TALLY" and not node.needs[1].is_truth:
            sized = False
        return all(need.material_only for need in node.needs[sized:])

    def _constant(self, sort: str, value: int) -> Node:
        node = self.row(sort, value)
        node.value, node.single = value, value.bit_count() <= 1
        return node

    def number(self, value: int) -> Node:
        return self._constant("NUMBER", value & ALL)

    def mask(self, squares: int) -> Node:
        return self._constant("NUMBER" if squares in (0, ALL) else "MASK", squares)

    def _folded(self, a: Node, b: Node, value: int) -> Node:
        return self.mask(value) if "MASK" in (a.operation, b.operation) else self.number(value)

    # Sets and truths

    def both(self, a: Node, b: Node, regroup: bool = True) -> Node:
        if a is self.false or b is self.true or a is b:
            return a
        if b is self.false or a is self.true:
            return b
        if a.value is not None and b.value is not None:
            return self._folded(a, b, a.value & b.value)
        known = b if a.occupants_frame is None or (b.occupants_frame and b.scope > a.scope) else a
        frame, occupants = known.occupants_frame, known.occupants
        if frame is not None and a.occupants_frame is b.occupants_frame:
            occupants = a.occupants & b.occupants
            if not occupants or (a.exact and b.exact):
                return self.men(frame, occupants)
            if b.exact and occupants == a.occupants:
                return a
            if a.exact and occupants == b.occupants:
                return b
        node = (regroup and (self._regrouped_and(a, b) or self._regrouped_and(b, a))) or self._commuting("AND", a, b)
        if node.value is not None:
            return node
        node.single |= a.single or b.single
        node.is_truth |= a.is_truth and b.is_truth
        node.counted |= any(men.counted and test.is_truth and test.material_only for men, test in ((a, b), (b, a)))
        return node if node.exact else node.standing(frame, occupants)

    def either(self, a: Node, b: Node) -> Node:
        if a is self.true or b is self.false or a is b:
            return a
        if b is self.true or a is self.false:
            return b
        if a.value is not None and b.value is not None:
            return self._folded(a, b, a.value | b.value)
        frame = a.occupants_frame if a.occupants_frame is b.occupants_frame else None
        if frame is not None and a.exact and b.exact:
            return self.men(frame, a.occupants | b.occupants)
        node = self._factored(a, b) or self._or(a, b)
        if node.value is not None or node.exact:
            return node
        node.is_truth |= a.is_truth and b.is_truth
        return node.standing(frame, a.occupants | b.occupants)

    def _or(self, a: Node, b: Node) -> Node:
        return self._commuting("OR", a, b)

    def _commuting(self, operation: str, a: Node, b: Node) -> Node:
        return self.row(operation, a, b) if a.number < b.number else self.row(operation, b, a)

    def union(self, nodes: Iterable[Node]) -> Node:
        return reduce(self.either, nodes, self.false)

    def without(self, a: Node, b: Node, regroup: bool = True) -> Node:
        if a is self.false or b is self.false:
            return a
        if b is self.true or a is b:
            return self.false
        if a.value is not None and b.value is not None:
            return self._folded(a, b, a.value & ~b.value)
        if b.operation == "AND" and a in b.operands and not b.exact:
            b = b.needs[b.needs[0] is a]
        frame, occupants = a.occupants_frame, a.occupants
        if b.exact and b.occupants_frame and (a is self.true or (a.exact and frame is b.occupants_frame)):
            return self.men(b.occupants_frame, occupants & ~b.occupants)
        if frame is not None and frame is b.occupants_frame:
            if not occupants & b.occupants:
                return a
            if b.exact:
                occupants &= ~b.occupants
        node = (regroup and self._regrouped_and_not(a, b)) or self.row("AND_NOT", a, b)
        if node.value is not None or node.exact:
            return node
        node.single |= a.single
        node.is_truth |= a.is_truth and b.is_truth
        return node.standing(frame, occupants)

    # What changes seldom is put together first, so that it is cached, or hoisted out of a loop, as one.

    def _regrouped_and(self, whole: Node, other: Node) -> Node | None:
        for steady, rest in parts_of(whole, "AND"):
            if _steadier(steady, other, whole):
                return self.both(rest, self.both(steady, other), regroup=False)
        for kept, removed in parts_of(whole, "AND_NOT"):
            if _steadier(kept, other, whole):
                return self.without(self.both(kept, other), removed, regroup=False)
            if _steadier(removed, other, whole):
                return self.both(kept, self.without(other, removed), regroup=False)
        return None

    def _regrouped_and_not(self, whole: Node, other: Node) -> Node | None:
        for steady, rest in parts_of(whole, "AND"):
            if _steadier(steady, other, whole):
                return self.both(rest, self.without(steady, other), regroup=False)
        for kept, removed in parts_of(whole, "AND_NOT"):
            if _steadier(kept, other, whole):
                return self.without(self.without(kept, other), removed, regroup=False)
            if _steadier(removed, other, whole):
                return self.without(kept, self.either(removed, other), regroup=False)
        return None

    def _factored(self, a: Node, b: Node) -> Node | None:
        for common, first in parts_of(a, "AND"):
            for same, second in parts_of(b, "AND"):
                if same is common:
                    return self.both(common, self.either(first, second))
        return None

    def negation(self, truth: Node) -> Node:
        return self.without(self.true, truth)

    def any(self, items: Node) -> Node:
        if items.is_truth:
            return items
        if items is self.no_moves:
            return self.false
        if items.value or (items.exact and items.occupants & KINGS) or items.operation == "ITEM":
            return self.true
        return self.truth("ANY_MOVE" if items.is_moves else "ANY", items)

    def truth(self, operation: str, *operands: Operand, frame: Node | None = None, color: int = 0) -> Node:
        node = self.row(operation, *operands, frame=frame, color=color)
        node.is_truth = True
        return node

    def image(self, operation: str, *operands: Operand, frame: Node | None = None, color: int = 0) -> Node:
        """A row whose result is empty whenever an operand is."""
        return self.false if self.false in operands else self.row(operation, *operands, frame=frame, color=color)

    # The men

    def load(self, frame: Node, what: int, color: int = 0) -> Node:
        return self.row("LOAD", 2 * what + color, frame=frame)

    def men(self, frame: Node, occupants: int) -> Node:
        """Every square with such an occupant."""
        if occupants in (0, ANYTHING):
            return self.true if occupants else self.false
        node = self._men.get((frame, occupants))
        if node is None:
            node = self._men[frame, occupants] = self._load_men(frame, occupants)
            node.occupants, node.occupants_frame, node.exact = occupants, frame, True
            node.single = occupants in (KINGS & OF_COLOR[0], KINGS & OF_COLOR[1])
            node.counted = frame is self.root
            node.pawns_only = frame is self.root and not occupants & ~(PAWNS | KINGS)
        return node

    def _load_men(self, frame: Node, occupants: int) -> Node:
        if occupants & NOTHING:
            return self.row("AND_NOT", self.true, self.men(frame, ANY_MAN & ~occupants))
        if occupants == ANY_MAN:
            return self.load(frame, Input.OCCUPIED)
        if occupants in OF_COLOR:
            return self.load(frame, Input.MEN, OF_COLOR.index(occupants))
        if occupants & OF_COLOR[0] and occupants & OF_COLOR[1]:
            return self._or(self.men(frame, occupants & OF_COLOR[0]), self.men(frame, occupants & OF_COLOR[1]))
        color, kind = divmod(occupants.bit_length() - 1, 6)
        if occupants.bit_count() == 1:
            return self.load(frame, kind + 1, color)
        if occupants.bit_count() > 3:
            return self.row("AND_NOT", self.men(frame, OF_COLOR[color]), self.men(frame, OF_COLOR[color] & ~occupants))
        last = 1 << (occupants.bit_length() - 1)
        return self._or(self.men(frame, occupants ^ last), self.men(frame, last))

    # Regions

    def regions(self, masks: tuple[int, ...]) -> Node:
        return self.row("REGIONS", *masks)

    def regions_met(self, masks: tuple[int, ...], squares: Node) -> Node:
        if len(masks) == 1:
            return self.both(self.any(self.both(squares, self.mask(masks[0]))), self.number(1))
        if masks == FILES:
            return self.image("FILES_MET", squares)
        return self.image("REGIONS_MET", squares, self.regions(masks))

    def region_squares(self, masks: tuple[int, ...], items: Node) -> Node:
        if items.value is not None:
            return self.union(self.mask(mask) for bit, mask in enumerate(masks) if items.value >> bit & 1)
        if masks == FILES:
            return self.row("FILE_SQUARES", items)
        return self.row("REGION_SQUARES", items, self.regions(masks))

    # Sets of moves

    def moves(self, operation: str, *operands: Operand, frame: Node | None = None, color: int = 0) -> Node:
        if self.no_moves in operands or self.false in operands:
            return self.no_moves
        node = self.row(operation, *operands, frame=frame, color=color)
        node.is_moves = True
        return node

    def filtered(self, operation: str, within: Node, *operands: Operand, frame: Node, color: int) -> Node:
        """At the root many maxims ask the same of different moves, so it is asked once, of them all."""
        if frame is not self.root or within.scope or any(isinstance(part, Node) and part.scope for part in operands):
            return self.moves(operation, within, *operands, frame=frame, color=color)
        every = self.moves("ALL_MOVES", frame=frame, color=color)
        return self.common(within, self.moves(operation, every, *operands, frame=frame, color=color))

    def keep_if(self, items: Node, truth: Node) -> Node:
        if not items.is_moves:
            return self.both(items, truth)
        return items if truth is self.true else self.moves("MOVES_IF", items, truth)

    def join(self, a: Node, b: Node) -> Node:
        if not a.is_moves:
            return self.either(a, b)
        if a is self.no_moves or b is self.no_moves or a is b:
            return b if a is self.no_moves else a
        return self.moves("MOVES_OR", a, b)

    def common(self, a: Node, b: Node) -> Node:
        if not a.is_moves:
            return self.both(a, b)
        return b if a is b or (a.operation == "ALL_MOVES" and a in b.needs) else self.moves("MOVES_AND", a, b)

    def less(self, a: Node, b: Node) -> Node:
        if not a.is_moves:
            return self.without(a, b)
        if b.operation == "MOVES_AND" and b.needs[0] is a:
            b = b.needs[1]
        return a if b is self.no_moves else self.moves("MOVES_AND_NOT", a, b)

    def is_empty(self, items: Node) -> bool:
        return items is self.false or items is self.no_moves

    # Loops

    def item(self, depth: int, items: Node) -> Node:
        """The item of a loop over a set."""
        node = self.row("ITEM", depth, items)
        node.needs, node.scope, node.single, node.is_moves = [], 1 << depth, True, items.is_moves
        return node.standing(items.occupants_frame, items.occupants)

    def loop(self, item: Node, body: Node) -> Node:
        """Runs the body for each item. If the body is a GATHER, a GATHER_MOVES or a GREATEST, the loop is its value."""
        node = self.row("EACH", item, body)
        items = item.operands[1]
        assert isinstance(items, Node)
        node.scope = (body.scope | items.scope) & ~item.scope
        node.needs = [items, *outside(item, body)]
        node.is_moves = body.operation == "GATHER_MOVES"
        return node

    def gather(self, item: Node, items: Node, truth: Node) -> Node:
        """The union, over the loop, of the items wherever the truth holds."""
        if self.is_empty(items) or truth is self.false:
            return self.no_moves if items.is_moves else self.false
        body = self.row("GATHER_MOVES" if items.is_moves else "GATHER", items, truth, after=(item,))
        return self.loop(item, body).standing(items.occupants_frame, items.occupants)

    def greatest(self, item: Node, number: Node) -> Node:
        """The greatest number over the loop, and at least 0."""
        return self.loop(item, self.row("GREATEST", number, after=(item,)))


def outside(item: Node, body: Node) -> list[Node]:
    """What a loop's body needs that does not depend on its item, and so is computed before the loop."""
    seen, waiting = {body}, [body]
    hoisted: list[Node] = []
    while waiting:
        for need in waiting.pop().needs:
            if need not in seen:
                seen.add(need)
                (waiting if need.scope & item.scope else hoisted).append(need)
    return hoisted
