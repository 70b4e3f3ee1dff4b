"""A short text that two meanings share when they differ only in variable numbers and the order of `and` and `or`."""

from enum import Enum

from marla.language.meaning import And, Best, Member, MotifStep, Or, Production, Select, Valuation, Variable
from marla.rulebook.cache import digest

Scope = dict[int, int]  # for each variable in scope, how many were bound before it


class Fingerprints:
    """Remembers the defined terms that it has met, since sentences share them."""

    def __init__(self) -> None:
        self._terms: dict[int, tuple[Select, str]] = {}

    def of(self, meaning: object) -> str:
        return digest(self._spell(meaning, {}))

    def _spell(self, node: object, scope: Scope) -> str:
        match node:
            case None:
                return "None"
            case Variable():
                return f"v{scope.setdefault(node.number, len(scope))}"
            case And() | Or():
                return self._junction(node, scope)
            case Member():
                return f"Member({self._spell(node.variable, scope)},{self._term(node.select)})"
            case tuple():
                return f"({','.join(self._spell(part, scope) for part in node)})"
            case frozenset():
                return f"{sorted(map(int, node))}"
            case Enum():
                return node.name
        fields = getattr(node, "__dataclass_fields__", None)
        if fields is None:
            return repr(node)
        bound = _bound_by(node)
        if bound:
            scope = dict(scope)
            for variable in bound:
                scope.setdefault(variable.number, len(scope))
        parts = [variable.domain for variable in bound] + [getattr(node, name) for name in fields]
        return type(node).__name__ + self._spell(tuple(parts), scope)

    def _junction(self, node: And | Or, scope: Scope) -> str:
        parts = sorted({self._spell(part, scope) for part in _flattened(node)})
        return parts[0] if len(parts) == 1 else f"{type(node).__name__}({','.join(parts)})"

    def _term(self, select: Select) -> str:
        if id(select) not in self._terms:
            # Holding the select keeps its id from being given to another.
            self._terms[id(select)] = select, self.of(select)
        return self._terms[id(select)][1]


def _flattened(node: And | Or) -> list[object]:
    return [leaf for part in node.parts for leaf in (_flattened(part) if isinstance(part, type(node)) else [part])]


def _bound_by(node: object) -> tuple[Variable, ...]:
    match node:
        case Select():
            return (node.variable,)
        case Best():
            return (node.select.variable,)
        case Production():
            return node.crux + tuple(advice.strategy.variable for advice in node.advice)
        case MotifStep():
            return node.given + node.found
        case Valuation():
            return node.crux + ((node.items.variable,) if node.items else ())
    return ()
