"""English to meaning."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from marla.language import meaning as m
from marla.language.building.conditions import ConditionBuilder
from marla.language.building.statements import StatementBuilder
from marla.language.definitions import Definitions, end_of
from marla.language.headed import build_statement
from marla.language.lowering.logic import Context
from marla.language.lowering.statements import Meaning, StatementLowering
from marla.language.motifs import CombinationLowering, build_combination, resolve_combination
from marla.language.paraphrase.sentences import Paraphraser
from marla.language.problems import LanguageError, Mistake, Problem
from marla.language.resolving.clauses import ClauseResolver
from marla.language.resolving.phrases import Whose
from marla.language.resolving.statements import StatementResolver
from marla.language.syntax.directives import Definition, Motif
from marla.language.syntax.parser import Cache, Node, Parser
from marla.language.syntax.sentences import Sentence
from marla.language.syntax.templates import check_template
from marla.language.syntax.tree import MotifBody, Scope, Statement, Term
from marla.language.syntax.vocabulary import Vocabulary

# Each level of nesting, of which there may be 50, takes some dozens of frames here and in the compiler.
FRAMES = 12_000


@dataclass(frozen=True, eq=False)
class Reading:
    sentence: Sentence
    source: Statement | Term | MotifBody
    meaning: Meaning | m.Motif | None  # a definition has none of its own
    terms: frozenset[str]  # the keys of those that it uses directly

    @property
    def statement(self) -> Statement | None:
        return self.source if isinstance(self.source, Statement) else None

    @cached_property
    def paraphrase(self) -> str:
        """The sentence, without its name, in words that show how it was read and that read the same way."""
        return Paraphraser().sentence(self.source, self.sentence.because)

    @cached_property
    def warnings(self) -> list[Problem]:
        from marla.language.doubts import doubts

        return [self.sentence.problem(message, at) for message, at in doubts(self.source, self.meaning)]

    @property
    def crux_words(self) -> list[str]:
        return [Paraphraser().noun_phrase(phrase) for phrase in self.statement.crux] if self.statement else []

    @property
    def advice_words(self) -> list[str]:
        return [Paraphraser().action(advice.action) for advice in self.statement.advice] if self.statement else []


class Reader:
    """Reads with the given definitions in force. `cache` holds parses as JSON data, and may serve any reader."""

    def __init__(self, definitions: Iterable[Sentence] = (), cache: Cache | None = None) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), FRAMES))
        self._sentences = list(definitions)
        self._cache = {} if cache is None else cache
        self.vocabulary = Vocabulary(self._sentences, lambda term: self._definitions.body(term))
        self._parser = Parser(self.vocabulary, self._cache)
        self._definitions: Definitions = Definitions(self._parser)

    def read(self, sentence: Sentence) -> Reading:
        """A maxim, valuation, definition or motif. A mistake in a term that it uses is reported at that term."""
        with _reporting(sentence):
            if isinstance(sentence.directive, Definition):
                return self._definition(sentence, sentence.directive)
            if isinstance(sentence.directive, Motif):
                return self._motif(sentence, sentence.directive)
            check_template(sentence)
            try:
                return self._statement(sentence, build_statement(sentence, self._parser))
            except Mistake:
                if not (sentence.heading and sentence.heading.setting and sentence.name == sentence.heading.words):
                    raise
            # A name that only looks like a condition: "When it is attacked: Move your queen."
            return self._statement(sentence, build_statement(replace(sentence, heading=None), self._parser))

    def phrase(self, text: str) -> m.Select:
        with _reporting(Sentence(text)):
            builder = StatementBuilder()
            phrase = builder.nouns.closed_phrase(self._parse(text, "phrase"))
            builder.strategies.finish()
            StatementResolver().phrase(phrase)
            return StatementLowering().select(phrase, Context())

    def condition(self, text: str) -> m.Test:
        with _reporting(Sentence(text)):
            builder = StatementBuilder()
            scope = Scope(builder.conditions.closed_condition(self._parse(text, "condition")))
            builder.strategies.finish()
            StatementResolver().condition(scope)
            return StatementLowering().condition(scope, Context(may_listen=True))

    def strategy(self, text: str) -> m.Select:
        with _reporting(Sentence(text)):
            builder, resolver = StatementBuilder(), StatementResolver()
            action = builder.strategies.strategy(self._parse(text, "strategy"))
            builder.strategies.finish()
            resolver.mentions.crux_ends = 0
            resolver.action(action, Whose())
            return StatementLowering().moves(action, m.Side.YOU, Context())

    def complete(self, text: str) -> list[str]:
        """What could stand in place of the last word, or follow it if the text ends in a space."""
        from marla.language.syntax.completion import completions

        return completions(text, self._parser)

    def _statement(self, sentence: Sentence, statement: Statement) -> Reading:
        end_of(sentence)
        resolver = StatementResolver()
        resolver.statement(statement)
        return Reading(sentence, statement, StatementLowering().statement(statement), frozenset(resolver.terms))

    def _definition(self, sentence: Sentence, head: Definition) -> Reading:
        term = self.vocabulary.terms.get(head.key)
        if term is None or term.sentence != sentence:
            return Reader([*self._sentences, sentence], self._cache).read(sentence)
        return Reading(sentence, term, None, term.body.terms)

    def _motif(self, sentence: Sentence, head: Motif) -> Reading:
        node, builder = self._parser.parse(sentence.text, "motif", head.body, end_of(sentence)), ConditionBuilder()
        combinations = [build_combination(part, builder) for part in node.children]
        builder.strategies.finish()
        terms: set[str] = set()
        for combination in combinations:
            resolve_combination(combination, resolver := ClauseResolver())
            terms.update(resolver.terms)
        opening = re.sub(r"(?i)( an?)? combinations? in which$", "", " ".join(sentence.text[: head.body].split()))
        meaning = m.Motif(tuple(CombinationLowering().combination(combination) for combination in combinations))
        return Reading(sentence, MotifBody(opening, combinations, builder.nouns.doubts), meaning, frozenset(terms))

    def _parse(self, text: str, rule: str) -> Node:
        return self._parser.parse(text, rule, 0, len(text.rstrip().removesuffix(".")))


@contextmanager
def _reporting(sentence: Sentence) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise LanguageError([sentence.problem(mistake.message, mistake.at)]) from None
    except RecursionError:
        raise LanguageError([sentence.problem("with its terms written out, this nests too deeply")]) from None
