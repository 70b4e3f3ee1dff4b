"""The words that are still open to qualifiers and modifiers, and which of them a new one belongs to."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from marla.language.syntax.lexicon import Saying
from marla.language.syntax.relations import can_describe, takes_readily
from marla.language.syntax.tree import Action, Junction, Phrase, Qualifier, Term, With


class Attached(NamedTuple):
    opener: str  # the word that it began with: "that", "with", or none
    siblings: list[Qualifier]
    qualifier: Qualifier


@dataclass(eq=False)
class OpenNoun:
    phrase: Phrase
    is_head: bool = False  # of a whole phrase, and not of a qualifier's operand
    closed: bool = False  # by a parenthesis: it can only be joined to another
    predicate: list[Qualifier] | None = None  # where qualifiers go, if it is the subject of a clause
    within: With | None = None  # the `with` that it is the Y of
    moved_by: "OpenVerb | None" = None
    is_last_of: "OpenNoun | None" = None
    attached: list[Attached] = field(default_factory=list)

    @property
    def awaits_relation(self) -> bool:
        return self.within is not None and (not self.within.relation.parts or bool(self.attached))

    def takes(self, qualifier: Qualifier) -> bool:
        if self.predicate is not None:
            return self.can_take(qualifier)
        return self.can_take(qualifier) and not self.phrase.is_fixed and takes_readily(qualifier, self.phrase.category)

    def can_take(self, qualifier: Qualifier) -> bool:
        if self.predicate is None and (self.closed or self.phrase.is_pronoun) and not self.awaits_relation:
            return False
        return can_describe(qualifier, self.phrase.category)

    def add(self, qualifier: Qualifier, opener: str, conjunction: str, siblings: list[Qualifier] | None = None) -> None:
        earlier = next((each for each in reversed(self.attached) if each.opener == opener), None)
        earlier = earlier or (self.attached[-1] if self.attached else None)
        if conjunction == "or" and earlier:
            self.attached.append(Attached(opener, earlier.siblings, _as_alternative(earlier, qualifier)))
            return
        if siblings is None:
            siblings = self.phrase.qualifiers if self.predicate is None else self.predicate
        siblings.append(qualifier)
        self.attached.append(Attached(opener, siblings, qualifier))


def _as_alternative(earlier: Attached, qualifier: Qualifier) -> Junction:
    def is_choice(other: Qualifier) -> bool:
        return isinstance(other, Junction) and other.conjunction == "or" and not other.negated

    for index, first in enumerate(earlier.siblings):
        options = first.parts if isinstance(first, Junction) and is_choice(first) else [first]
        if first is earlier.qualifier or earlier.qualifier in options:
            earlier.siblings[index] = choice = Junction(at=first.at, conjunction="or", parts=[*options, qualifier])
            return choice
    raise AssertionError("an attached qualifier stays among its siblings")


@dataclass(eq=False)
class OpenVerb:
    action: Action
    gerund: bool = False
    needs_destination: bool = False
    qualifies: bool = False  # it is the verb of `that can STRATEGY`
    closed: bool = False  # by a parenthesis, so that it takes only what no other verb can
    phrasal: Mapping[str, Saying | Term] = field(default_factory=dict)  # what it would be with each particle
    awaited: str = ""  # the particle without which it means nothing
    direct_object: OpenNoun | None = None


@dataclass(eq=False)
class OpenQualifier:
    """One that later words may complete: `ahead of Y ... on a neighboring file`."""

    qualifier: Qualifier


class Clause:
    """Only modifiers reach back past the start of a clause."""


Open: TypeAlias = OpenNoun | OpenVerb | OpenQualifier | Clause


class OpenWords:
    def __init__(self) -> None:
        self.words: list[Open] = []

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Nothing inside reaches out, and nothing stays open afterwards."""
        outer, self.words = self.words, []
        yield
        self.words = outer

    def in_clause(self) -> Iterator[Open]:
        for word in reversed(self.words):
            if isinstance(word, Clause):
                return
            yield word

    def nouns(self) -> Iterator[OpenNoun]:
        return (word for word in self.in_clause() if isinstance(word, OpenNoun))

    def noun(self, fits: Callable[[OpenNoun], bool]) -> OpenNoun | None:
        return next(filter(fits, self.nouns()), None)

    def verb(self, fits: Callable[[OpenVerb], bool] = lambda _: True) -> OpenVerb | None:
        verbs = [word for word in reversed(self.words) if isinstance(word, OpenVerb) and fits(word)]
        return min(verbs, key=lambda verb: verb.closed, default=None)

    def return_to(self, word: Open) -> None:
        """Closes what came after the word. A verb's object stays open: it is still the nearest noun for some."""
        index = self.words.index(word) + 1
        if isinstance(word, OpenVerb) and word.direct_object in self.words[index:]:
            self.words[index:] = [word.direct_object]
        else:
            del self.words[index:]

    def host(self, qualifier: Qualifier, opener: str, conjunction: str) -> OpenNoun | None:
        """The nearest noun that readily takes the qualifier, or the one whose qualifiers it continues."""
        if conjunction:
            able = [noun for noun in self.nouns() if noun.can_take(qualifier)]
            for noun in able:
                if any(not opener or each.opener == opener for each in noun.attached):
                    return noun
            if head := next((noun for noun in able if noun.is_head), None):
                return head
        return self.noun(lambda noun: noun.takes(qualifier))
