"""A reader under which a new shipped term never changes the meaning of a user's sentence.

The longest name wins, so "a protected passed pawn" would change its meaning on the day that it was given a definition.
A user's sentence is therefore read without the new terms first, and with them only if it needs them.
"""

from collections.abc import Collection, Container, Mapping
from contextlib import suppress
from functools import cached_property

from marla.language.definitions import Definitions
from marla.language.problems import LanguageError, Mistake
from marla.language.reader import Reader, Reading
from marla.language.syntax.directives import Definition
from marla.language.syntax.parser import Cache, Parser
from marla.language.syntax.sentences import Sentence
from marla.language.syntax.tree import Body, Term


class StableReader(Reader):
    def __init__(
        self,
        definitions: Mapping[str, Sentence],
        cache: Cache,
        new_terms: Collection[str],
        shipped: Container[Sentence],
    ) -> None:
        super().__init__(definitions.values(), cache)
        self._new_terms, self._shipped = new_terms, shipped
        self._definitions = _StableDefinitions(self._parser, self)

    def read(self, sentence: Sentence) -> Reading:
        if not isinstance(sentence.directive, Definition) and (former := self.former_for(sentence)):
            with suppress(LanguageError):
                return former.read(sentence)
        return super().read(sentence)

    def former_for(self, sentence: Sentence) -> Reader | None:
        """The reader to try first, if there is one."""
        return self._former if self._new_terms and sentence not in self._shipped else None

    @cached_property
    def _former(self) -> Reader:
        terms = self.vocabulary.terms
        former = Reader((term.sentence for key, term in terms.items() if key not in self._new_terms), self._cache)
        former._definitions = _BorrowedDefinitions(former._parser, terms)
        return former


class _StableDefinitions(Definitions):
    def __init__(self, parser: Parser, reader: StableReader) -> None:
        super().__init__(parser)
        self._reader = reader

    def _read(self, term: Term) -> Body:
        if former := self._reader.former_for(term.sentence):
            with suppress(Mistake):
                return former._definitions._read(former.vocabulary.terms[term.definition.key])
        return super()._read(term)


class _BorrowedDefinitions(Definitions):
    """Each term means what it does to the full reader, since an old term may now be defined through new ones."""

    def __init__(self, parser: Parser, terms: Mapping[str, Term]) -> None:
        super().__init__(parser)
        self._terms = terms

    def body(self, term: Term) -> Body:
        return self._terms[term.definition.key].body
