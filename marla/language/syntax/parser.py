"""Text to a syntax tree. Trees are cached by the classes of their words, so Lark is imported only for a new shape."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping, Sequence
from hashlib import blake2b
from typing import Any, TypeAlias

from marla.language.limits import MOST_CHARACTERS, MOST_NESTING, MOST_WORDS
from marla.language.problems import Mistake
from marla.language.syntax.grammar import grammar_version
from marla.language.syntax.lexer import Token, tokens_of
from marla.language.syntax.vocabulary import Vocabulary
from marla.language.syntax.words import Word, scan

Cache: TypeAlias = MutableMapping[str, Any]
MOST_RETRIES = 6


class Node:
    """A rule of the grammar, or a word class, with the token that it starts at."""

    __slots__ = ("children", "name", "token", "tokens")

    def __init__(self, tree: Sequence[Any], tokens: Sequence[Token]) -> None:
        self.name: str = tree[0]
        self.token: Token = tokens[tree[1]]
        self.tokens = tokens
        self.children = [Node(subtree, tokens) for subtree in tree[2:]]

    @property
    def at(self) -> int:
        return self.token.start

    def words_before(self, count: int) -> list[str]:
        index = self.tokens.index(self.token)
        return [token.words[-1].text for token in self.tokens[max(0, index - count) : index]]

    def find(self, *names: str) -> Node | None:
        for child in self.children:
            if child.name in names:
                return child
        return None

    def all(self, *names: str) -> list[Node]:
        return [child for child in self.children if child.name in names]

    def which(self, *names: str) -> str:
        """The first of its children's names that is among these, or nothing."""
        child = self.find(*names)
        return child.name if child else ""

    def one(self, *names: str) -> Node:
        return self.all(*names)[0]

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def sense(self, word_class: str) -> Any:
        return self.one(word_class).token.senses[word_class]


class Parser:
    def __init__(self, vocabulary: Vocabulary, cache: Cache) -> None:
        self.vocabulary = vocabulary
        self.cache = cache

    def parse(self, text: str, rule: str, start: int = 0, end: int | None = None) -> Node:
        if len(text) > MOST_CHARACTERS:
            raise Mistake(f"a sentence may have at most {MOST_CHARACTERS:,} characters", 0)
        words = scan(text, start, end)
        _check_size(words)
        barred: set[tuple[int, int]] = set()
        for _ in range(MOST_RETRIES):
            tokens = tokens_of(words, self.vocabulary, barred)
            outcome = self._tree(tokens, rule)
            if isinstance(outcome, list):
                return Node(outcome, tokens)
            # The longest name wins unless the sentence then cannot be read: "you control the center file".
            name = next((token for token in reversed(tokens[: outcome + 1][-2:]) if len(token.words) > 1), None)
            if name is None:
                break
            barred.add((name.position, len(name.words)))
        from marla.language.syntax.earley import grammar
        from marla.language.syntax.mistakes import unreadable

        raise unreadable(text, words, rule, self.vocabulary, grammar(self.cache), end or len(text.rstrip()))

    def _tree(self, tokens: Sequence[Token], rule: str) -> list[Any] | int:
        """The tree, or the index of the token at which the parser is stuck."""
        shape = "|".join([grammar_version(), rule, *(" ".join(sorted(token.classes)) for token in tokens)])
        key = blake2b(shape.encode(), digest_size=12).hexdigest()
        outcome: list[Any] | int | None = self.cache.get(key)
        if outcome is None:
            from marla.language.syntax.earley import grammar

            outcome = self.cache[key] = grammar(self.cache).parse([token.classes for token in tokens], rule)
        return outcome


def _check_size(words: Sequence[Word]) -> None:
    opened: list[Word] = []
    for word in words[:MOST_WORDS]:
        if word.text == "(":
            opened.append(word)
            if len(opened) > MOST_NESTING:
                raise Mistake(f"parentheses may nest at most {MOST_NESTING} deep", word.start)
        elif word.text == ")":
            if not opened:
                raise Mistake("this parenthesis was never opened", word.start)
            opened.pop()
    if len(words) > MOST_WORDS:
        raise Mistake(f"a sentence may have at most {MOST_WORDS} words", words[MOST_WORDS].start)
    if opened:
        raise Mistake("this parenthesis is never closed", opened[-1].start)
