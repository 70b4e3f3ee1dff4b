"""The qualifiers that relate a noun to other phrases: how each is worded, what can take it, and what it takes."""

from enum import Enum
from typing import NamedTuple

from marla.language.categories import Category, Sort
from marla.language.syntax import lexicon
from marla.language.syntax.tree import Able, Facing, Junction, Link, Phrase, Qualifier, Quality, Step, With
from marla.language.syntax.words import with_article


class Takes(Enum):
    MEN = "a man"
    PLACES = "a place"
    POINTS = "a man or a square"
    ANYTHING = "anything"

    def admits(self, category: Category) -> bool:
        if self is Takes.ANYTHING or category.sort is Sort.UNKNOWN:
            return True
        if self is Takes.POINTS:
            return not category.is_region
        return category.is_man == (self is Takes.MEN)


class Entry(NamedTuple):
    wording: str  # after "that"; {0} and {1} are the operands
    subject: Takes = Takes.ANYTHING
    operands: tuple[Takes, ...] = (Takes.ANYTHING,)
    is_place: bool = False
    as_a_set: bool = False  # its operands are measured or counted as a whole, and so bind nothing
    is_superlative: bool = False


MEN, PLACES, POINTS, ANYTHING = Takes
RELATIONS = {
    "on": Entry("is on {0}", operands=(PLACES,), is_place=True),
    "next_to": Entry("is next to {0}", is_place=True),
    "within": Entry("is within {squares} of {0}", is_place=True),
    "closer": Entry("is closer to {0} than {1} is", operands=(ANYTHING, ANYTHING), is_place=True, as_a_set=True),
    "further": Entry("is further from {0} than {1} is", operands=(ANYTHING, ANYTHING), is_place=True, as_a_set=True),
    "between": Entry("is between {0} and {1}", operands=(ANYTHING, ANYTHING), is_place=True),
    "same_file": Entry("is on the same file as {0}", is_place=True),
    "neighboring_file": Entry("is on a neighboring file to {0}", is_place=True),
    "either_file": Entry("is on the same or a neighboring file to {0}", is_place=True),
    "same_rank": Entry("is on the same rank as {0}", is_place=True),
    "same_diagonal": Entry("is on the same diagonal as {0}", is_place=True),
    "same_wing": Entry("is on the same wing as {0}", is_place=True),
    "opposite_wing": Entry("is on the opposite wing to {0}", operands=(POINTS,), is_place=True),
    "same_color": Entry("is on the same color as {0}", is_place=True),
    "opposite_color": Entry("is on the opposite color to {0}", is_place=True),
    "knights_move": Entry("is a knight's move from {0}", is_place=True),
    "bishops_move": Entry("is a bishop's move from {0}", is_place=True),
    "rooks_move": Entry("is a rook's move from {0}", is_place=True),
    "queens_move": Entry("is a queen's move from {0}", is_place=True),
    "attacks": Entry("attacks {0}", MEN),
    "defends": Entry("defends {0}", MEN),
    "pins": Entry("pins {0}", MEN, (MEN, MEN)),
    "x_rays": Entry("x-rays {0}", MEN, (ANYTHING, MEN)),
    "attacked": Entry("is attacked by {0}", operands=(MEN,)),
    "defended": Entry("is defended by {0}", operands=(MEN,)),
    "x_rayed": Entry("is x-rayed by {0}", operands=(MEN, MEN)),
    "pinned": Entry("is pinned by {0}", MEN, (MEN, MEN)),
    "pinned_to": Entry("is pinned to {0}", MEN, (MEN,)),
    "attacked_more": Entry("is attacked more often than it is defended"),
    "defended_more": Entry("is defended more often than it is attacked"),
    "winnable": Entry("can be won", MEN),
    "capturable": Entry("can be captured", MEN),
    "reach": Entry("can reach {0} in {moves}", MEN),
    "just_moved": Entry("just moved", MEN),
    "moved_last_turn": Entry("moved last turn", MEN),
    "just_vacated": Entry("was just vacated", PLACES),
    "vacated_last_turn": Entry("was vacated last turn", PLACES),
    "has_moved": Entry("has moved", MEN),
    "stronger_than": Entry("is stronger than {0}", MEN, (MEN,)),
    "weaker_than": Entry("is weaker than {0}", MEN, (MEN,)),
    "more_advanced": Entry("is more advanced than {0}", POINTS),
    "less_advanced": Entry("is less advanced than {0}", POINTS),
    "identity": Entry("is {0}", as_a_set=True),
    "nearest": Entry("is nearest to {0}", as_a_set=True, is_superlative=True),
    "furthest": Entry("is furthest from {0}", as_a_set=True, is_superlative=True),
    "attacks_highest": Entry("attacks the most {0}", MEN, as_a_set=True, is_superlative=True),
    "attacks_lowest": Entry("attacks the fewest {0}", MEN, as_a_set=True, is_superlative=True),
    "defends_highest": Entry("defends the most {0}", MEN, as_a_set=True, is_superlative=True),
    "defends_lowest": Entry("defends the fewest {0}", MEN, as_a_set=True, is_superlative=True),
}
# The word before a second operand that may be left out.
SECOND_OPERANDS = {"x_rays": "through", "x_rayed": "through", "pins": "to", "pinned": "to"}
SUPERLATIVE_ADJECTIVES = {"weakest", "strongest", "most advanced", "least advanced"}


def is_place(qualifier: Qualifier) -> bool:
    return isinstance(qualifier, Facing | Step) or (isinstance(qualifier, Link) and RELATIONS[qualifier.name].is_place)


def is_link(qualifier: Qualifier, *names: str) -> bool:
    return isinstance(qualifier, Link) and qualifier.name in names


def is_superlative(qualifier: Qualifier) -> bool:
    """Whether it picks from among the items that the rest of its phrase names."""
    if isinstance(qualifier, Junction):
        return any(map(is_superlative, qualifier.parts))
    if isinstance(qualifier, Quality):
        return not qualifier.terms and qualifier.adjective.built_in in SUPERLATIVE_ADJECTIVES
    return isinstance(qualifier, Link) and RELATIONS[qualifier.name].is_superlative


def can_describe(qualifier: Qualifier, category: Category) -> bool:
    """Whether the qualifier means anything when it is said of a noun of this category."""
    match qualifier:
        case Link(name="identity"):
            other = qualifier.operands[0].category
            return Sort.UNKNOWN in (category.sort, other.sort) or category.is_man == other.is_man
        case Link():
            return RELATIONS[qualifier.name].subject.admits(category)
        case Quality():
            return has_built_in_sense(qualifier, category) or _has_defined_sense(qualifier, category)
        case Junction():
            return all(can_describe(part, category) for part in qualifier.parts)
        case With():
            return not (category.is_man and qualifier.on_it)
        case Able():
            return MEN.admits(category)
    return True


def takes_readily(qualifier: Qualifier, category: Category) -> bool:
    """A region leaves most qualifiers to an earlier noun: `a rook on an open file that is attacked`."""
    if not can_describe(qualifier, category):
        return False
    if not category.is_region:
        return True
    match qualifier:
        case Junction():
            return all(takes_readily(part, category) for part in qualifier.parts)
        case Quality():
            return _has_defined_sense(qualifier, category)
        case With():
            return qualifier.on_it
    return is_link(qualifier, "between", "identity")


def has_built_in_sense(quality: Quality, category: Category) -> bool:
    name = quality.adjective.built_in
    if name in ("empty", "occupied"):
        return PLACES.admits(category)
    if name in ("most advanced", "least advanced"):
        return POINTS.admits(category)
    return bool(name) and lexicon.ADJECTIVES[name].overlaps(category)


def _has_defined_sense(quality: Quality, category: Category) -> bool:
    return any(noun.category.overlaps(category) for noun, _ in quality.adjective.terms)


def refusal(qualifier: Qualifier, phrase: Phrase | None) -> str:
    """Why the qualifier cannot be said of the phrase."""
    if phrase is None or (phrase.is_pronoun and can_describe(qualifier, phrase.category)):
        return "there is no noun before this that it could describe"
    noun = with_article(noun_of(phrase.category))
    match qualifier:
        case Junction() if not can_describe(qualifier, phrase.category):
            return refusal(next(part for part in qualifier.parts if not can_describe(part, phrase.category)), phrase)
        case Quality():
            return f'"{qualifier.adjective.name}" is not said of {noun}'
        case With():
            return f'say where it stands in relation to the {noun_of(phrase.category)}, as in "with a pawn ahead of it"'
        case Link(name="identity"):
            return f"{noun} cannot be {with_article(noun_of(qualifier.operands[0].category))}"
        case Link() if not can_describe(qualifier, phrase.category):
            entry = RELATIONS[qualifier.name]
            verb = entry.wording.partition(" {")[0]
            return f'"{verb}" is said of {entry.subject.value}, and not of {noun}'
        case Able():
            return f"only a man can move, and not {noun}"
    return "there is no noun before this that it could describe"


def noun_of(category: Category) -> str:
    """The narrowest built-in noun for it."""
    nouns = (noun for noun in lexicon.COMMON_NOUNS if category.within(noun.category))
    return next((noun.name for noun in nouns), category.sort.value)
