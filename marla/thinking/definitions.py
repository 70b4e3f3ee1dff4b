"""Learned chunks, said in English."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import chess

from marla.thinking.men import BLACK, Man
from marla.thinking.net import Net

FEWEST_MEN = 3
CANDIDATES = 1_000
MOST_SHARED = 0.5  # of the men of two chunks, or else they are much the same


@dataclass(frozen=True)
class Formation:
    men: tuple[Man, ...]
    frequency: float

    @property
    def name(self) -> str:
        """The same men always get the same name, so that a maxim about it never comes to mean something else."""
        return f"the {'-'.join(map(_label, self.men))} formation"

    @property
    def sentence(self) -> str:
        return f"You have {self.name} when {' and '.join(map(_clause, self.men))}."


def frequent_formations(net: Net, count: int) -> list[Formation]:
    """The chunks that account for the most men, leaving out those much like a better one."""
    if not count:
        return []
    images = {tuple(sorted(chunk.image, key=_order)) for chunk in net.chunks[:CANDIDATES]}
    formations = [Formation(men, net.frequency(men)) for men in sorted(images) if len(men) >= FEWEST_MEN]
    formations.sort(key=lambda formation: -formation.frequency * len(formation.men))
    return list(islice(_distinct(formations), count))


def _distinct(formations: list[Formation]) -> Iterator[Formation]:
    kept: list[set[Man]] = []
    for formation in formations:
        men = set(formation.men)
        forms = men, set(map(Man.mirrored, men))
        if all(len(form & other) < MOST_SHARED * len(form | other) for form in forms for other in kept):
            kept.append(men)
            yield formation


def _order(man: Man) -> tuple[bool, int, int, int]:
    return man.code > BLACK, -man.piece.piece_type, chess.square_file(man.square), man.square


def _label(man: Man) -> str:
    letter = "" if man.piece.piece_type == chess.PAWN else man.piece.symbol().upper()
    return f"{'x' if man.code > BLACK else ''}{letter}{chess.square_name(man.square)}"


def _clause(man: Man) -> str:
    owner = "your opponent has" if man.code > BLACK else "you have"
    return f"{owner} a {chess.piece_name(man.piece.piece_type)} on {chess.square_name(man.square)}"
