"""The pieces that new maxims are put together from: the grammar's own, and one for each use of each defined term.

They name men, places and relations, and judge nothing. Whether one is good or bad is for the games to say.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from marla.language import meaning as m
from marla.language.problems import LanguageError
from marla.language.syntax.directives import Definition, Form
from marla.language.syntax.words import gerund, with_article
from marla.rulebook.book import Rulebook


class Role(Enum):
    CONDITION = auto()  # "you have a passed pawn"
    MOVER = auto()  # "a knight"
    TRAIT = auto()  # of the mover: "that is attacked"
    DIRECTION = auto()  # "advance"
    DEED = auto()  # "capture a rook"
    ORIGIN = auto()  # "from the first rank"
    GOAL = auto()  # "to an open file"
    HEADING = auto()  # "toward the enemy king"
    OUTCOME = auto()  # "safely"
    PROSPECT = auto()  # "threaten to give mate", which would take any later modifier for its own
    EFFECT = auto()  # "so that the moved man is defended", which would too


class Atom(NamedTuple):
    role: Role
    words: str
    term: str = ""  # the key of the term that it uses


KINDS = ["pawn", "knight", "bishop", "rook", "queen", "king"]
MEN = [*KINDS, "minor piece", "major piece", "piece"]
RANKS = [f"the {rank} rank" for rank in ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")]
FILES = [f"the {file}-file" for file in "abcdefgh"]
REGIONS = [*RANKS, *FILES, "the kingside", "the queenside"]
NEWCOMER = "an enemy man that just moved"
LANDMARKS = ["the enemy king", "your king", "the enemy queen", NEWCOMER, "a friendly man that moved last turn"]

# What may be said of a man or a square, after "that is".
PLACINGS = [
    "attacked",
    "defended",
    "attacked more often than it is defended",
    *(f"attacked by an enemy {man}" for man in MEN),
    *(f"defended by a friendly {man}" for man in MEN),
    f"attacked by {NEWCOMER}",
    "defended by a friendly man that moved last turn",
    *(f"{near} {mark}" for near, mark in product(["next to", "within 2 squares of", "within 3 squares of"], LANDMARKS)),
    *(f"on the same {line} as {mark}" for line, mark in product(["file", "rank", "diagonal", "wing"], LANDMARKS[:3])),
    *(f"on the same color as {side} bishop" for side in ("a friendly", "an enemy")),
    *(
        f"{place} {side} pawn"
        for place, side in product(
            ["ahead of", "behind", "directly ahead of", "directly behind"], ["a friendly", "an enemy"]
        )
    ),
    "ahead of a friendly rook",
    "on the same file as an enemy rook",
    "next to a friendly pawn",
]
TRAITS = [
    "that can be won",
    "that is pinned",
    "that is pinned to your queen",
    "that is attacked by a weaker man",
    "that has moved",
    "that moved last turn",
    "that defends a friendly attacked man",
    *(f"that attacks an enemy {man}" for man in ("man", "pawn", "piece")),
    *(f"that defends a friendly {man}" for man in ("pawn", "piece", "rook")),
    *(f"that attacks at most {number} empty squares" for number in ("two", "four", "six")),
]
VICTIMS = ["that just moved", "that can be won", "that is pinned", "that is defended", "that is not defended"]
DEEDS = [
    "capture",
    "recapture",
    "give check",
    "give mate",
    "castle",
    "castle kingside",
    "castle queenside",
    "promote",
    "repeat the position",
    "attack two men",
    "attack two pieces",
    "capture the strongest enemy attacked man",
    "attack a square next to the enemy king",
    "attack two squares next to the enemy king",
    "defend a square next to your king",
    "defend an attacked man",
    f"defend a man that is attacked by {NEWCOMER}",
    *(f"attack {number} empty squares" for number in ("three", "five", "seven", "ten")),
    *(
        f"{verb} a {man}"
        for verb, man in product(["capture", "attack", "defend", "uncover an attack on"], [*MEN, "man"])
    ),
    *(f"pin a {man}" for man in ("man", "pawn", "knight", "piece")),
    *(
        f"{verb} a {man} {trait}"
        for verb, man, trait in product(["capture", "attack"], ["man", "pawn", "piece"], VICTIMS)
    ),
    *(f"defend a {man} {trait}" for man, trait in product(["man", "pawn", "piece"], VICTIMS[1:])),
]
THREATS = [
    "capture at a profit",
    "capture a piece at a profit",
    "give check safely",
    "give mate",
    "promote safely",
    "attack a piece with a pawn safely",
]
EFFECTS = [
    *(f"the moved man {predicate}" for predicate in ("is defended", "is not defended", "is attacked", "is pinned")),
    *(f"the moved man {predicate}" for predicate in ("is defended by a friendly pawn", "is attacked by a weaker man")),
    *(f"the moved man attacks at most {number} empty squares" for number in ("two", "four")),
    *(f"the moved man attacks {prey} that can be won" for prey in ("an enemy man", "an enemy piece", "two enemy men")),
    *(f"the moved man x-rays the enemy {man}" for man in ("king", "queen")),
    *(f"you have {number} {man} that can be won" for number, man in product(["a", "no"], ["man", "piece", "queen"])),
    *(f"your opponent has a {man} that can be won" for man in ("man", "piece")),
]
CONDITIONS = [
    "you are in check",
    "you are White",
    "you can recapture",
    "you can capture at a profit",
    "you can castle",
    *(f"your opponent threatens to {threat}" for threat in THREATS),
    *(f"{player} may still castle" for player in ("you", "your opponent")),
    *(f"you are {lead} in material" for lead in ("ahead", "behind")),
    *(f"it is {side} move {number}" for side, number in product(["before", "after"], [10, 15, 20, 30, 40])),
    *(f"there are at most {number} pieces" for number in ("two", "four", "six", "ten")),
    *(
        f"{player} {men}"
        for player, men in product(["you have", "your opponent has"], ["a queen", "a rook", "a knight"])
    ),
    *(f"{player} {men}" for player, men in product(["you have", "your opponent has"], ["a bishop", "two bishops"])),
    *(f"an enemy {kind} just moved" for kind in KINDS),
    *(f"a friendly {kind} moved last turn" for kind in KINDS),
    *(f"you have a {man} that can be won" for man in ("man", "pawn", "piece", "queen")),
    *(f"{king} is on the {wing}" for king, wing in product(["your king", "the enemy king"], ["kingside", "queenside"])),
]


def atoms_of(book: Rulebook) -> list[Atom]:
    """Some may not read, or never apply: `catalog` sorts those out. The plainest come first."""
    atoms = list(_grammar_atoms())
    for entry in book.terms:
        head = entry.source.directive
        if isinstance(head, Definition):
            atoms += (Atom(role, words, head.key) for role, words in _uses(head, book))
    return list(dict.fromkeys(atoms))


def _grammar_atoms() -> Iterator[Atom]:
    vacated = ["a square that was just vacated", "a square that was vacated last turn"]
    squares = [f"{file}{rank}" for file, rank in product("abcdefgh", range(1, 9))]
    listed = {
        Role.MOVER: [*(f"a {man}" for man in MEN if man != "king"), "your king", *map(with_article, _FILE_PAWNS)],
        Role.DIRECTION: ["advance", "retreat"],
        Role.OUTCOME: ["safely", "at a profit", "evenly", "at a loss"],
        Role.DEED: DEEDS,
        Role.TRAIT: [*(f"that is {placing}" for placing in PLACINGS), *TRAITS],
        Role.ORIGIN: [f"from {region}" for region in REGIONS],
        Role.GOAL: [
            *(f"to {place}" for place in [*REGIONS, *vacated, *squares]),
            *(f"to a square that is {placing}" for placing in PLACINGS),
            *(
                f"to a square that is not {placing}"
                for placing in ("attacked", "defended", "attacked by an enemy pawn")
            ),
            *(f"to a file with no {side}pawn on it" for side in ("", "friendly ")),
        ],
        Role.HEADING: [f"{way} {mark}" for way, mark in product(["toward", "away from"], [*LANDMARKS, *FILES[3:5]])],
        Role.PROSPECT: [
            *(f"{verb} to {threat}" for verb, threat in product(["threaten", "allow your opponent"], THREATS)),
            *(f"prevent your opponent from {gerund(threat)}" for threat in THREATS),
        ],
        Role.EFFECT: [f"so that {effect}" for effect in EFFECTS],
        Role.CONDITION: CONDITIONS,
    }
    return (Atom(role, words) for role, phrases in listed.items() for words in phrases)


_FILE_PAWNS = [f"{file}-pawn" for file in "abcdefgh"]


def _uses(head: Definition, book: Rulebook) -> Iterator[tuple[Role, str]]:
    if head.form is Form.CLAUSE:
        yield from ((Role.CONDITION, words) for words in _of_both_players(head.term))
    elif head.form is Form.VERB:
        objects = [f" a {man}" for man in ("man", "pawn", "piece")] if head.takes_object else [""]
        yield from ((Role.DEED, f"{head.term}{thing} {head.particle}".strip()) for thing in objects)
    elif (domain := _domain_of(head.term, book)) == m.MEN:
        yield from _uses_of_men(head.term)
    elif domain is not None:
        yield from _uses_of_places(head.term, is_one_region=isinstance(domain, m.Regions) and len(domain.masks) == 1)


def _domain_of(term: str, book: Rulebook) -> m.Domain | None:
    try:
        return None if " of a " in term else book.contents.notebook.reader.phrase(with_article(term)).variable.domain
    except LanguageError:
        return None


def _of_both_players(clause: str) -> Iterator[str]:
    yield clause
    if match := re.fullmatch(r"you (\S+)(.*)", clause):
        verb = {"have": "has", "are": "is", "can": "can", "may": "may"}.get(match[1], f"{match[1]}s")
        yield f"your opponent {verb}{match[2]}"
    elif clause.startswith("your "):
        yield f"the enemy {clause.removeprefix('your ')}"


def _uses_of_men(term: str) -> Iterator[tuple[Role, str]]:
    one, yours, theirs = with_article(term), f"a friendly {term}", f"an enemy {term}"
    adjective, _, noun = term.rpartition(" ")
    yield (Role.TRAIT, f"that is {adjective}") if adjective and noun == "man" else (Role.MOVER, one)
    if adjective and noun == "piece":
        yield from ((Role.MOVER, with_article(f"{adjective} {kind}")) for kind in KINDS[1:5])
    yield from ((Role.DEED, f"{verb} {one}") for verb in ("capture", "attack", "defend"))
    yield from ((Role.DEED, f"{verb} {men}") for verb, men in product(["create", "get rid of"], [yours, theirs]))
    yield from ((Role.HEADING, f"toward {men}") for men in (yours, theirs))
    if noun == "pawn":
        yield from (
            (Role.GOAL, f"to a square {at} {men}") for at, men in product(["ahead of", "behind"], [yours, theirs])
        )
    yield from ((Role.CONDITION, f"{player} {one}") for player in ("you have", "your opponent has"))


def _uses_of_places(term: str, is_one_region: bool) -> Iterator[tuple[Role, str]]:
    is_the = is_one_region or term.split()[-1] in ("rim", "edge", "zone", "field", "territory")
    for place in [f"the {term}", f"the enemy {term}"] if is_the else [with_article(term), f"an enemy {term}"]:
        yield Role.GOAL, f"to {place}"
        yield Role.ORIGIN, f"from {place}"
        yield Role.DEED, f"attack {place}"
        if is_the:
            yield from ((Role.HEADING, f"{way} {place}") for way in ("toward", "away from"))
        else:
            yield Role.CONDITION, f"there is {place}"
