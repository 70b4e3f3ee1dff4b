"""The layout of a page of notes: its title, headings, bullets and wrapped lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from marla.interactive.headings import Heading, heading_of, is_topic

WRAPPED_WIDTH = 60  # a shorter line was ended by its writer
MOST_WORDS_IN_A_HEADING = 8
MOST_NESTED = 8
_BULLET = re.compile(
    r"""(?: [•◦▪▫■□●○‣⁃·§➢➤►→✓✔☐☑\uf000-\uf0ff] \s* | [-*+–—>]+ \s+ | -(?=[A-Za-z]) | o \s+
          | (?:…|\.\.\.) (?![KQRBN]?x?[a-h][1-8]|O-O) \s* | \[[ xX]?\] \s*
          | \(? \d{1,3} (?:\.\d+)* [.)] (?!\d) \s* | \d{1,3} (?:\.\d+)* (?:\t|\s[-–:]\s) \s*
          | \(? (?:[A-Za-z]|[ivx]+|[IVX]+) [.)] \s+ | (?i:(?:rule|tip)\s)? \#\d+ [.:)]? \s* )+""",
    re.VERBOSE,
)
_RULED = re.compile(r"[-=_*~—–\s]+")
_OPEN_END = re.compile(
    r"(?:[,(]|\b(?:a|an|the|your|their|his|her|and|or|but|of|to|with|than|if|when|unless|because|as|for|is|are))$"
)
_GOES_ON = re.compile(r"\(|(?:and|or|but|unless|because|except|until|so|to|of|that|which|than|without|by|from)\b")


@dataclass
class Paragraph:
    """An item of a list, a heading, or some sentences."""

    line: int
    text: str
    indent: int
    is_bulleted: bool
    follows_gap: bool
    emphasis: str  # how it is marked as a heading, if it is
    heading: Heading | None = None
    under: list[Heading] = field(default_factory=list)
    may_be_outside: bool = False  # the layout leaves it open whether the last heading still holds


def outline(page: str, is_advice: Callable[[str], bool]) -> list[Paragraph]:
    paragraphs = list(_paragraphs(page))
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        is_first = paragraph is paragraphs[0]
        if _is_heading(paragraph, following, is_first, is_advice):
            paragraph.heading = heading_of(paragraph.text, is_title=is_first)
    _place_under_headings(paragraphs)
    return paragraphs


def _paragraphs(page: str) -> Iterator[Paragraph]:
    last: Paragraph | None = None
    previous = ""
    for number, line in enumerate(page.replace("\u200b", "").split("\n"), 1):
        text = line.strip()
        if not text or _RULED.fullmatch(text):
            if text and last and previous and not last.is_bulleted and not last.text.endswith("."):
                last.emphasis = text[0]
            previous = ""
            continue
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        hashes = re.match(r"#+(?!\d)", text)
        text = text[hashes.end() if hashes else 0 :].lstrip()
        bullet = _BULLET.match(text)
        text = text[bullet.end() if bullet else 0 :]
        emphasis = hashes[0] if hashes else ""
        text = " ".join(re.sub(r"\*\*|__", "", text).split())
        if last and previous and not (bullet or hashes) and _continues(last, previous, text, indent):
            last.text += " " * (not re.search(r"\w-$", previous)) + text
        elif text:
            yield from filter(None, [last])
            last = Paragraph(number, text, indent, bool(bullet), not previous, emphasis)
        previous = text
    yield from filter(None, [last])


def _continues(paragraph: Paragraph, previous: str, line: str, indent: int) -> bool:
    if paragraph.emphasis or previous[-1] in ".!?:" or line.endswith(":") or is_topic(previous):
        return False
    if _OPEN_END.search(previous) or _GOES_ON.match(line) or (paragraph.is_bulleted and indent > paragraph.indent):
        return True
    return line[:1].islower() and (paragraph.text[0].isupper() or len(previous) >= WRAPPED_WIDTH)


def _is_heading(
    paragraph: Paragraph, following: Paragraph | None, is_first: bool, is_advice: Callable[[str], bool]
) -> bool:
    text = paragraph.text
    if paragraph.emphasis or text.endswith((":", "...", "…")):
        return True
    if following is None or len(text.split()) > MOST_WORDS_IN_A_HEADING:
        return False
    opens_list = following.indent > paragraph.indent or (following.is_bulleted and not paragraph.is_bulleted)
    if is_topic(text):
        return opens_list or not paragraph.is_bulleted or heading_of(text).governs
    stands_out = opens_list or (not paragraph.is_bulleted and (is_first or text.isupper() or text.istitle()))
    opens_block = paragraph.follows_gap and not (following.follows_gap or paragraph.is_bulleted or text.split()[3:])
    return (stands_out or opens_block) and text[-1] not in ".!" and not is_advice(text)


def _place_under_headings(paragraphs: list[Paragraph]) -> None:
    """Each open heading is kept with the first paragraph under it, whose layout the rest of its list shares."""
    stack: list[tuple[Paragraph, Paragraph]] = []
    in_doubt = False
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        if not (stack and stack[-1][1] is paragraph):
            before = len(stack)
            while stack and _ends(*stack[-1], paragraph):
                stack.pop()
            if paragraph.heading:
                del stack[_contrary(stack, paragraph.heading) :]
            in_doubt &= len(stack) == before and not paragraph.heading
            if stack and paragraph.follows_gap and not (paragraph.is_bulleted or paragraph.heading):
                in_doubt |= not stack[-1][1].follows_gap and stack[-1][0].text.endswith(":")
        paragraph.under = [each.heading for each, _ in stack if each.heading]
        paragraph.may_be_outside = in_doubt
        if paragraph.heading and following:
            stack.append((paragraph, following))
            del stack[:-MOST_NESTED]


def _ends(heading: Paragraph, first: Paragraph, paragraph: Paragraph) -> bool:
    if paragraph.indent > heading.indent:
        return False
    is_grade = bool(heading.heading and heading.heading.is_do_or_dont)
    if not paragraph.heading:
        if first.indent > heading.indent and (heading.is_bulleted or not paragraph.is_bulleted):
            return True
        return first.is_bulleted and not paragraph.is_bulleted and (is_grade or heading.text.endswith(":"))
    if paragraph.indent < heading.indent:
        return True
    if heading.emphasis.startswith("#"):
        return paragraph.emphasis.startswith("#") and len(paragraph.emphasis) <= len(heading.emphasis)
    if first.heading:  # a heading of headings, such as "Do:" and "Don't:", lasts until one of another sort
        return first.heading.is_do_or_dont and not paragraph.heading.is_do_or_dont
    is_set_off = paragraph.follows_gap or heading.text.endswith(":")
    return is_grade or is_set_off or not paragraph.text.endswith(":")


def _contrary(stack: list[tuple[Paragraph, Paragraph]], new: Heading) -> int:
    """Where the open heading is that names another phase or grade, or else the end."""
    for place, (other, _) in enumerate(stack):
        if (old := other.heading) and ((new.phase and old.phase) or (new.grade and old.grade)):
            return place
    return len(stack)
