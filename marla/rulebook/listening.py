"""Meanings that listen to other maxims: `you are advised to ...` and `you are warned not to ...`."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import chess

from marla.language import meaning as m
from marla.language.meaning import children_of, nodes_of

SIGNS = {m.Relation.ADVISED: 1, m.Relation.WARNED: -1}
Node = TypeVar("Node")


def listens(node: object) -> bool:
    return any(isinstance(part, m.Related) and part.relation in SIGNS for part in nodes_of(node))


def taken_for_granted(node: Node) -> Node:
    """The meaning as if every move were both advised and warned against. Neither can be negated, so it only grows."""
    return _substituted(node, lambda _: m.TRUE)


def answered(node: Node, said: Mapping[chess.Move, set[int]], mover: chess.Color) -> Node:
    """The meaning in one position, where `said` gives the signs of the advice on each move."""

    numbers = (part.number for part in nodes_of(node) if isinstance(part, m.Variable))
    spare = m.Variable(max(numbers, default=0) + 1, m.SQUARES)

    def answer(asked: m.Related) -> m.Test:
        moves = [move for move, signs in said.items() if SIGNS[asked.relation] in signs]
        return m.Or(tuple(_is_move(asked.variables[0], move, mover, spare) for move in moves))

    return _substituted(node, answer)


def _is_move(variable: m.Variable, move: chess.Move, mover: chess.Color, spare: m.Variable) -> m.Test:
    parts: list[m.Test] = []
    for relation, square in ((m.Relation.MOVES, move.from_square), (m.Relation.LANDS_ON, move.to_square)):
        mask = chess.BB_SQUARES[square if mover == chess.WHITE else chess.square_mirror(square)]
        parts.append(m.Count(m.Select(spare, m.And((m.Among(spare, mask), m.Related(relation, (variable, spare)))))))
    if move.promotion:
        parts.append(m.Related(m.Relation.PROMOTES, (variable,), steps=move.promotion))
    return m.And(tuple(parts))


def _substituted(node: Node, answer: Callable[[m.Related], m.Test]) -> Node:
    def rebuilt(part: Any) -> Any:
        if isinstance(part, m.Related) and part.relation in SIGNS:
            return answer(part)
        if not listens(part):
            return part
        children = map(rebuilt, children_of(part))
        return tuple(children) if isinstance(part, tuple) else type(part)(*children)

    result: Node = rebuilt(node)
    return result
