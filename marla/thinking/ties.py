"""The five ways in which Chase and Simon found men to be tied, and what the eye makes of them."""

from collections.abc import Iterator
from enum import Flag, auto

import chess


class Tie(Flag):
    ATTACK = auto()
    DEFENSE = auto()
    NEARNESS = auto()
    COLOR = auto()
    KIND = auto()

    @property
    def words(self) -> list[str]:
        return [str(tie.name).lower() for tie in self]


_DEFENSE = Tie.DEFENSE | Tie.COLOR
_LIKENESS = Tie.NEARNESS | Tie.COLOR | Tie.KIND
_CLASH = Tie.ATTACK | Tie.NEARNESS
# The combinations that joined men within a chunk more often than chance would: AP, DC, DPC, PCS and DPCS.
BINDING = frozenset({_CLASH, _DEFENSE, _DEFENSE | Tie.NEARNESS, _LIKENESS, _LIKENESS | Tie.DEFENSE})

MOST_MEN = 7  # in the largest chunk that Chase and Simon's master showed

Bonds = dict[chess.Square, dict[chess.Square, Tie]]


def tie_between(board: chess.BaseBoard, first: chess.Square, second: chess.Square) -> Tie:
    """How the men on two squares are tied, whichever of them does the attacking or defending."""
    allies = board.color_at(first) == board.color_at(second)
    tie = Tie.COLOR if allies else Tie(0)
    if board.attacks_mask(first) >> second & 1 or board.attacks_mask(second) >> first & 1:
        tie |= Tie.DEFENSE if allies else Tie.ATTACK
    if chess.BB_KING_ATTACKS[first] >> second & 1:
        tie |= Tie.NEARNESS
    if board.piece_type_at(first) == board.piece_type_at(second):
        tie |= Tie.KIND
    return tie


def contacts(board: chess.BaseBoard) -> Iterator[tuple[chess.Square, chess.Square, Tie]]:
    """Each pair of men, once, of which one attacks, defends or stands next to the other."""
    pairs = {
        (min(square, other), max(square, other))
        for square in chess.scan_forward(board.occupied)
        for other in chess.scan_forward((board.attacks_mask(square) | chess.BB_KING_ATTACKS[square]) & board.occupied)
    }
    return ((first, second, tie_between(board, first, second)) for first, second in sorted(pairs))


def bonds_of(board: chess.BaseBoard) -> Bonds:
    """For each man, the men that are bound to it, and how."""
    bonds: Bonds = {square: {} for square in chess.scan_forward(board.occupied)}
    for first, second, tie in contacts(board):
        if binds(tie):
            bonds[first][second] = bonds[second][first] = tie
    return bonds


def binds(tie: Tie) -> bool:
    # Being of one kind as well, as two rooks that defend each other are, loosens nothing.
    return tie in BINDING or tie & ~Tie.KIND in BINDING


def by_salience(bonds: Bonds) -> list[chess.Square]:
    """The men, first the one with the most ties to others."""
    return sorted(bonds, key=lambda square: -sum(map(len, bonds[square].values())))
