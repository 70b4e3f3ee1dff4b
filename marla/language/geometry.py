"""The board's lines as masks: a1 is bit 0 and h8 bit 63."""

from collections.abc import Iterable

FILE_LETTERS = "abcdefgh"
FILES = tuple(0x0101010101010101 << file for file in range(8))
RANKS = tuple(0xFF << 8 * rank for rank in range(8))
BOARD = (1 << 64) - 1
QUEENSIDE = sum(FILES[:4])
KINGSIDE = sum(FILES[4:])
DIAGONALS = tuple(
    sorted(
        sum(1 << square for square in range(64) if square % 8 + slope * (square // 8) == constant)
        for slope, constants in ((1, range(1, 14)), (-1, range(-6, 7)))
        for constant in constants
    )
)


def square_mask(name: str) -> int:
    return FILES[FILE_LETTERS.index(name[0])] & RANKS[int(name[1]) - 1]


def square_name(square: int) -> str:
    return f"{FILE_LETTERS[square % 8]}{square // 8 + 1}"


def mirrored(mask: int) -> int:
    return int.from_bytes(mask.to_bytes(8, "little"), "big")


def union(masks: Iterable[int]) -> int:
    whole = 0
    for mask in masks:
        whole |= mask
    return whole
