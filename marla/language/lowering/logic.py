"""Small builders of tests, and what is known while one is being built."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from marla.language import meaning as m
from marla.language.limits import MOST_VARIABLES
from marla.language.meaning import Relation, Side
from marla.language.problems import Mistake
from marla.language.syntax.tree import Phrase, Term

INSIDE_A_TERM = re.compile(r'^in "[^"]*", ')


class Item(NamedTuple):
    """A variable, and what is sure of it. If it is a move, the side and kinds are those of the moving man."""

    variable: m.Variable
    side: Side | None = None
    kinds: frozenset[m.Kind] = m.ALL_KINDS

    @property
    def is_man(self) -> bool:
        return self.variable.domain == m.MEN

    @property
    def is_region(self) -> bool:
        return isinstance(self.variable.domain, m.Regions)


class Context(NamedTuple):
    you: Side = Side.YOU
    items: Mapping[Phrase, Item] = {}
    hoisted: frozenset[Phrase] = frozenset()  # bound further out, and so only to be tested where they stand
    mover: Item | None = None  # who never counts as a Y
    exempt: Phrase | None = None  # the one phrase that may name the mover
    is_mover: bool = False  # the exempt phrase does name it
    stand_in: Phrase | None = None  # a defined verb's object, if that is not the mover
    ahead: int = 0
    may_listen: bool = False

    def knowing(self, phrase: Phrase, item: Item) -> "Context":
        return self._replace(items={**self.items, phrase: item})

    def side(self, side: Side) -> Side:
        return Side(self.you ^ side)

    def inside_term(self, you: Side) -> "Context":
        return Context(you, ahead=self.ahead)


Body: TypeAlias = Callable[[Item, Context], m.Test]


def all_of(*tests: m.Test) -> m.Test:
    parts = tuple(part for test in tests for part in (test.parts if isinstance(test, m.And) else (test,)))
    if any(isinstance(part, m.Or) and not part.parts for part in parts):
        return m.FALSE
    return parts[0] if len(parts) == 1 else m.And(parts)


def any_of(tests: Iterable[m.Test]) -> m.Test:
    parts = tuple(part for test in tests for part in (test.parts if isinstance(test, m.Or) else (test,)))
    if any(isinstance(part, m.And) and not part.parts for part in parts):
        return m.TRUE
    return parts[0] if len(parts) == 1 else m.Or(parts)


def negation(test: m.Test) -> m.Test:
    if isinstance(test, m.And | m.Or) and not test.parts:
        return m.FALSE if isinstance(test, m.And) else m.TRUE
    return test.test if isinstance(test, m.Not) else m.Not(test)


def related(relation: Relation, *items: Item, side: Side | None = None, steps: int = 0, files: int = 0) -> m.Test:
    return m.Related(relation, tuple(item.variable for item in items), side, steps, files)


def some(item: Item, *tests: m.Test) -> m.Test:
    return m.Count(m.Select(item.variable, all_of(*tests)))


def is_of(item: Item, side: Side | None, kinds: frozenset[m.Kind] = m.ALL_KINDS) -> m.Test:
    return m.TRUE if side is None and kinds == m.ALL_KINDS else m.Is(item.variable, side, kinds)


def by_side(item: Item, build: Callable[[Item, Side], m.Test]) -> m.Test:
    """For what reads differently for a man of each side."""
    if item.side is not None:
        return build(item, item.side)
    return any_of([all_of(is_of(item, side), build(item._replace(side=side), side)) for side in Side])


def differs(item: Item, other: Item | None) -> m.Test:
    """That one man is not the other, where they could be."""
    if other is None or not item.is_man or not item.kinds & other.kinds or {item.side, other.side} == set(Side):
        return m.TRUE
    if isinstance(other.variable.domain, m.Moves):
        return m.Not(related(Relation.MOVES, other, item))
    return m.Not(related(Relation.ON, item, other)) if other.is_man else m.TRUE


class Variables:
    def __init__(self) -> None:
        self.count = 0
        self.furthest_ahead = 0

    def new(self, domain: m.Domain, side: Side | None = None, kinds: frozenset[m.Kind] = m.ALL_KINDS) -> Item:
        self.spend()
        return Item(m.Variable(self.count, domain), side, kinds)

    def spend(self) -> None:
        self.count += 1
        if self.count > MOST_VARIABLES:
            raise Mistake(f"with its terms written out, this names over {MOST_VARIABLES:,} men, places and moves", 0)

    def look_ahead(self, moves: int, at: int) -> None:
        if moves > m.MOST_MOVES_AHEAD:
            raise Mistake("this looks more than two moves ahead", at)
        self.furthest_ahead = max(self.furthest_ahead, moves)

    def after(self, context: Context, at: int) -> Context:
        self.look_ahead(context.ahead + 1, at)
        return context._replace(ahead=context.ahead + 1, mover=None, hoisted=frozenset(), may_listen=False)

    @contextmanager
    def writing_out(self, term: Term, at: int) -> Iterator[None]:
        """What goes wrong in a sound definition is the fault of the sentence that uses it."""
        self.spend()
        try:
            yield
        except Mistake as mistake:
            message = mistake.message
            if self.count <= MOST_VARIABLES:
                message = f'in "{term.name}", {INSIDE_A_TERM.sub("", message)}'
            raise Mistake(message, at) from None

    def identical(self, item: Item, other: Item) -> m.Test:
        if not (
            isinstance(ours := item.variable.domain, m.Regions)
            and isinstance(theirs := other.variable.domain, m.Regions)
        ):
            return related(Relation.ON, item, other)
        masks = {*ours.masks, *theirs.masks}
        if all(mask == rival or not mask & rival for mask in masks for rival in masks):
            return related(Relation.ON, item, other)
        square = self.new(m.SQUARES)
        first, second = (related(Relation.ON, square, region) for region in (item, other))
        return m.Not(some(square, m.Or((all_of(first, m.Not(second)), all_of(second, m.Not(first))))))
