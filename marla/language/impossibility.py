"""Finds tests that no position can pass. It misses some, and never accuses one wrongly."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TypeAlias

from marla.language import meaning as m
from marla.language.geometry import BOARD, RANKS
from marla.language.limits import LARGEST_NUMBER
from marla.language.meaning import STRENGTH, Kind, Relation, Side

Man: TypeAlias = tuple[Side, Kind]
ANY_MAN = frozenset(product(Side, Kind))
PAWN_SQUARES = BOARD ^ RANKS[0] ^ RANKS[7]
MOST_BRANCHES = 64
LARGEST_LEAD = 15 * STRENGTH[Kind.QUEEN]
COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}
SLIDERS = (Kind.BISHOP, Kind.ROOK, Kind.QUEEN)
# What each relation asks of its first man, or of the man that moves, and of its second.
PAIRS: dict[Relation, Callable[[Man, Man], bool]] = {
    Relation.ATTACKS: lambda x, y: x[0] != y[0],
    Relation.DEFENDS: lambda x, y: x[0] == y[0],
    Relation.STRONGER: lambda x, y: STRENGTH[x[1]] > STRENGTH[y[1]],
    Relation.PINNED_TO: lambda x, y: x[0] == y[0] and not x[1] == y[1] == Kind.KING,
    Relation.NEXT_TO: lambda x, y: not x[1] == y[1] == Kind.KING,
    Relation.X_RAYS: lambda x, _: x[1] in SLIDERS,
    Relation.MOVES: lambda x, y: x == y,
    Relation.CAPTURES: lambda x, y: x[0] != y[0] and y[1] != Kind.KING,
    Relation.PINS_TO: lambda x, y: x[0] != y[0] and x[1] in (Kind.PAWN, *SLIDERS),
    Relation.PINS_TO_STRONGER: lambda x, y: x[0] != y[0] and x[1] in (Kind.PAWN, *SLIDERS) and y[1] != Kind.KING,
}
KINDS = {
    Relation.CAN_BE_WON: m.ALL_KINDS - {Kind.KING},
    Relation.RETREATS: m.ALL_KINDS - {Kind.PAWN},
    Relation.PROMOTES: frozenset({Kind.PAWN}),
    Relation.CASTLES_KINGSIDE: frozenset({Kind.KING}),
    Relation.CASTLES_QUEENSIDE: frozenset({Kind.KING}),
}
EXCLUSIVE = [(Relation.PROFITS, Relation.LOSES), (Relation.ADVANCES, Relation.RETREATS)]


def is_impossible(*tests: m.Test) -> bool:
    return not _Search().finds_a_way(list(tests), [])


class _Search:
    def __init__(self) -> None:
        self.branches = 0

    def finds_a_way(self, pending: list[m.Test], settled: list[m.Test]) -> bool:
        facts = settled + [fact for test in pending for fact in _facts(test)]
        plain: list[m.Test] = [fact for fact in facts if not isinstance(fact, m.Or)]
        choices = [fact for fact in facts if isinstance(fact, m.Or)]
        if _clash(plain):
            return False
        self.branches += 1
        if not choices or self.branches > MOST_BRANCHES:
            return True
        return any(self.finds_a_way([option, *choices[1:]], plain) for option in choices[0].parts)


def _facts(test: m.Test) -> Iterator[m.Test]:
    """What must hold of the men, places and moves that the test asks for."""
    match test:
        case m.And():
            for part in test.parts:
                yield from _facts(part)
        case m.Count(select, comparison, number) if (number > 0 and comparison in (">=", "==")) or comparison == ">":
            yield test
            yield from _facts(select.test)
        case m.Member(variable, select):
            yield test
            yield from _summary(select.test, select.variable, variable)
        case m.After(_, inner) if is_impossible(inner):
            yield m.FALSE
        case _:
            yield test


def _summary(test: m.Test, inner: m.Variable, outer: m.Variable) -> Iterator[m.Test]:
    """The side, kinds and squares that a term gives its items."""
    for part in test.parts if isinstance(test, m.And) else [test]:
        if isinstance(part, m.Is) and part.variable == inner:
            yield m.Is(outer, part.side, part.kinds)
        elif isinstance(part, m.Among) and part.variable == inner:
            yield m.Among(outer, part.mask)
        elif isinstance(part, m.Member) and part.variable == inner:
            yield from _summary(part.select.test, part.select.variable, outer)


def _clash(facts: list[m.Test]) -> bool:
    shapes = {_shape(fact) for fact in facts}
    if any(isinstance(fact, m.Not) and _shape(fact.test) in shapes for fact in facts):
        return True
    relations = [fact for fact in facts if isinstance(fact, m.Related)]
    held = {(fact.relation, fact.variables) for fact in relations}
    if any(
        (second, variables) in held for first, second in EXCLUSIVE for relation, variables in held if relation is first
    ):
        return True
    men = _men(facts, relations)
    if not all(men.values()) or any(map(_too_many_men, facts)) or _has_no_number(facts):
        return True
    return _too_many_kings(facts, men) or _has_no_square(facts, men) or any(_denies_a_man(fact, men) for fact in facts)


def _denies_a_man(fact: m.Test, men: dict[m.Variable, frozenset[Man]]) -> bool:
    """`you have no queen`, where some variable must be a queen of yours."""
    match fact:
        case m.Not(m.Count(m.Select(_, m.Is(_, side, kinds)), ">=", 1)):
            denied = set(product(Side if side is None else [side], kinds))
            return any(options <= denied for variable, options in men.items() if variable.domain == m.MEN)
    return False


def _has_no_number(facts: list[m.Test]) -> bool:
    """Whether no move number, or no lead in material, meets all that is asked of it."""
    moves: Sequence[int] = range(1, LARGEST_NUMBER + 2)
    leads: Sequence[int] = range(-LARGEST_LEAD, LARGEST_LEAD + 1)
    for fact in facts:
        match fact:
            case m.Compare(m.MoveNumber(), comparison, m.Constant(number)):
                moves = [move for move in moves if COMPARISONS[comparison](move, number)]
            case m.Compare(m.Material(side), comparison, m.Material(), margin):
                leads = [lead for lead in leads if COMPARISONS[comparison](-lead if side else lead, margin)]
    return not (moves and leads)


def _shape(test: m.Test) -> object:
    """Equal for tests that say the same, whatever they call their own variables."""
    names: dict[m.Variable, int] = {}

    def spelled(node: object) -> object:
        match node:
            case m.Variable():
                return names.get(node, node)
            case m.Member():
                return spelled(node.variable), id(node.select)
            case m.Select():
                names.setdefault(node.variable, len(names))
                return node.variable.domain, spelled(node.test)
            case tuple():
                return tuple(map(spelled, node))
        fields = getattr(node, "__dataclass_fields__", None)
        return node if fields is None else (type(node), *(spelled(getattr(node, name)) for name in fields))

    return spelled(test)


def _men(facts: list[m.Test], relations: list[m.Related]) -> dict[m.Variable, frozenset[Man]]:
    """Which men each variable could be. For a move, it is the man that moves."""
    men: dict[m.Variable, frozenset[Man]] = {}

    def could_be(variable: m.Variable) -> frozenset[Man]:
        domain = variable.domain
        return men.get(variable, frozenset(product([domain.side], Kind)) if isinstance(domain, m.Moves) else ANY_MAN)

    for fact in facts:
        if isinstance(fact, m.Is):
            men[fact.variable] = could_be(fact.variable) & set(
                product(Side if fact.side is None else [fact.side], fact.kinds)
            )
        elif isinstance(fact, m.Related) and fact.relation in KINDS:
            men[fact.variables[0]] = could_be(fact.variables[0]) & set(product(Side, KINDS[fact.relation]))
    pairs = [fact for fact in relations if fact.relation in PAIRS and fact.variables[1].domain == m.MEN]
    for fact in pairs * 2:
        first, second = fact.variables[:2]
        if first.domain == m.MEN or isinstance(first.domain, m.Moves):
            allowed = [pair for pair in product(could_be(first), could_be(second)) if PAIRS[fact.relation](*pair)]
            men[first], men[second] = (frozenset(pair[end] for pair in allowed) for end in (0, 1))
    return men


def _too_many_men(fact: m.Test) -> bool:
    """One move has one mover and one victim."""
    if not isinstance(fact, m.Count) or fact.comparison in ("<", "<=") or fact.number + (fact.comparison == ">") < 2:
        return False
    man, test = fact.select.variable, fact.select.test
    relations = (part for part in (test.parts if isinstance(test, m.And) else [test]) if isinstance(part, m.Related))
    return man.domain == m.MEN and any(
        part.relation in (Relation.MOVES, Relation.CAPTURES) and part.variables[1] == man for part in relations
    )


def _too_many_kings(facts: list[m.Test], men: dict[m.Variable, frozenset[Man]]) -> bool:
    for fact in facts:
        if isinstance(fact, m.Count) and fact.comparison in (">=", "==", ">"):
            options = men.get(fact.select.variable, ANY_MAN)
            are_kings = fact.select.variable.domain == m.MEN and all(kind is Kind.KING for _, kind in options)
            if are_kings and fact.number + (fact.comparison == ">") > len(options):
                return True
    return False


def _has_no_square(facts: list[m.Test], men: dict[m.Variable, frozenset[Man]]) -> bool:
    squares = {
        variable: PAWN_SQUARES for variable, options in men.items() if {kind for _, kind in options} == {Kind.PAWN}
    }
    for fact in facts:
        among = fact.test if isinstance(fact, m.Not) else fact
        if isinstance(among, m.Among) and not isinstance(among.variable.domain, m.Regions):
            squares[among.variable] = squares.get(among.variable, BOARD) & (
                among.mask if among is fact else ~among.mask
            )
    return not all(squares.values())
