"""What may stand on a set's squares, as bits: six kinds of man for each color, and one for nothing."""

from collections.abc import Iterable

from marla.language.meaning import STRENGTH, Kind

OF_COLOR = (0b111111, 0b111111 << 6)
ANY_MAN = OF_COLOR[0] | OF_COLOR[1]
NOTHING = 1 << 12
ANYTHING = ANY_MAN | NOTHING


def of_kinds(kinds: Iterable[int]) -> int:
    return sum(0b1000001 << (kind - 1) for kind in kinds)


PAWNS = of_kinds([Kind.PAWN])
KINGS = of_kinds([Kind.KING])
BY_STRENGTH = [of_kinds(kind for kind in Kind if STRENGTH[kind] == value) for value in sorted(set(STRENGTH.values()))]
_USUAL_NUMBERS = [6, 2, 2, 2, 1, 1] * 2 + [16]


def after_a_move(occupants: int) -> int:
    """A pawn may have been promoted."""
    for color in OF_COLOR:
        if occupants & color & PAWNS:
            occupants |= color & ~KINGS
    return occupants


def usual_number(occupants: int) -> int:
    """A guess at how many items a set holds, for choosing the shorter loop."""
    return sum(number for bit, number in enumerate(_USUAL_NUMBERS) if occupants >> bit & 1)
