"""The ways in which grammars/plain.lark cuts a sentence."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import Lexer
from lark.visitors import CollapseAmbiguities

from marla.language.plain.wordlists import tidy, words
from marla.resources import shipped

JOINTS = ("PURPOSE", "THEREFORE", "BECAUSE", "ESPECIALLY", "SETTING", "IF", "TO", "STOP", "AND", "BY")
MOST_TOKENS = 24


class Cut(NamedTuple):
    rule: str
    left: str
    joint: str
    right: str


def _tokens(text: str) -> Iterator[Token]:
    done = 0
    for joint in words("|".join(f"(?P<{name}>${name})" for name in JOINTS) + "|(?P<COMMA>,)").finditer(text):
        if text[done : joint.start()].strip():
            yield Token("WORDS", "", start_pos=done, end_pos=joint.start())
        yield Token(str(joint.lastgroup), joint[0], start_pos=joint.start(), end_pos=joint.end())
        done = joint.end()
    if text[done:].strip():
        yield Token("WORDS", "", start_pos=done, end_pos=len(text))


class _Joints(Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, text: Any) -> Iterator[Token]:  # type: ignore[override]
        return _tokens(text)


@cache
def _grammar() -> Lark:
    grammar = (shipped("grammars") / "plain.lark").read_text(encoding="utf-8")
    return Lark(grammar, lexer=_Joints, ambiguity="explicit")


@lru_cache(maxsize=256)
def cuts(text: str) -> tuple[Cut, ...]:
    """In the order of the grammar's rules, and then from the left."""
    if not 1 < sum(1 for _ in _tokens(text)) <= MOST_TOKENS:
        return ()
    try:
        trees = CollapseAmbiguities().transform(_grammar().parse(text))
    except UnexpectedInput:
        return ()
    order = [rule.expansion[0].name for rule in _grammar().rules if rule.origin.name == "start"]
    found = {_cut(tree.children[0], text) for tree in trees}
    return tuple(
        sorted(
            (cut for cut in found if cut.left and cut.right),
            key=lambda cut: (order.index(cut.rule), len(cut.left), cut),
        )
    )


def _cut(tree: Tree[Token], text: str) -> Cut:
    pieces = [list(part.scan_values(lambda _: True)) for part in tree.children if isinstance(part, Tree)]
    left, right = (tidy(text[piece[0].start_pos : piece[-1].end_pos]) for piece in pieces)
    return Cut(str(tree.data), left, next((str(part) for part in tree.children if isinstance(part, Token)), ""), right)
