"""What sort of thing a phrase names, as far as can be told without a board."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from marla.language.meaning import ALL_KINDS, Kind


class Sort(Enum):
    MAN = "man"
    SQUARE = "square"
    FILE = "file"
    RANK = "rank"
    DIAGONAL = "diagonal"
    WING = "wing"
    REGION = "region"  # a list, or a choice among places of different sorts
    UNKNOWN = "thing"  # a pronoun that is not yet resolved, or the object of a defined verb


class Category(NamedTuple):
    sort: Sort
    kinds: frozenset[Kind] = ALL_KINDS
    named: bool = False  # a place that is the same on every board: e4, the e-file, the center
    lineage: frozenset[str] = frozenset()  # the keys of the terms that it is known to fall under
    enemy: bool = False  # a term for men whose definition gives it to the opponent

    @property
    def is_man(self) -> bool:
        return self.sort is Sort.MAN

    @property
    def is_place(self) -> bool:
        return self.sort not in (Sort.MAN, Sort.UNKNOWN)

    @property
    def is_region(self) -> bool:
        return self.is_place and self.sort is not Sort.SQUARE

    def within(self, other: "Category") -> bool:
        """Whether this is the other's noun, or a narrower one."""
        return self.sort is other.sort and self.kinds <= other.kinds and self.lineage >= other.lineage

    def overlaps(self, other: "Category") -> bool:
        if Sort.UNKNOWN in (self.sort, other.sort):
            return True
        if self.is_region and other.is_region and Sort.REGION in (self.sort, other.sort):
            return True
        return self.sort is other.sort and bool(self.kinds & other.kinds)


UNKNOWN = Category(Sort.UNKNOWN)


def widest(categories: Sequence[Category]) -> Category:
    """The category of a choice among these."""
    sorts = {category.sort for category in categories} - {Sort.UNKNOWN} or {Sort.UNKNOWN}
    return Category(
        sorts.pop() if len(sorts) == 1 else Sort.REGION,
        frozenset().union(*(category.kinds for category in categories)),
        all(category.named for category in categories),
        frozenset.intersection(*(category.lineage for category in categories)),
        all(category.enemy for category in categories),
    )
