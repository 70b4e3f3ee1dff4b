"""A rulebook's text to its sentences."""

import re
from dataclasses import dataclass, field

from marla.language.limits import MOST_BYTES, MOST_CHARACTERS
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
from marla.language.syntax.headings import FORBIDS, Heading, heading_of
from marla.language.syntax.page import Span, spans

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

BREAK = re.compile(r"\r\n?|\n")
NAME = re.compile(r"""((?:[^:"“”„]|["“”„][^:"“”„]*["“”„])+):""")
DASHED_NAME = re.compile(r"""([^\s,"“”„]{1,40}(?: [^\s,"“”„]{1,40}){0,5}?)(?: [-–—] | ?[–—] ?)(?=\w)""")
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
    heading: Heading | None = None  # `text` begins with it
    lead: int = 0  # how much of `text` is a copy of a heading, and does not stand at `start`
    follows: str = ""  # a title or heading that stands over it, and does not bear on it
    is_item: bool = False  # of a list
    may_be_title: bool = False  # it is one if it does not read
    former_name: str = ""  # what the first release took for its name
    needs_full_stop: bool = field(default=True, compare=False)  # in a rulebook, the layout may end it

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
        return found.start() if found else len(_unpunctuated(self.text))

    @property
    def is_remark(self) -> bool:
        """Whether it is only about other sentences."""
        return self.directive is not None and not isinstance(self.directive, Definition | Motif)

    def problem(self, message: str, offset: int = 0) -> Problem:
        """A problem at an offset into the sentence's text."""
        offset = max(offset, self.lead)
        source, at = self.source or self.text, self.start + offset - self.lead
        line_start = max(source.rfind("\n", 0, at), source.rfind("\r", 0, at)) + 1
        line = BREAK.split(source[line_start : line_start + WIDEST_LINE_SHOWN], maxsplit=1)[0]
        column = at - line_start + 1
        shown = "".join(char if char.isprintable() else " " for char in line) if column <= WIDEST_LINE_SHOWN else ""
        return Problem(message, self.line + len(BREAK.findall(self.text, 0, offset)), column, self.file, shown)


def split(text: str, file: str = "") -> list[Sentence]:
    """Only a text that is too large raises LanguageError. A sentence's own mistakes come out when it is read."""
    if len(text) > MOST_BYTES:
        raise LanguageError([Problem(f"a rulebook may be at most {MOST_BYTES >> 20} MB", file=file)])
    sentences = []
    line, line_start, seen = 1, 0, 0
    for span in spans(text, file):
        for line_break in BREAK.finditer(text, seen, span.start):
            line, line_start = line + 1, line_break.end()
        seen = span.start
        sentences.append(_sentence(span, line, span.start - line_start + 1, file, text))
    return sentences


def _sentence(span: Span, line: int, column: int, file: str, source: str) -> Sentence:
    name, body, directive = _sorted_out(span.words)
    heading, lead = None if directive else span.heading, ""
    if heading and name and (own := heading_of(name)):  # "Never: ..." under "In the endgame:"
        settings = " ".join(f"{each.setting}," for each in (heading, own) if each.setting)
        graded = own if own.grade else heading
        heading, name = heading_of(f"{settings} {graded.words[len(graded.setting) :].strip(', ')}".strip(", ")), None
    if heading:
        lead = f"{heading.words}: "
        # Anywhere but over a list, a condition may be a name too, and a stored rulebook may use it as one.
        name = name or (heading.words if span.former_name == heading.words and not heading.grade else None)
    elif name and not directive:
        heading = heading_of(name)
    if heading and heading.forbids and name in (None, heading.words):
        is_only_a_name = span.former_name == heading.words and FORBIDS.search(span.words, body)
        name = heading.words if is_only_a_name else None
    return Sentence(
        lead + span.words,
        span.start,
        span.start + len(span.words),
        line,
        column,
        file,
        name,
        len(lead) + body,
        directive,
        source,
        heading,
        len(lead),
        span.follows,
        span.is_item,
        span.may_be_title,
        span.former_name,
    )


def _unpunctuated(text: str) -> str:
    return text[:-1] if text.endswith(".") else text.rstrip("!")


def _sorted_out(text: str) -> tuple[str | None, int, Directive | None]:
    if len(text) > MOST_CHARACTERS:
        return None, 0, None
    named = NAME.match(text) if ":" in text else None
    name, body = (" ".join(named[1].split()), named.end()) if named else (None, 0)
    directive = directive_of(_unpunctuated(text[body:]), name)
    because = BECAUSE.search(text, body)
    if (directive is None or isinstance(directive, Definition)) and because:
        directive = directive_of(text[body : because.start()], name)
        directive = directive if isinstance(directive, Definition) else None
    dashed = None if named or directive else DASHED_NAME.match(text, 0, because.start() if because else len(text))
    if dashed and (text[dashed.end()].isupper() or " " not in dashed[1] or heading_of(dashed[1])):
        return dashed[1], dashed.end(), None
    return name, body, directive
