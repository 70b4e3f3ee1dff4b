"""A rulebook's text to its sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from marla.language.limits import MOST_BYTES, MOST_CHARACTERS, MOST_SENTENCES
from marla.language.problems import LanguageError, Problem
from marla.language.syntax.directives import (
    Definition,
    Directive,
    Example,
    Forget,
    Include,
    Motif,
    SearchAsks,
    StartingWeight,
    directive_of,
    name_key,
    term_key,
)

__all__ = [
    "Definition",
    "Example",
    "Forget",
    "Include",
    "Motif",
    "SearchAsks",
    "Sentence",
    "StartingWeight",
    "name_key",
    "split",
    "term_key",
]

# A quotation ends on its own line, unless it is a FEN, so that an unclosed one cannot swallow the next sentence.
MARKS = re.compile(
    r"""
      (?P<quotation> ["“”„] (?: [^"“”„\r\n]{0,4096} | [\w/\s-]{0,200} ) ["“”„] )
    | (?P<mate> (?<=[a-h][1-8]|=[QRBN]|-[O0]) \# (?=[.,]|\ and\b) )
    | (?P<black_move> (?<=\s) \.\.\. (?=[KQRBNa-h]x?[a-h1-8]|O-O) )
    | (?P<comment> \# [^\r\n]* )
    | (?P<stop> \. (?!maxims\b) (?! (?<=[\d\s]\.) \d ) )
    """,
    re.VERBOSE,
)
BREAK = re.compile(r"\r\n?|\n")
VISIBLE = re.compile(r"[^\s\u200b\ufeff]")
NAME = re.compile(r"""((?:[^:"“”„]|["“”„][^:"“”„]*["“”„])+):""")
BECAUSE = re.compile(r",?\s+because\b\s*(?=[^\s.]|\.\.\.)", re.IGNORECASE)
WIDEST_LINE_SHOWN = 2_000


@dataclass(frozen=True)
class Sentence:
    text: str  # as written, but for comments inside it, which are blanked
    start: int = 0
    end: int = 0
    line: int = 1
    column: int = 1
    file: str = ""
    name: str | None = None
    body: int = 0  # where in `text` the words after the name start
    directive: Directive | None = None
    source: str = field(default="", repr=False, compare=False)  # the whole text that it came from

    @property
    def finished(self) -> bool:
        return self.text.endswith(".")

    @property
    def because(self) -> str | None:
        """The reason that it gives, which is kept and shown, and never compiled."""
        found = None if self.is_remark else BECAUSE.search(self.text, self.body)
        return " ".join(self.text[found.end() :].removesuffix(".").split()) if found else None

    @property
    def body_end(self) -> int:
        """Where the words that are compiled end: at the reason, or else at the full stop."""
        found = BECAUSE.search(self.text, self.body)
        return found.start() if found else len(self.text) - self.finished

    @property
    def is_remark(self) -> bool:
        """Whether it is only about other sentences."""
        return self.directive is not None and not isinstance(self.directive, Definition | Motif)

    def problem(self, message: str, offset: int = 0) -> Problem:
        """A problem at an offset into the sentence's text."""
        source, at = self.source or self.text, self.start + offset
        line_start = max(source.rfind("\n", 0, at), source.rfind("\r", 0, at)) + 1
        line = BREAK.split(source[line_start : line_start + WIDEST_LINE_SHOWN], maxsplit=1)[0]
        column = at - line_start + 1
        shown = "".join(char if char.isprintable() else " " for char in line) if column <= WIDEST_LINE_SHOWN else ""
        return Problem(message, self.line + len(BREAK.findall(self.text, 0, offset)), column, self.file, shown)


def split(text: str, file: str = "") -> list[Sentence]:
    """Only a text that is too large raises LanguageError. A sentence's own mistakes come out when it is read."""
    if len(text) > MOST_BYTES:
        raise LanguageError([Problem(f"a rulebook may be at most {MOST_BYTES >> 20} MB", file=file)])
    spans = []
    for span in _spans(text):
        spans.append(span)
        if len(spans) > MOST_SENTENCES:
            raise LanguageError([Problem(f"a rulebook may have at most {MOST_SENTENCES:,} sentences", file=file)])
    sentences = []
    line, line_start, seen = 1, 0, 0
    for start, words in spans:
        for line_break in BREAK.finditer(text, seen, start):
            line, line_start = line + 1, line_break.end()
        seen = start
        name, body, directive = _sorted_out(words)
        column = start - line_start + 1
        sentences.append(Sentence(words, start, start + len(words), line, column, file, name, body, directive, text))
    return sentences


def _spans(text: str) -> Iterator[tuple[int, str]]:
    """Where each sentence starts, and its text."""
    pieces: list[str] = []
    start = taken = 0
    for mark in MARKS.finditer(text):
        if mark.lastgroup == "comment":
            pieces += text[taken : mark.start()], " " * len(mark[0])
            taken = mark.end()
        elif mark.lastgroup == "stop":
            yield from _trimmed(start, "".join(pieces) + text[taken : mark.end()])
            pieces = []
            start = taken = mark.end()
    yield from _trimmed(start, "".join(pieces) + text[taken:])


def _trimmed(start: int, words: str) -> Iterator[tuple[int, str]]:
    if first := VISIBLE.search(words):
        yield start + first.start(), words[first.start() :].rstrip()


def _sorted_out(text: str) -> tuple[str | None, int, Directive | None]:
    if len(text) > MOST_CHARACTERS:
        return None, 0, None
    named = NAME.match(text) if ":" in text else None
    name, body = (" ".join(named[1].split()), named.end()) if named else (None, 0)
    directive = directive_of(text[body:].removesuffix("."), name)
    if (directive is None or isinstance(directive, Definition)) and (because := BECAUSE.search(text, body)):
        directive = directive_of(text[body : because.start()], name)
        directive = directive if isinstance(directive, Definition) else None
    if not text.endswith(".") and not isinstance(directive, Definition | Motif):
        return name, body, None
    return name, body, directive
