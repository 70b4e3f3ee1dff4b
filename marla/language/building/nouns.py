"""Nouns, with the words before them."""

from collections.abc import Callable
from copy import copy
from itertools import pairwise
from typing import Literal

from marla.language.building.attaching import OpenNoun, OpenWords
from marla.language.categories import Sort
from marla.language.limits import LARGEST_NUMBER, MOST_NESTING
from marla.language.meaning import Comparison, Side
from marla.language.problems import Doubt, Mistake
from marla.language.syntax import lexicon
from marla.language.syntax.lexer import Token
from marla.language.syntax.parser import Node
from marla.language.syntax.tree import (
    EVERY,
    NO,
    SOME,
    Adjective,
    Conjunction,
    Junction,
    Link,
    Phrase,
    Pronoun,
    Qualifier,
    Quality,
    Quantity,
    Several,
)

NOMINALS = ("noun", "that_noun", "pronoun", "moved_man", "function", "possession", "portion", "group", "nothing")
COUNTED: dict[str, Comparison] = {
    "at_least": ">=",
    "at_most": "<=",
    "exactly": "==",
    "more_than": ">",
    "fewer_than": "<",
}
UNCOUNTED = {"every": EVERY, "no": NO, "none": NO, "both": Quantity(">=", 2), "single": Quantity("==", 1)}


def whole_number(node: Node, most: int = LARGEST_NUMBER) -> int:
    number = node.sense("NUMBER")
    if number != int(number) or number > most:
        raise Mistake(f"this must be a whole number, no more than {most:,}", node.one("NUMBER").at)
    return int(number)


def quantity_of(node: Node) -> Quantity:
    for child in node.children:
        if child.name in UNCOUNTED:
            return UNCOUNTED[child.name]
        if child.name in COUNTED:
            quantity = Quantity(COUNTED[child.name], whole_number(child))
            return NO if quantity in (("<=", 0), ("<", 1)) else quantity
        if child.name == "bare_number":
            return Quantity(">=" if whole_number(child) > 1 else "==", whole_number(child))
    return SOME


def adjectives_of(node: Node) -> list[Qualifier]:
    qualities: list[Qualifier] = [
        Quality(at=word.at, adjective=word.token.senses["ADJECTIVE"]) for word in node.all("ADJECTIVE")
    ]
    if rest := node.find("adjectives"):
        return qualities + adjectives_of(rest)
    return qualities if len(qualities) == 1 else [Junction(at=node.at, conjunction="or", parts=qualities)]


def give_side(phrase: Phrase, side: Side) -> Phrase:
    """For a wording that implies whose the men are."""
    for option in phrase.options:
        if option.side is None and not (
            option.is_pronoun or option.its or option.category.is_place or option.category.enemy
        ):
            option.side = side
    return phrase


class NounBuilder:
    def __init__(self, links: Callable[[list[Node]], None]) -> None:
        self.links = links  # attaches the words that follow a noun
        self.open = OpenWords()
        self.doubts: list[Doubt] = []

    def phrase(self, node: Node) -> Phrase:
        """A nominal and its links, left open."""
        phrase = self.nominal(node.children[0], is_head=True).phrase
        self.links(node.children[1:])
        return phrase

    def closed_phrase(self, node: Node) -> Phrase:
        with self.open.apart():
            return self.phrase(node)

    def nominal(self, node: Node, is_head: bool = False) -> OpenNoun:
        return self.opened(self.unopened(node), is_head, closed=node.name == "group")

    def opened(self, phrase: Phrase, is_head: bool = False, closed: bool = False) -> OpenNoun:
        if sum(isinstance(word, OpenNoun) for word in self.open.words) > MOST_NESTING:
            raise Mistake(f"phrases may nest at most {MOST_NESTING} deep", phrase.at)
        # A parenthesis hands what follows to an outer noun, and a head has none.
        noun = OpenNoun(phrase, is_head, closed and not is_head)
        self.open.words.append(noun)
        if phrase.argument and not (closed or phrase.argument.is_grouped):
            self.opened(phrase.argument)
        return noun

    def unopened(self, node: Node) -> Phrase:
        match node.name:
            case "group":
                phrase = self.closed_phrase(node.children[0])
                phrase.is_grouped = True
                return phrase
            case "pronoun":
                return Phrase(node.at, Pronoun.IT)
            case "moved_man":
                if node.sense("NOUN") not in (lexicon.MAN, lexicon.PIECE):
                    return Phrase(node.at, node.sense("NOUN"), determiner="that")
                return Phrase(node.at, Pronoun.MOVED_MAN)
            case "nothing":
                return Phrase(node.at, lexicon.MAN, NO)
            case "portion":
                return self._portion(node)
            case "possession":
                owner = self.unopened(node.children[0])
                owner.is_grouped = True
                return Phrase(node.at, node.sense("FUNCTION"), determiner="the", argument=owner)
        return self._noun(node)

    def _portion(self, node: Node) -> Phrase:
        phrase = self.unopened(node.children[-1])
        if phrase.is_pronoun and quantity_of(node) in (SOME, ("==", 1)):
            return phrase  # "one of those men"
        if phrase.is_pronoun or phrase.quantity != SOME:
            raise Mistake('after "of", name the men or places themselves, as in "two of your pawns"', phrase.at)
        phrase.quantity, phrase.determiner, phrase.says_both = quantity_of(node), "a", bool(node.find("both"))
        if isinstance(phrase.head, Several):
            phrase.head.conjunction = "or"
        if node.children[0].name == "bare_number" and phrase.quantity == ("==", 1):
            phrase.quantity = SOME  # "one of your pieces is attacked" does not deny that two are
        return phrase

    def _noun(self, node: Node) -> Phrase:
        word_class = "FUNCTION" if node.name == "function" else "NOUN"
        word = node.one(word_class).token if node.find(word_class) else _noun_before(node)
        phrase = Phrase(node.at, word.senses[word_class], quantity_of(node), _determiner(node))
        phrase.plural = word.words[-1].text.endswith(("s", "men"))
        if not node.find(word_class):
            phrase.head = next(
                (noun for noun in lexicon.COMMON_NOUNS if phrase.category.within(noun.category)), phrase.head
            )
        for child in node.children:
            self._attribute(phrase, child)
        phrase.says_both = bool(node.find("both"))
        if node.token.words[0].text == "everything":
            phrase.quantity = EVERY
        if node.find("own") and phrase.side is None and not phrase.its:
            phrase.side = Side.YOU
        if phrase.head is lexicon.HALF and phrase.side is None and not phrase.its:
            raise Mistake('say whose: "your half of the board", or "the enemy half"', node.at)
        if node.name == "function":
            argument = node.find(*NOMINALS)
            if not (argument or phrase.its):
                name = node.sense(word_class).name
                raise Mistake(f'say whose it is: "its {name}", or "the {name} of ..."', node.at)
            phrase.argument = self.unopened(argument) if argument else Phrase(node.at, Pronoun.IT, is_grouped=True)
            phrase.its = False
        return phrase

    def _attribute(self, phrase: Phrase, node: Node) -> None:
        match node.name:
            case "yours" | "theirs":
                side = Side.YOU if node.name == "yours" else Side.THEM
                if phrase.side not in (None, side):
                    if node.token.words[0].text != "enemy":
                        raise Mistake("a man or a place cannot be both yours and the opponent's", node.at)
                    side = Side.THEM
                phrase.side = side
            case "its":
                phrase.its = True
            case "other" | "another":
                phrase.other = True
            case "stronger" | "weaker":
                phrase.relative = node.name
            case "adjectives":
                phrase.adjectives += self._adjectives(phrase, node)
            case "squared" | "extreme_value":
                name = "strongest" if node.find("highest_value") else "weakest"
                if node.name == "squared":
                    name = "dark-squared" if node.find("dark") else "light-squared"
                phrase.adjectives.append(Quality(at=node.at, adjective=Adjective(name, built_in=name)))
            case "SQUARE":
                square = Phrase(node.at, node.token.senses["SQUARE"])
                phrase.qualifiers.append(Link(at=node.at, name="on", operands=[square]))

    def _adjectives(self, phrase: Phrase, node: Node) -> list[Qualifier]:
        """`open and half-open files` are files of either kind."""
        qualities = adjectives_of(node)
        last = [word for word in node.walk() if word.name == "ADJECTIVE"][-1]
        is_listed = qualities[1:] and "and" in last.words_before(1)
        if not (is_listed and phrase.plural and phrase.quantity in (SOME, EVERY, NO)):
            return qualities
        message = 'this is now read as "or". The first release asked for all at once: for that, leave out "and"'
        self.doubts.append(Doubt(message, node.at))
        return [Junction(at=node.at, conjunction="or", parts=qualities)]

    def join(self, node: Node) -> None:
        """`or` and `and` join the nearest two things of one sort."""
        conjunction: Conjunction = "or" if node.find("or") else "and"
        parts = [self.unopened(child) for child in node.all(*NOMINALS)]
        noun = self._first_of_several(parts[0], node.at)
        whole, first = noun.phrase, copy(noun.phrase)
        self.open.return_to(noun)
        extends = isinstance(first.head, Several) and first.head.conjunction == conjunction and not first.is_grouped
        if isinstance(first.head, Several) and extends and first.is_plain:
            parts, quantity = [*first.head.parts, *parts], first.quantity
        else:
            parts, quantity = [first, *parts], SOME
        for earlier, part in pairwise(parts):
            _share_attributes(earlier, part)
        if conjunction == "or" and all(map(_is_bare, parts[1:])) and parts[0].quantity != SOME:
            quantity, parts[0].quantity = parts[0].quantity, SOME
        several = Several(conjunction, parts)
        vars(whole).update(vars(Phrase(first.at, several, quantity, "a")))
        noun.attached = []
        # A qualifier after a plain choice covers all of it. Where the first has its own, so does the last.
        noun.closed = not several.is_list and (not several.is_choice or any(map(_is_qualified, parts[:-1])))
        if noun.closed:
            self.opened(parts[-1], noun.is_head, parts[-1].is_grouped).is_last_of = noun

    def _first_of_several(self, second: Phrase, at: int) -> OpenNoun:
        def is_alike(noun: OpenNoun) -> bool:
            ours, theirs = noun.phrase.category, second.category
            return noun.predicate is None and (Sort.UNKNOWN in (ours.sort, theirs.sort) or ours.is_man == theirs.is_man)

        noun = self.open.noun(lambda noun: is_alike(noun) and not (noun.phrase.is_pronoun and self._is_in_with(noun)))
        noun = noun or self.open.noun(lambda noun: noun.predicate is None)
        if noun is None:
            raise Mistake("there is no noun before this for it to be joined to", at)
        return noun.is_last_of or noun

    def _is_in_with(self, noun: OpenNoun) -> bool:
        return noun.phrase.head is Pronoun.IT and any(other.within for other in self.open.nouns())


def _noun_before(node: Node) -> Token:
    """What "one" stands for in `an active piece for a passive one`."""
    earlier = [token for token in node.tokens[: node.tokens.index(node.token)] if "NOUN" in token.senses]
    if not earlier:
        raise Mistake('there is no noun before this for "one" to stand for', node.at)
    return earlier[-1]


def _determiner(node: Node) -> Literal["", "a", "the", "that"]:
    if node.name == "that_noun":
        return "that"
    if node.find("article"):
        return "the" if node.token.words[0].text == "the" else "a"
    return "a" if node.which("some", "another", *COUNTED, *UNCOUNTED, "bare_number") else ""


def _is_bare(phrase: Phrase) -> bool:
    return phrase.determiner == "" and phrase.quantity == SOME and not phrase.is_grouped


def _is_qualified(phrase: Phrase) -> bool:
    return bool(phrase.qualifiers) and not phrase.is_grouped


def _share_attributes(earlier: Phrase, phrase: Phrase) -> None:
    """In `an enemy knight or bishop` the bishop is the enemy's too."""
    if not _is_bare(phrase) or phrase.side is not None or phrase.its or phrase.argument:
        return
    if earlier.category.sort is phrase.category.sort and phrase.category.sort is not Sort.SQUARE:
        phrase.side, phrase.its = earlier.side, earlier.its
        if not phrase.adjectives and phrase.category.is_man:
            phrase.adjectives = [copy(adjective) for adjective in earlier.adjectives]
            phrase.other, phrase.relative = earlier.other, earlier.relative
