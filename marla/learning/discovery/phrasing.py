"""Which atoms go together, and the English for them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from marla.language.syntax.words import gerund, with_article
from marla.learning.discovery.atoms import Atom, Role

_MOST = {Role.CONDITION: 2, Role.DEED: 2}  # and one of each other role
_ENDINGS = {Role.PROSPECT, Role.EFFECT}
_MODIFIERS = (Role.ORIGIN, Role.GOAL, Role.HEADING, Role.OUTCOME)
_OPPOSITES = {"is": "is not", "can": "cannot", "has": "has not", "attacks": "does not attack"}
_OPPOSITES |= {"defends": "does not defend", "moved": "did not move"}


class Part(NamedTuple):
    atom: Atom
    denied: bool = False


def open_roles(parts: Sequence[Part]) -> set[Role]:
    """The roles of which one more atom may be added."""
    taken = Counter(part.atom.role for part in parts)
    roles = {role for role in Role if taken[role] < _MOST.get(role, 1)}
    if taken[Role.DEED] + taken[Role.PROSPECT] > 1:
        roles -= {Role.DEED, Role.PROSPECT}
    return roles - _ENDINGS if any(map(_must_end, parts)) else roles


def deniable_roles(parts: Sequence[Part]) -> set[Role]:
    """One denial is as much as a reader wants, and "Move without capturing" would be a poor "Don't capture"."""
    if any(part.denied for part in parts) or all(part.atom.role is Role.CONDITION for part in parts):
        return set()
    deeds = set() if any(map(_must_end, parts)) else {Role.DEED, Role.PROSPECT}
    return open_roles(parts) & {Role.CONDITION, Role.TRAIT, *deeds}


def _must_end(part: Part) -> bool:
    """Whether any modifier after it would be read as part of it."""
    return part.atom.role in _ENDINGS or (part.denied and part.atom.role is Role.DEED)


def sentence(parts: Sequence[Part], opening: str = "") -> str:
    """`opening` gives the grade: "prefer to", "don't", or nothing."""
    conditions = [part for part in parts if part.atom.role is Role.CONDITION]
    provided = " and ".join(part.atom.words for part in conditions if not part.denied)
    unless = " or ".join(part.atom.words for part in conditions if part.denied)
    advice = f"{opening} {_strategy(parts)}".strip()
    text = (f"if {provided}, " if provided else "") + advice + (f" unless {unless}" if unless else "")
    return f"{text[0].upper()}{text[1:]}."


def _strategy(parts: Sequence[Part]) -> str:
    def of(*roles: Role) -> list[Part]:
        return [part for role in roles for part in parts if part.atom.role is role]

    mover, deeds = _mover(of(Role.MOVER), of(Role.TRAIT)), sorted(of(Role.DEED, Role.PROSPECT), key=_must_end)
    modifiers = [part.atom.words for part in of(*_MODIFIERS)]
    main = next((part for part in deeds if not part.denied), None)
    if main and main.atom.role is Role.PROSPECT and (mover or modifiers or deeds[1:]):
        main = None
    if main and main.atom.words.startswith(("create", "get rid of")) and (mover or of(*_MODIFIERS[:-1])):
        main = None  # "Create a passed pawn toward the center" would read, but it is not English
    if main and not of(Role.DIRECTION):
        deeds.remove(main)
        head = [main.atom.words, f"with {mover}" if mover else ""]
    else:
        head = [next((part.atom.words for part in of(Role.DIRECTION)), "move"), mover or "a man"]
    sides = [f"{'without' if part.denied else 'while'} {gerund(part.atom.words)}" for part in deeds]
    return " ".join(filter(None, [*head, *modifiers, *sides, *(part.atom.words for part in of(Role.EFFECT))]))


def _mover(movers: list[Part], traits: list[Part]) -> str:
    noun = movers[0].atom.words if movers else "a man" if traits else ""
    if not traits:
        return noun
    that, verb, *rest = traits[0].atom.words.split()
    if traits[0].denied:
        return " ".join([noun, that, _OPPOSITES[verb], *rest])
    if verb == "is" and len(rest) == 1 and (bare := re.fullmatch(r"an? (.+)", noun)):
        return with_article(f"{rest[0]} {bare[1]}")
    return f"{noun} {traits[0].atom.words}"
