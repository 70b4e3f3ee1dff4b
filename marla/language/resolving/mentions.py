"""The nouns that a sentence has named so far, and what a pronoun can therefore stand for."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from marla.language.categories import Category
from marla.language.syntax.lexicon import COMMON_NOUNS
from marla.language.syntax.relations import noun_of
from marla.language.syntax.tree import Action, Combination, Phrase, Qualifier, Quality, Scope, Several, Statement, Term

Binder: TypeAlias = Statement | Combination | Scope | Action | Phrase | Qualifier


@dataclass(eq=False)
class Mention:
    phrase: Phrase
    path: tuple[Binder, ...]  # the nodes that it is inside
    in_crux: bool = True  # even if nothing refers to it
    is_weak: bool = False  # the branches of an `or` call it by different nouns


class Mentions:
    def __init__(self) -> None:
        self.visible: list[Mention] = []
        self.path: list[Binder] = []
        self.with_owners: list[Phrase] = []
        self.topic: Phrase | None = None  # the defined verb's object, or the noun being defined or valued
        self.crux_ends: int | None = None  # the mentions from here on are the advice's own
        self.in_crux = True

    @contextmanager
    def inside(self, node: Binder) -> Iterator[None]:
        self.path.append(node)
        yield
        self.path.pop()

    @contextmanager
    def hidden(self, hide: bool = True) -> Iterator[None]:
        """What is named inside cannot be referred to afterwards."""
        start = len(self.visible)
        yield
        if hide:
            del self.visible[start:]

    @contextmanager
    def outside_crux(self, outside: bool = True) -> Iterator[None]:
        before, self.in_crux = self.in_crux, self.in_crux and not outside
        yield
        self.in_crux = before

    def add(self, phrase: Phrase) -> None:
        self.visible.append(Mention(phrase, tuple(self.path), self.in_crux))

    @property
    def enclosing(self) -> list[Phrase]:
        return [node for node in self.path if isinstance(node, Phrase)]

    @property
    def crux(self) -> list[Phrase]:
        mentions = sorted(self.visible[: self.crux_ends], key=lambda mention: mention.is_weak)
        return [mention.phrase for mention in mentions]

    @property
    def local(self) -> list[Phrase]:
        return [] if self.crux_ends is None else [mention.phrase for mention in self.visible[self.crux_ends :]]

    def for_it(self, local: bool = True) -> list[Phrase]:
        """What "it" may be, likeliest first."""
        return [*self.with_owners[::-1], *self._topics(), *self.crux, *(self.enclosing + self.local if local else [])]

    def for_that(self, local: bool = True) -> list[Phrase]:
        crux = [mention.phrase for mention in self.visible[: self.crux_ends]]
        return [*crux[::-1], *self._topics(), *self.enclosing[::-1], *(self.local[::-1] if local else [])]

    def _topics(self) -> list[Phrase]:
        return [self.topic] if self.topic else []

    def knows(self, phrase: Phrase) -> bool:
        return phrase.referent is not None or any(mention.phrase is phrase for mention in self.visible)

    def refer_to(self, phrase: Phrase) -> Phrase:
        """Binds the phrase's variable far enough out for the present place to see it."""
        mention = next((mention for mention in self.visible if mention.phrase is phrase), None)
        if mention is None or phrase in self.path:
            return phrase
        common = [ours for ours, theirs in zip(self.path, mention.path, strict=False) if ours is theirs]
        if not any(phrase in node.binders for node in common):
            for node in mention.path:
                node.binders[:] = [other for other in node.binders if other is not phrase]
            common[-1].binders.append(phrase)
        return phrase

    def alias(self, referent: Phrase, host: Phrase | None) -> str:
        head = referent.head
        name = head.name if isinstance(head, Term) and not head.is_function else noun_of(referent.category)
        category = referent.category if isinstance(head, Term) and not head.is_function else _plain(referent.category)
        found = (other for other in self.for_that() if not is_same(other, host) and _is_called(other, category))
        is_speakable = category is not None and not referent.category.named
        return name if is_speakable and next(found, None) is referent else ""

    def share(self, branches: list[list[Mention]]) -> None:
        """An `or` binds only what all its branches bind."""
        for position, first in enumerate(list(branches[0])):
            likes = [next((m for m in branch if _is_like(m.phrase, first.phrase)), None) for branch in branches]
            is_weak = None in likes
            if is_weak and not position:
                likes = [
                    branch[0] if branch and _is_of_sort(branch[0].phrase, first.phrase) else None for branch in branches
                ]
            found = [mention for mention in likes if mention]
            if len(found) < len(branches):
                continue
            for branch, mention in zip(branches, found, strict=True):
                branch.remove(mention)
            parts = [mention.phrase for mention in found]
            shared = Phrase(first.phrase.at, Several("or", parts), stands_for=parts)
            in_crux = not is_weak and all(mention.in_crux for mention in found)
            self.visible.append(Mention(shared, tuple(self.path), in_crux, is_weak))


def is_same(phrase: Phrase, other: Phrase | None) -> bool:
    return other is not None and (phrase.referent or phrase) is (other.referent or other)


def answers_to(phrase: Phrase, words: Phrase) -> bool:
    """Whether `that NOUN`, with whatever side and adjectives it has, can be said of the phrase."""
    if words.side is not None and not words.side_is_implied and phrase.known_side != words.side:
        return False
    wanted = {adjective.adjective.name for adjective in words.adjectives if isinstance(adjective, Quality)}
    if len(wanted) < len(words.adjectives) or not all(_has_adjective(phrase, name) for name in wanted):
        return False
    return _is_called(phrase, words.category)


def _has_adjective(phrase: Phrase, name: str) -> bool:
    said = (phrase.referent or phrase).said
    if any(isinstance(word, Quality) and not word.negated and word.adjective.name == name for word in said):
        return True
    return isinstance(phrase.head, Term) and phrase.head.name.startswith(f"{name} ")


def _is_called(phrase: Phrase, category: Category | None) -> bool:
    if category is None or phrase.is_fixed:
        return False
    terms = (term for word in phrase.said if isinstance(word, Quality) and not word.negated for term in word.terms)
    lineage = phrase.category.lineage.union(*(term.category.lineage for term in terms))
    return phrase.category._replace(lineage=lineage).within(category)


def _plain(category: Category) -> Category | None:
    return next((noun.category for noun in COMMON_NOUNS if category.within(noun.category)), None)


def _is_like(phrase: Phrase, other: Phrase) -> bool:
    return _is_of_sort(phrase, other) and phrase.category.kinds == other.category.kinds


def _is_of_sort(phrase: Phrase, other: Phrase) -> bool:
    return phrase.category.sort is other.category.sort
