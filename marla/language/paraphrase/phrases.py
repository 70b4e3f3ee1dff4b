"""Phrases and qualifiers in words."""

import re

from marla.language.meaning import Side
from marla.language.syntax import lexicon
from marla.language.syntax.lexicon import Noun
from marla.language.syntax.numbers import UNITS
from marla.language.syntax.relations import RELATIONS, SECOND_OPERANDS, is_link, is_place, is_superlative
from marla.language.syntax.tree import (
    EVERY,
    NO,
    SOME,
    Able,
    Action,
    Facing,
    Junction,
    Link,
    Phrase,
    Pronoun,
    Provided,
    Qualifier,
    Quality,
    Quantity,
    Recalled,
    Several,
    Step,
    Term,
    With,
)
from marla.language.syntax.words import plural, with_article
from marla.text import listed

NUMBER_WORDS = {value: word for word, value in UNITS.items() if value <= 10}
COMPARISON_WORDS = {">=": "at least", "<=": "at most", "==": "exactly", ">": "more than", "<": "fewer than"}
DIRECTIONS = {"ahead": "ahead of", "level": "level with", "behind": "behind"}
FILE_WORDS = {
    "": "",
    "same_file": " on the same file",
    "neighboring_file": " on a neighboring file",
    "either_file": " on the same or a neighboring file",
}
PLURAL_VERBS = {
    "is": "are",
    "was": "were",
    "has": "have",
    "does": "do",
    "attacks": "attack",
    "defends": "defend",
    "pins": "pin",
    "x-rays": "x-ray",
}
PARTICIPLES = {"attacks": "attacking", "defends": "defending", "pins": "pinning", "x-rays": "x-raying"}
DENIALS = {
    "is": "is not",
    "was": "was not",
    "can": "cannot",
    "has": "has not",
    "just": "has not just",
    "moved": "did not move",
}


def in_number_words(number: int, noun: str) -> str:
    return f"{NUMBER_WORDS.get(number, number)} {noun if number == 1 else plural(noun)}"


def on_or_in(place: Phrase) -> str:
    return "in" if isinstance(place.head, Term) and place.head.is_definite and len(place.head.body.masks) < 2 else "on"


def is_plural(phrase: Phrase) -> bool:
    if isinstance(phrase.head, Several):
        return phrase.head.conjunction == "and"
    return phrase.quantity.number > 1


class PhraseWords:
    def action(self, action: Action, in_ing: bool = False) -> str:
        raise NotImplementedError

    def inner_action(self, action: Action, in_ing: bool = False) -> str:
        raise NotImplementedError

    def operand(self, phrase: Phrase, with_side: bool = False, bare: bool = False) -> str:
        """In parentheses, if more words could otherwise be taken as part of it."""
        words = self.phrase(phrase, with_side, bare)
        is_open = _qualifiers_of(phrase) or isinstance(phrase.head, Several)
        return f"({words})" if is_open and not (isinstance(phrase.head, Several) and phrase.quantity != SOME) else words

    def phrase(self, phrase: Phrase, with_side: bool = False, bare: bool = False) -> str:
        """`with_side` spells out a default side, and `bare` is for a plural with no article."""
        words = self.noun_phrase(phrase, with_side, bare)
        if isinstance(phrase.head, Several) and _qualifiers_of(phrase):
            words = f"({words})"
        words += self.qualifiers(_qualifiers_of(phrase), is_plural(phrase) or bare)
        if isinstance(phrase.head, Several) and phrase.quantity != SOME:
            return f"{ {NO: 'none', EVERY: 'each'}.get(phrase.quantity) or _quantity(phrase.quantity) } of ({words})"
        return words

    def noun_phrase(self, phrase: Phrase, with_side: bool = False, bare: bool = False) -> str:
        """Without its qualifiers."""
        head = phrase.head
        if phrase.alias and head is not Pronoun.MOVED_MAN:
            return f"that {phrase.alias}"
        if isinstance(head, Pronoun):
            return head.value
        if isinstance(head, Several):
            if phrase.stands_for:
                return " or ".join(dict.fromkeys(map(self.noun_phrase, head.parts)))
            parts = [self.operand(part, with_side) for part in head.parts]
            return listed(parts, "and") if head.conjunction == "and" else " or ".join(parts)
        name = head.name
        is_many = (bare or phrase.quantity.number > 1) and not (
            phrase.category.named or phrase.referent or phrase.argument
        )
        is_many = is_many and not (bare and (head is lexicon.KING or any(map(is_superlative, phrase.adjectives))))
        before = [phrase.relative, *(_adjective(adjective) for adjective in phrase.adjectives)]
        words = " ".join(filter(None, [*before, plural(name) if is_many else name]))
        if phrase.argument:
            return self._function(phrase, phrase.argument, words)
        return _determined(phrase, head, words, with_side, bare and is_many)

    def _function(self, phrase: Phrase, argument: Phrase, words: str) -> str:
        assert isinstance(phrase.head, Noun | Term)
        owner = self.operand(argument)
        if isinstance(phrase.head, Noun) or (owner == "it" and phrase.quantity == SOME and phrase.side is None):
            return f"its {words}"
        if phrase.qualifiers and not (argument.is_pronoun or owner.endswith(")")):
            owner = f"({owner})"
        return f"{_determined(phrase, phrase.head, words, False, False)} of {owner}"

    def qualifiers(self, qualifiers: list[Qualifier], is_many: bool) -> str:
        words = [self.qualifier(qualifier, is_many) for qualifier in qualifiers]
        for index, qualifier in enumerate(qualifiers):
            is_loose = (
                isinstance(qualifier, With)
                and index + 1 < len(words)
                and " that " in _outside_parentheses(words[index])
            )
            if is_loose or (_is_compound(qualifier) and len(words) > 1):
                words[index] = f"({words[index]})"
        if len(words) == 1 and is_place(qualifiers[0]) and not qualifiers[0].negated:
            words[0] = words[0].split(" ", 2)[2]
        return " " + " and ".join(words) if words else ""

    def qualifier(self, qualifier: Qualifier, is_many: bool = False) -> str:
        if isinstance(qualifier, With):
            return f"{'without' if qualifier.negated else 'with'} {self._with(qualifier)}"
        if isinstance(qualifier, Junction) and _is_compound(qualifier):
            parts = [(self.qualifier(part, is_many), part) for part in qualifier.parts]
            wrapped = [f"({words})" if _is_compound(part) or isinstance(part, With) else words for words, part in parts]
            return f" {qualifier.conjunction} ".join(wrapped)
        return f"that {self.predicate(qualifier, is_many)}"

    def predicate(self, qualifier: Qualifier, is_many: bool = False) -> str:
        if isinstance(qualifier, Junction) and _is_compound(qualifier):
            parts = [
                f"({self.qualifier(p, is_many)})" if _is_compound(p) else self.predicate(p, is_many)
                for p in qualifier.parts
            ]
            return f" {qualifier.conjunction} ".join(parts)
        if isinstance(qualifier, Recalled):
            return self._positive(qualifier)
        verb, _, rest = self._positive(qualifier).partition(" ")
        if qualifier.negated:
            helper = None if isinstance(qualifier, With) else DENIALS.get(verb)
            verb = helper or f"does not {PLURAL_VERBS[verb]}"
        first, space, others = verb.partition(" ")
        return f"{PLURAL_VERBS.get(first, first) if is_many else first}{space}{others} {rest}"

    def description(self, qualifier: Qualifier) -> str:
        """Without "that is", where the language allows."""
        if isinstance(qualifier, Junction):
            return f" {qualifier.conjunction} ".join(map(self.description, qualifier.parts))
        verb, _, rest = self._positive(qualifier).partition(" ")
        if isinstance(qualifier, Quality | With) or is_link(qualifier, "identity") or verb not in ("is", *PARTICIPLES):
            return self.qualifier(qualifier)
        return " ".join(filter(None, ["not" if qualifier.negated else "", PARTICIPLES.get(verb), rest]))

    def _with(self, qualifier: With) -> str:
        if not qualifier.relation.parts:
            return self.operand(qualifier.operands[0])
        return f"{self.operand(qualifier.operands[0])} {self.description(qualifier.relation)}"

    def _positive(self, qualifier: Qualifier) -> str:
        match qualifier:
            case Quality() | Junction():
                return f"is {_adjective(qualifier)}"
            case With():
                return f"has {self._with(qualifier)}"
            case Able():
                return f"can {self.inner_action(qualifier.action)}"
            case Recalled():
                return f"{self.phrase(qualifier.operands[0])} {qualifier.name.removesuffix('s')}ed"
            case Facing():
                directions = " or ".join(DIRECTIONS[direction] for direction in qualifier.directions)
                operand = self.operand(qualifier.operands[0])
                return f"is {'directly ' * qualifier.directly}{directions} {operand}{FILE_WORDS[qualifier.files]}"
            case Step():
                return f"is {_legs(qualifier)} {self.operand(qualifier.operands[0])}"
        assert isinstance(qualifier, Link)
        wording = RELATIONS[qualifier.name].wording
        operands = [
            self.operand(phrase, bare=qualifier.name.endswith(("highest", "lowest"))) for phrase in qualifier.operands
        ]
        if qualifier.name == "on":
            wording = f"is {on_or_in(qualifier.operands[0])} {{0}}"
        if qualifier.name in SECOND_OPERANDS and operands[1:]:
            wording += f" {SECOND_OPERANDS[qualifier.name]} {{1}}"
        return wording.format(
            *operands,
            squares=in_number_words(qualifier.number, "square"),
            moves=in_number_words(qualifier.number, "move"),
        )


def _qualifiers_of(phrase: Phrase) -> list[Qualifier]:
    return [qualifier for qualifier in phrase.qualifiers if not isinstance(qualifier, Provided)]


def _is_compound(qualifier: Qualifier) -> bool:
    """A junction that is more than a few adjectives after one "is"."""
    if not isinstance(qualifier, Junction) or qualifier.negated:
        return False
    return qualifier.conjunction == "and" or not all(
        isinstance(part, Quality) and not part.negated for part in qualifier.parts
    )


def _outside_parentheses(words: str) -> str:
    while (shorter := re.sub(r"\([^()]*\)", "", words)) != words:
        words = shorter
    return words


def _adjective(qualifier: Qualifier) -> str:
    if isinstance(qualifier, Junction):
        return f" {qualifier.conjunction} ".join(map(_adjective, qualifier.parts))
    assert isinstance(qualifier, Quality)
    return qualifier.adjective.name


def _quantity(quantity: Quantity) -> str:
    if quantity in (NO, EVERY):
        return "no" if quantity == NO else "every"
    return f"{COMPARISON_WORDS[quantity.comparison]} {NUMBER_WORDS.get(quantity.number, quantity.number)}"


def _is_definite(phrase: Phrase, head: Noun | Term, side: Side | None) -> bool:
    if phrase.argument or any(map(is_superlative, phrase.adjectives + phrase.qualifiers)):
        return True
    if phrase.category.named:
        return isinstance(head, Noun) or head.is_definite
    if phrase.determiner == "the" and phrase.qualifiers and not phrase.plural and side is None:
        return True
    # "The enemy queen" could be taken for one that was named before.
    return side is not None and (
        head is lexicon.KING or (head is lexicon.QUEEN and side is Side.YOU and not phrase.side_is_implied)
    )


def _determined(phrase: Phrase, head: Noun | Term, words: str, with_side: bool, bare: bool) -> str:
    is_shown = not phrase.side_is_implied or (with_side and phrase.owner is None and phrase.category.is_man)
    side = phrase.side if is_shown else None
    is_definite = _is_definite(phrase, head, side)
    if phrase.its:
        words = f"its {'other ' * phrase.other}{words}"
        return words if phrase.quantity == SOME else f"{_quantity(phrase.quantity)} {words}"
    is_one = phrase.quantity == SOME and not (phrase.other or phrase.referent or bare)
    if is_one and is_definite and side is not None and not (head is lexicon.KING and side is Side.THEM):
        return f"{'your' if side is Side.YOU else 'their'} {words}"
    words = "other " * phrase.other + {None: "", Side.YOU: "friendly ", Side.THEM: "enemy "}[side] + words
    if phrase.referent:
        return f"{phrase.determiner} {words}"
    if phrase.quantity != SOME:
        return f"{_quantity(phrase.quantity)} {words}"
    if bare or words in lexicon.SQUARES:
        return words
    return f"an{words}" if phrase.other else f"the {words}" if is_definite else with_article(words)


def _legs(step: Step) -> str:
    legs = []
    if step.ahead or not step.kingward:
        legs.append(f"{in_number_words(abs(step.ahead), 'square')} {'behind' if step.ahead < 0 else 'ahead'}")
    if step.kingward:
        legs.append(
            f"{in_number_words(abs(step.kingward), 'square')} to the {'kingside' if step.kingward > 0 else 'queenside'}"
        )
    words = " and ".join(legs)
    return words if words.endswith("behind") else f"{words} of"
