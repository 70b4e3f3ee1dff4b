"""What the coach needs to know of a maxim in order to talk about it: plain data, kept from run to run."""

from __future__ import annotations

from typing import Any, NamedTuple


class Nature(NamedTuple):
    """Of one piece of advice."""

    is_base: bool
    """It weighs every move of some kind of man by a table, and so names no idea."""
    is_about_material: bool
    is_about_mate: bool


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


class Probe(NamedTuple):
    """A variant of one piece of advice. It fires with more in its crux, or when just one `clause` fails."""

    maxim: int
    """Its place in the chunk."""
    claim: int
    wordings: tuple[Wording, ...] = ()
    clause: str = ""
    failure: str = ""
    """What to say of that clause, when there is no man or place to say it of."""

    @classmethod
    def from_json(cls, stored: list[Any]) -> Probe:
        maxim, claim, wordings, clause, failure = stored
        return cls(maxim, claim, tuple(Wording(*wording) for wording in wordings), clause, failure)
