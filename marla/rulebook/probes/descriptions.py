"""What the coach needs to know of a maxim in order to talk about it: plain data, kept from run to run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class Nature(NamedTuple):
    """Of one piece of advice."""

    is_base: bool
    """It weighs every move of some kind of man by a table, and so names no idea."""
    is_about_material: bool
    is_about_mate: bool
    is_about_the_last_move: bool
    given: Sequence[str] = ()
    """The named conditions that hold whenever it fires, as in "you have the bishop pair"."""


class Wording(NamedTuple):
    """How to speak of the men or places that a phrase names."""

    place: int
    """In its probe's crux."""
    is_man: bool
    predicate: str = ""
    """As in "is pinned"."""
    plural: str = ""
    verb: str = ""
    """What the move does to them, as in "attacks"."""
    is_later: bool = False
    """The predicate holds once the move is made."""
    is_feature: bool = False
    """It has a chess name, as "pinned" or "an outpost", and not only a place among the other men."""


class Probe(NamedTuple):
    """A variant of one piece of advice. It fires with more in its crux, or when just one `clause` fails."""

    maxim: int
    """Its place in the chunk."""
    advice_index: int
    wordings: tuple[Wording, ...] = ()
    clause: str = ""
    failure: str = ""
    """What to say of that clause, when there is no man or place to say it of."""
    is_faint: bool = False
    """So many moves miss in this way that it is worth saying only of the user's own maxims."""

    @classmethod
    def from_json(cls, stored: list[Any]) -> Probe:
        maxim, claim, wordings, *rest = stored
        return cls(maxim, claim, tuple(Wording(*wording) for wording in wordings), *rest)
