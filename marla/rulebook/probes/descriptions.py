"""What the coach needs to know of a maxim in order to talk about it: plain data, kept from run to run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class AdviceTraits(NamedTuple):
    """What one piece of advice is about."""

    is_base: bool  # it weighs every move of some kind of man by a table, and so names no idea
    is_about_material: bool
    is_about_mate: bool
    is_about_the_last_move: bool
    given: Sequence[str] = ()  # the named conditions that hold whenever it fires, as in "you have the bishop pair"


class Wording(NamedTuple):
    """How to speak of the men or places that a phrase names."""

    place: int  # the phrase's index in its probe's crux
    is_man: bool
    predicate: str = ""  # as in "is pinned"
    plural: str = ""  # as in "are pinned"
    verb: str = ""  # what the move does to them, as in "attacks"
    is_later: bool = False  # the predicate holds once the move is made
    is_feature: bool = False  # it has a chess name, such as "pinned" or "an outpost"
    is_attack: bool = False  # all that is said of them is that the move attacks them
    is_noun: bool = False  # the predicate is a noun, as in "is an outpost"


class Probe(NamedTuple):
    """A variant of one piece of advice. It fires with more in its crux, or when just one `clause` fails."""

    maxim: int  # the maxim's index in its chunk
    advice_index: int
    wordings: tuple[Wording, ...] = ()
    clause: str = ""
    failure: str = ""  # what to say of that clause, when there is no man or place to say it of
    is_faint: bool = False  # so many moves miss in this way that it is worth saying only of the user's own maxims

    @classmethod
    def from_json(cls, stored: list[Any]) -> Probe:
        maxim, advice_index, wordings, *rest = stored
        return cls(maxim, advice_index, tuple(Wording(*wording) for wording in wordings), *rest)
