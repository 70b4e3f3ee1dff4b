"""The built-in nouns, adjectives and verbs: geometry and the rules of the game, and no chess judgement."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from marla.language.categories import UNKNOWN, Category, Sort
from marla.language.geometry import (
    BOARD,
    DIAGONALS,
    FILE_LETTERS,
    FILES,
    KINGSIDE,
    QUEENSIDE,
    RANKS,
    square_name,
)
from marla.language.meaning import ALL_KINDS, Kind
from marla.language.syntax.numbers import ORDINALS


class Noun(NamedTuple):
    name: str
    category: Category
    masks: tuple[int, ...] = ()  # a region's items, or the one mask of the squares that a man or a square is among


def _men(name: str, *kinds: Kind) -> Noun:
    return Noun(name, Category(Sort.MAN, frozenset(kinds)))


def _named(name: str, sort: Sort, mask: int) -> Noun:
    return Noun(name, Category(sort, named=True), (mask,))


MAN = _men("man", *ALL_KINDS)
PIECE = _men("piece", Kind.KNIGHT, Kind.BISHOP, Kind.ROOK, Kind.QUEEN)
MINOR_PIECE = _men("minor piece", Kind.KNIGHT, Kind.BISHOP)
MAJOR_PIECE = _men("major piece", Kind.ROOK, Kind.QUEEN)
MEN_BY_KIND = {kind: _men(kind.name.lower(), kind) for kind in Kind}
KING, QUEEN = MEN_BY_KIND[Kind.KING], MEN_BY_KIND[Kind.QUEEN]
SQUARE = Noun("square", Category(Sort.SQUARE))
THING = Noun("thing", UNKNOWN)
WINGS = {"queenside": _named("queenside", Sort.WING, QUEENSIDE), "kingside": _named("kingside", Sort.WING, KINGSIDE)}
HALF = _named("half of the board", Sort.REGION, sum(RANKS[:4]))
SQUARES = {square_name(square): _named(square_name(square), Sort.SQUARE, 1 << square) for square in range(64)}
REGIONS = [
    Noun("file", Category(Sort.FILE), FILES),
    Noun("rank", Category(Sort.RANK), RANKS),
    Noun("diagonal", Category(Sort.DIAGONAL), DIAGONALS),
    Noun("wing", Category(Sort.WING), (QUEENSIDE, KINGSIDE)),
]
COMMON_PLACES = [SQUARE, *REGIONS]
COMMON_NOUNS = [*MEN_BY_KIND.values(), MINOR_PIECE, MAJOR_PIECE, PIECE, MAN, *COMMON_PLACES]  # narrowest first


def nouns() -> Iterator[tuple[str, Noun]]:
    """Every way to write a built-in noun."""
    for noun in (*COMMON_NOUNS, *WINGS.values()):
        yield noun.name, noun
    yield from (("heavy piece", MAJOR_PIECE), ("chessman", MAN), ("chessmen", MAN), ("flank", REGIONS[-1]))
    yield from ((words, MAN) for words in ("anything", "something", "everything", "thing"))
    yield from (
        ("board", _named("board", Sort.REGION, BOARD)),
        ("half", HALF),
        (HALF.name, HALF),
        ("side of the board", HALF),
    )
    for name, noun in SQUARES.items():
        yield from ((name, noun), (f"square {name}", noun), (f"{name} square", noun))
    for side in ("king", "queen"):
        yield from ((words, WINGS[f"{side}side"]) for words in (f"{side} side", f"{side}'s side"))
    yield from _files()
    yield from _ranks()
    yield from _diagonals()


def _files() -> Iterator[tuple[str, Noun]]:
    for letter, mask in zip(FILE_LETTERS, FILES, strict=True):
        file = _named(f"{letter}-file", Sort.FILE, mask)
        pawn = Noun(f"{letter}-pawn", Category(Sort.MAN, frozenset({Kind.PAWN}), lineage=frozenset({letter})), (mask,))
        yield from ((file.name, file), (pawn.name, pawn))
        if letter in "de":
            owner = "queen" if letter == "d" else "king"
            yield from ((f"{owner} pawn", pawn), (f"{owner}'s pawn", pawn))
        if letter != "a":  # "a file" is any file
            yield from ((f"{letter} file", file), (f"{letter} pawn", pawn))


def _ranks() -> Iterator[tuple[str, Noun]]:
    numerals = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"]
    for number, (ordinal, numeral) in enumerate(zip(ORDINALS, numerals, strict=True)):
        rank = _named(f"{ordinal} rank", Sort.RANK, RANKS[number])
        spellings = [ordinal, numeral, rank.name, f"{numeral} rank", f"rank {number + 1}"]
        spellings += {0: ["back rank", "home rank"], 7: ["last rank"]}.get(number, [])
        yield from ((words, rank) for words in spellings)


def _diagonals() -> Iterator[tuple[str, Noun]]:
    for mask in DIAGONALS:
        left, right = sorted(square_name(bit.bit_length() - 1) for bit in (mask & -mask, mask))
        diagonal = _named(f"{left}-{right} diagonal", Sort.DIAGONAL, mask)
        for ends in (f"{left}-{right}", f"{right}-{left}"):
            yield from ((f"{ends} diagonal", diagonal), (f"diagonal {ends}", diagonal))


MEN, SQUARE_ONLY, ANYTHING = MAN.category, SQUARE.category, UNKNOWN
ADJECTIVES = {
    "attacked": ANYTHING,
    "unattacked": ANYTHING,
    "defended": ANYTHING,
    "undefended": ANYTHING,
    "pinned": MEN,
    "unpinned": MEN,
    "unmoved": MEN,
    "weakest": MEN,
    "strongest": MEN,
    "most advanced": ANYTHING,
    "least advanced": ANYTHING,
    "light-squared": MEN,
    "dark-squared": MEN,
    "light": SQUARE_ONLY,
    "dark": SQUARE_ONLY,
    "empty": ANYTHING,
    "occupied": ANYTHING,
}
ADJECTIVE_SYNONYMS = {
    "protected": "defended",
    "guarded": "defended",
    "supported": "defended",
    "unprotected": "undefended",
    "unguarded": "undefended",
    "unsupported": "undefended",
    "under attack": "attacked",
    "least valuable": "weakest",
    "cheapest": "weakest",
    "most valuable": "strongest",
    "light-colored": "light",
    "dark-colored": "dark",
    "white": "light",
    "black": "dark",
    "furthest advanced": "most advanced",
    "vacant": "empty",
    "unoccupied": "empty",
}


class Role(Enum):
    """What a verb's object is to the move."""

    NONE = auto()
    MOVER = auto()
    VICTIM = auto()
    TARGET = auto()  # an enemy man, or a place
    WARD = auto()  # a man of the mover's, or a place
    PRODUCT = auto()  # counted before and after the move, and the mover's unless it says otherwise
    COUNTED = auto()  # likewise, and either side's
    ANY = auto()


class Verb(NamedTuple):
    name: str
    role: Role = Role.NONE
    needs_object: bool = False
    may_castle: bool = False  # if no mover is named


VERBS = {
    verb.name: verb
    for verb in [
        Verb("move", Role.MOVER),
        Verb("advance", Role.MOVER),
        Verb("retreat", Role.MOVER),
        Verb("promote", Role.MOVER),
        Verb("capture", Role.VICTIM),
        Verb("recapture", Role.VICTIM),
        Verb("trade", Role.MOVER),
        Verb("attack", Role.TARGET, needs_object=True),
        Verb("defend", Role.WARD, needs_object=True),
        Verb("fork", Role.TARGET),
        Verb("pin", Role.TARGET),
        Verb("uncover an attack on", Role.TARGET, needs_object=True),
        Verb("give check", may_castle=True),
        Verb("give mate", may_castle=True),
        Verb("castle", may_castle=True),
        Verb("castle kingside", may_castle=True),
        Verb("castle queenside", may_castle=True),
        Verb("repeat the position"),
        Verb("create", Role.PRODUCT, needs_object=True, may_castle=True),
        Verb("get rid of", Role.COUNTED, needs_object=True, may_castle=True),
    ]
}
# The grammar spells these out itself, since what follows them is not a plain object.
PLAY, EITHER = Verb("play"), Verb("either")
THREATEN, ALLOW, PREVENT = (Verb(name, may_castle=True) for name in ("threaten", "allow", "prevent"))


class Saying(NamedTuple):
    """A way to say a verb, and what it adds to it."""

    verb: str
    modifier: str = ""
    needs_destination: bool = False
    is_entering: bool = False  # its object is where to


SAYINGS = {name: Saying(name) for name in VERBS} | {
    "play": Saying("move"),
    "put": Saying("move", needs_destination=True),
    "place": Saying("move", needs_destination=True),
    "bring": Saying("move", needs_destination=True),
    "sacrifice": Saying("move", "at_a_loss"),
    "push": Saying("advance"),
    "take": Saying("capture"),
    "win": Saying("capture", "at_a_profit"),
    "take back": Saying("recapture"),
    "swap": Saying("trade"),
    "exchange": Saying("trade"),
    "control": Saying("attack"),
    "protect": Saying("defend"),
    "guard": Saying("defend"),
    "support": Saying("defend"),
    "check": Saying("give check"),
    "give a check": Saying("give check"),
    "mate": Saying("give mate"),
    "checkmate": Saying("give mate"),
    "give checkmate": Saying("give mate"),
    "castle short": Saying("castle kingside"),
    "castle long": Saying("castle queenside"),
    "give up": Saying("move", "given_up"),
    "sacrifice material": Saying("move", "at_a_loss"),
    "lose material": Saying("move", "at_a_loss"),
    "win material": Saying("capture", "at_a_profit"),
    "gain material": Saying("capture", "at_a_profit"),
}
SYNONYMS = {
    Saying("move", needs_destination=True): "get, send, shift, swing, slide, transfer, position, station, plant, "
    "walk, run, head, go, land, step, reroute, relocate, maneuver, swing over, bring over",
    Saying("move"): "move away, move over",
    Saying("move", is_entering=True): "reach, enter, invade, penetrate",
    Saying("give mate"): "mate in one, give mate in one, checkmate in one, deliver mate in one",
    Saying(
        "advance"
    ): "march, march forward, walk forward, run forward, move forward, move up, push forward, bring forward, bring up",
    Saying("retreat"): "withdraw, move back, move backward, pull back, bring back, drop back",
    Saying("capture"): "grab, snatch, pick off, pick up",
    Saying("recapture"): "capture back, retake",
    Saying("trade"): "trade off, exchange off, swap off, trade away",
    Saying("attack"): "hit, target, pressure, put pressure on, put more pressure on, "
    "add pressure on, pile up on, pile on, aim at, go after, cover, "
    "take control of, fight for",
    Saying("defend"): "reinforce, back up",
    Saying("create"): "establish, form, set up, obtain",
    Saying("get rid of"): "eliminate, remove",
    Saying("uncover an attack on"): "discover an attack on, unmask an attack on",
    Saying("repeat the position"): "repeat moves, repeat positions",
}
SAYINGS |= {words: saying for saying, all_words in SYNONYMS.items() for words in all_words.split(", ")}
PARTICLES = ("out", "off", "away", "up", "down", "back", "backward", "forward", "over")  # these may follow the object
# Verbs as nouns. None stands for a threat, which is to win a man.
DEEDS: dict[str, Saying | None] = {
    **{name: SAYINGS[name] for name in ("move", "advance", "push", "retreat", "capture", "recapture", "trade")},
    **{name: SAYINGS[name] for name in ("exchange", "sacrifice", "fork", "pin", "check", "mate", "checkmate")},
    "mate in one": SAYINGS["mate"],
    "discovered attack": SAYINGS["uncover an attack on"],
    "draw by repetition": SAYINGS["repeat the position"],
    "promotion": SAYINGS["promote"],
    "repetition": SAYINGS["repeat the position"],
    "threat": None,
}
