"""What a man's tables give him on average. It is stored and shown as part of his worth, and not as part of the tables.

    "Knight value" endgame = 3.9
    "Knight value" endgame, includes the average of knight placement = 0.8

The kernel adds up whole tables, so its weight for the knight is the difference, 3.1. A file with no such lines, or a
rulebook that has lost the table, therefore needs no special care.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from marla.rulebook.slots import PHASES

AVERAGE_PART = re.compile(r"(middlegame|endgame), (includes|deducts) the (average|slope) of (.+)")


class Average(NamedTuple):
    table: str  # the `words_key` of its title
    phase: int
    pawns: float  # negative if the table costs the man something
    is_slope: bool  # the table is paid once, by how many such men there are

    def in_case(self, case: int) -> float:
        return self.pawns * case if self.is_slope else self.pawns

    @property
    def part(self) -> str:
        verb, noun = "deducts" if self.pawns < 0 else "includes", "slope" if self.is_slope else "average"
        return f"{PHASES[self.phase]}, {verb} the {noun} of {self.table}"


def averages_in(parts: Mapping[str, float]) -> list[Average]:
    return [
        Average(match[4], PHASES.index(match[1]), value if match[2] == "includes" else -value, match[3] == "slope")
        for part, value in parts.items()
        if (match := AVERAGE_PART.fullmatch(part))
    ]


def shifted(worth: Iterable[float], averages: list[Average], sign: int) -> list[float]:
    """A worth's two weights, with the averages added or taken off."""
    return [
        round(value + sign * sum(average.pawns for average in averages if average.phase == phase), 5)
        for phase, value in enumerate(worth)
    ]
