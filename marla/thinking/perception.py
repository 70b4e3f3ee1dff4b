"""A position as the eye takes it in: groups of tied men, and the path of Simon and Barenfeld's Perceiver."""

from collections import Counter
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import or_

import chess

from marla.thinking.ties import MOST_MEN, Bonds, Tie, bonds_of, by_salience, contacts

FIXATIONS = 20  # about five seconds of looking


@dataclass(frozen=True)
class Group:
    men: tuple[chess.Square, ...]  # the salient man first
    ties: Tie


@dataclass(frozen=True)
class Fixation:
    square: chess.Square
    drawn_by: str | None
    """How the man looked at before stands to this one, such as "defends"; None after a jump."""


def groups_in(board: chess.BaseBoard) -> list[Group]:
    """Divides the men into groups, the largest first. Groups join while they can, the most closely knit first."""
    bonds = bonds_of(board)
    salient = by_salience(bonds)
    groups: list[tuple[chess.Square, ...]] = [(square,) for square in salient]
    while pairs := {pair: cohesion for pair in combinations(groups, 2) if (cohesion := _cohesion(*pair, bonds))}:
        first, second = max(pairs, key=pairs.__getitem__)
        groups[groups.index(first)] = tuple(sorted(first + second, key=salient.index))
        groups.remove(second)
    return [Group(men, _ties_within(men, bonds)) for men in sorted(groups, key=len, reverse=True)]


def _cohesion(first: tuple[chess.Square, ...], second: tuple[chess.Square, ...], bonds: Bonds) -> float:
    """The ties between two groups, for each man in them; none if together they would be too many."""
    men = len(first) + len(second)
    ties = sum(len(tie) for square in first for other, tie in bonds[square].items() if other in second)
    return ties / men if men <= MOST_MEN else 0


def _ties_within(men: tuple[chess.Square, ...], bonds: Bonds) -> Tie:
    return reduce(or_, (tie for square in men for other, tie in bonds[square].items() if other in men), Tie(0))


def fixations(board: chess.BaseBoard, count: int = FIXATIONS) -> list[Fixation]:
    """The eye goes on to a man that the one it rests on attacks or defends, or is attacked or defended by.

    It is drawn to where those relations are densest, tires of what it has seen, and follows no relation twice.
    """
    related: dict[chess.Square, set[chess.Square]] = {square: set() for square in chess.scan_forward(board.occupied)}
    density: Counter[chess.Square] = Counter()
    for first, second, tie in contacts(board):
        if tie & (Tie.ATTACK | Tie.DEFENSE):
            related[first].add(second)
            related[second].add(first)
            density.update([first, second] * (2 if tie & Tie.ATTACK else 1))
    path: list[Fixation] = []
    looks: Counter[chess.Square] = Counter()

    def attraction(square: chess.Square) -> tuple[float, int]:
        return density[square] / (1 + looks[square]), square

    while len(path) < count:
        if path and related[here := path[-1].square]:
            square = max(related[here], key=attraction)
            related[here].remove(square)
            related[square].remove(here)
            path.append(Fixation(square, _relation(board, here, square)))
        elif left := [square for square in related if related[square] or not looks[square]]:
            path.append(Fixation(max(left, key=attraction), None))
        else:
            break
        looks[path[-1].square] += 1
    return path


def _relation(board: chess.BaseBoard, man: chess.Square, other: chess.Square) -> str:
    allies = board.color_at(man) == board.color_at(other)
    if other in board.attacks(man):
        return "defends" if allies else "attacks"
    return "is defended by" if allies else "is attacked by"
