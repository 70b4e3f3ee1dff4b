"""Lark's Earley parser, run over tokens that may each be of several classes."""

import re
from collections.abc import Iterator, MutableMapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from lark import UnexpectedEOF, UnexpectedToken
from lark.common import LexerConf, ParserConf
from lark.grammar import NonTerminal, Rule, RuleOptions, Symbol, Terminal
from lark.load_grammar import load_grammar
from lark.parsers.earley import Parser
from lark.parsers.earley_forest import SymbolNode

from marla.language.grammar import grammar_text, grammar_version
from marla.language.words import stem

IDIOM_COST = 10
STARTS = ["statement", "phrase", "condition", "strategy"]
Classes: TypeAlias = frozenset[str]  # word classes in capitals, and the stem if it is one of the grammar's own words
Tree: TypeAlias = list[Any]  # [rule or word class, index of its first token, *subtrees]
CompiledRule: TypeAlias = tuple[str, str, str, int]  # name, symbols (terminals marked with "="), alias, priority


class Stuck(NamedTuple):
    """No sentence goes on with the token at this index."""

    at: int
    expected: Classes


def compiled_rules() -> list[CompiledRule]:
    """The grammars as plain data, each terminal being the class that a token must have."""
    plain = {_outline(name, symbols) for name, symbols, _, _ in _compiled(grammar_text(idioms=False))}
    return [
        (name, symbols, alias, priority - IDIOM_COST * (name[:2] != "__" and _outline(name, symbols) not in plain))
        for name, symbols, alias, priority in _compiled(grammar_text())
    ]


def _outline(name: str, symbols: str) -> tuple[str, str]:
    """Lark numbers the rules that it makes for repetition, and the numbers depend on what else there is."""
    return name, re.sub(r"__\w+", "...", symbols)


def _compiled(text: str) -> Iterator[CompiledRule]:
    # Unmarked, the word "number" would be taken for the class NUMBER.
    marked = re.sub(r'"([^"]+)"', r'"=\1"', text)
    loaded, _ = load_grammar(marked, "grammars", [], False)  # type: ignore[no-untyped-call]
    terminals, rules, _ = loaded.compile(STARTS, set())
    classes = {terminal.name: stem(terminal.pattern.value[1:]) for terminal in terminals}
    for rule in rules:
        parts = (f"={classes.get(part.name, part.name)}" if part.is_term else part.name for part in rule.expansion)
        yield str(rule.origin.name), " ".join(parts), str(rule.alias or ""), rule.options.priority or 0


class Grammar:
    def __init__(self, compiled: Sequence[CompiledRule]) -> None:
        self.compiled = compiled
        self.rules = [
            Rule(NonTerminal(name), list(map(_symbol, symbols.split())), order, alias, RuleOptions(priority=priority))
            for order, (name, symbols, alias, priority) in enumerate(compiled)
        ]
        # Lark's own analysis of the rules is slow, and only yields predictions, which are made here for each sentence.
        self._parser = Parser(LexerConf([], re), ParserConf([], {}, []), _matches, tree_class=None)
        symbols = {symbol for rule in self.rules for symbol in rule.expansion}
        self._parser.TERMINALS = {symbol for symbol in symbols if symbol.is_term}
        self._parser.NON_TERMINALS = symbols - self._parser.TERMINALS
        self._needs = [(rule, {symbol.name for symbol in rule.expansion if symbol.is_term}) for rule in self.rules]

    def parse(self, tokens: Sequence[Classes], start: str) -> Tree | int:
        """The best tree, or the index of a token at or before which the parser is stuck."""
        # Leaving out the rules that need a word that the sentence lacks makes the parser several times faster.
        present = frozenset().union(*tokens)
        forest = self._forest(_Predictions([rule for rule, words in self._needs if words <= present]), tokens, start)
        return self.stuck(tokens, start).at if isinstance(forest, Stuck) else _Chooser(forest).trees(forest)[0]

    def stuck(self, tokens: Sequence[Classes], start: str) -> Stuck:
        """How far the tokens could be the beginning of a sentence, and what could come next there."""
        stuck = self._forest(self._all_predictions, [*tokens, frozenset()], start)
        assert isinstance(stuck, Stuck)
        return stuck

    @cached_property
    def _all_predictions(self) -> "_Predictions":
        return _Predictions(self.rules)

    def _forest(self, predictions: "_Predictions", tokens: Sequence[Classes], start: str) -> SymbolNode | Stuck:
        parser, feed = copy(self._parser), _Feed(tokens)
        parser.predictions = predictions
        try:
            forest: SymbolNode = parser.parse(feed, start)  # type: ignore[no-untyped-call]
        except (UnexpectedToken, UnexpectedEOF) as error:
            return Stuck(feed.accepted, frozenset(map(str, error.expected)))
        return forest


def _symbol(name: str) -> Symbol:
    return Terminal(name[1:]) if name.startswith("=") else NonTerminal(name)


def _matches(terminal: Symbol, token: Classes) -> bool:
    return terminal.name in token


class _Feed:
    """Stands in for Lark's lexer."""

    def __init__(self, tokens: Sequence[Classes]) -> None:
        self.tokens = tokens
        self.accepted = 0

    def lex(self, _expected: object) -> Iterator[Classes]:
        for token in self.tokens:
            yield token
            self.accepted += 1


class _Predictions(dict[NonTerminal, list[Rule]]):
    """The rules of each symbol. Lark's parser goes on to predict what those begin with."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        for rule in rules:
            self.setdefault(rule.origin, []).append(rule)

    def __missing__(self, symbol: NonTerminal) -> list[Rule]:
        return []


class _Chooser:
    """Takes one tree from the forest: that of highest priority, and then that whose last part is longest."""

    def __init__(self, root: SymbolNode) -> None:
        self.best: dict[int, tuple[int, Any]] = {}
        stack = [root]
        while stack:
            node = stack[-1]
            families = list(node)
            parts = [part for family in families for part in (family.left, family.right)]
            undecided = [part for part in parts if isinstance(part, SymbolNode) and id(part) not in self.best]
            if undecided:
                stack += undecided
            else:
                merit, family = max(((self._merit(node, family), family) for family in families), key=lambda x: x[0])
                self.best[id(stack.pop())] = merit[0], family

    def _merit(self, node: SymbolNode, family: Any) -> tuple[int, int, int]:
        priority = 0 if node.is_intermediate else family.rule.options.priority
        priority += sum(self.best[id(part)][0] for part in (family.left, family.right) if isinstance(part, SymbolNode))
        last_part_starts = family.left.end if family.left else node.start
        return priority, -last_part_starts, -family.rule.order

    def trees(self, node: SymbolNode) -> list[Tree]:
        rule = self.best[id(node)][1].rule
        children: list[Tree] = []
        rest = node
        for symbol in reversed(rule.expansion):
            family = self.best[id(rest)][1]
            if not symbol.is_term:
                children[:0] = self.trees(family.right)
            elif symbol.name.isupper():
                children.insert(0, [symbol.name, rest.end - 1])
            rest = family.left
        name = rule.alias or rule.origin.name
        return children if name.startswith("_") else [[name, node.start, *children]]


_built: list[Grammar] = []


def grammar(cache: MutableMapping[str, Any]) -> Grammar:
    """Compiling the grammars takes about a second, so the result is kept with the parses."""
    key = f"grammar {grammar_version()}"
    if not _built:
        _built.append(Grammar(cache.get(key) or compiled_rules()))
    if key not in cache:
        cache[key] = _built[0].compiled
    return _built[0]
