"""A page as people type it: where its sentences end, and its titles, headings, bullets and numbers."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from marla.language.limits import MOST_CHARACTERS, MOST_SENTENCES
from marla.language.problems import LanguageError, Problem
from marla.language.syntax.headings import LONGEST, Heading, heading_of
from marla.language.syntax.lexicon import SAYINGS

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
_NUMBER = r"(?:\d{1,3}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{2,4})"
BULLET = re.compile(rf"[•◦▪▫‣⁃·●○■□➢►✓\uf0a7\uf0b7]|[-–—*+](?=\s)|\(?{_NUMBER}[.)](?=[ \t\xa0])")
NUMBER = re.compile(rf"(?:^|[\r\n])[ \t\xa0\ufeff]*{_NUMBER}\.[ \t\xa0]$")
VISIBLE = re.compile(r"[^\s\u200b\ufeff]")
GAP = re.compile(r"[\r\n]\s*+|(?<=!)[ \t]++(?=[A-Z])")
BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+[\r\n]")
RULE = re.compile(r"[-=_*]{3,}+[ \t]*+(?=[\r\n]|$)")
NAMED = re.compile(r"[^\r\n:.,\"“”]{1,80}(?::| [-–—] [A-Z])")
NAME_ABOVE = re.compile(r"([^\r\n:]{1,80}):[ \t]*+[\r\n]+\S")
INDENT = re.compile(r"[\r\n][ \t]+\Z")
REASON = re.compile(r"\bbecause\b", re.IGNORECASE)
# Line breaks make no difference to a sentence that plainly goes on.
UNFINISHED = re.compile(
    r"(?:[,(]|\b(?:an?|the|your|and|or|to|of|on|with|than|that|is|are|if|when|then|because|weight|worth|least|most"
    r"|can|cannot|not|should|must|you|have|has|(?:before|after|until|on|is) move))$",
    re.IGNORECASE,
)
GOES_ON = re.compile(
    r"(?:and|or|but|then|because|that|which|so|is|are|of|for|from|toward|safely|without|depending)\b"
    r"|(?:if|when|whenever|unless|in|on|to|with|while|during|at|before|after)\b(?![^.]{0,400}?(?:,|\bthen\b))",
    re.IGNORECASE,
)
OPENS = re.compile(
    r"(?:Never|Always|Don['’]t|Do not|Avoid|Prefer|Keep|Include|Forget) "
    r"|(?:If|When|Whenever|In) [^.]{1,400}?,(?! ?(?:and|because|depending|unless)\b)"
    r"|(?:An?|The) (?:(?!that |which )[\w'’-]++ ){1,5}(?:is|are) "
)
CAPITALIZED = re.compile(r"[A-Z][a-z]++\b")


class Span(NamedTuple):
    start: int
    words: str  # with its comments blanked
    is_item: bool = False  # of a list
    may_be_title: bool = False  # only the layout sets it apart, so it need not be a sentence
    heading: Heading | None = None  # one that stands apart from these words, and bears on them
    follows: str = ""  # a heading or title that stands over it, and does not bear on it
    former_name: str = ""  # all that stands between the last full stop and its colon


def spans(text: str, file: str) -> Iterator[Span]:
    heading: Heading | None = None
    lone: Span | None = None  # the label just before, if it is the whole heading
    outer, title, is_fresh, end = "", "", False, 0
    pieces = list(islice(_pieces(text), MOST_SENTENCES + 1))
    if len(pieces) > MOST_SENTENCES:
        raise LanguageError([Problem(f"a rulebook may have at most {MOST_SENTENCES:,} sentences", file=file)])
    for span, following in zip(pieces, [*pieces[1:], None], strict=False):
        if not (span.words or span.is_item):
            continue  # a ruled line
        label = " ".join(span.words[: LONGEST + 2].split()).rstrip(":").strip("*_ ")
        opens_list = following is not None and following.is_item
        is_label = span.words.endswith(":") and following is not None and span.words.count(":") == 1
        found = heading_of(label) if is_label or span.may_be_title else None
        if found and not is_label and not found.grade and ("," in label or span.is_item):
            found = None  # "In the endgame, castle" is a sentence
        is_apart = not span.is_item and BLANK_LINE.search(text, end, span.start) is not None
        end = span.start + len(span.words)
        if found or is_label:
            outer = heading.setting if heading and is_fresh else outer
            outer = outer if found and not found.setting else ""
            heading = heading_of(f"{outer}, {label}") if outer else found
            title, is_fresh, lone = label, True, span if is_label and found and not outer else None
            continue
        if span.may_be_title and not span.is_item and not is_fresh and (opens_list or is_apart or not heading):
            heading, outer, title = None, "", label
            yield span
            continue
        if is_apart and not is_fresh:
            heading, outer, title = None, "", ""
        if is_fresh and lone and span.former_name and not (following and _is_listed(text, following)):
            # They are one span, so that forgetting the sentence does not leave its heading over the next.
            between = re.sub(r"\S", " ", text[lone.start + len(lone.words) : span.start])
            yield span._replace(start=lone.start, words=lone.words + between + span.words)
        elif span.words:
            is_under = heading and (is_fresh or _is_listed(text, span))
            if not heading and (named := NAME_ABOVE.match(span.words)):
                title = named[1]
            yield span._replace(heading=heading) if is_under else span._replace(follows=title)
        is_fresh = False


def _is_listed(text: str, span: Span) -> bool:
    return span.is_item or INDENT.search(text, max(span.start - 80, 0), span.start) is not None


def _pieces(text: str) -> Iterator[Span]:
    for start, words in _between_full_stops(text):
        if first := VISIBLE.search(words):
            yield from _lines_apart(start + first.start(), words[first.start() :].rstrip())


def _between_full_stops(text: str) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    start = taken = 0
    for mark in MARKS.finditer(text):
        if mark.lastgroup == "comment":
            pieces += text[taken : mark.start()], " " * len(mark[0])
            taken = mark.end()
        elif mark.lastgroup == "stop" and not _ends_a_list_number(text, mark.end()):
            yield start, "".join(pieces) + text[taken : mark.end()]
            pieces = []
            start = taken = mark.end()
    yield start, "".join(pieces) + text[taken:]


def _ends_a_list_number(text: str, end: int) -> bool:
    if text[end : end + 1] not in (" ", "\t", "\xa0"):
        return False
    number = NUMBER.search(text, max(end - 40, 0), end + 1)
    if number is None:
        return False
    before = text[max(number.start() - 40, 0) : number.start()].rstrip()
    return number[0].strip() == "1." or not UNFINISHED.search(before)


def _lines_apart(start: int, words: str) -> Iterator[Span]:
    """What stands between two full stops may be a title, a list, or sentences that have none."""
    colon = words.find(":")
    former_name = " ".join(words[:colon].split()) if 0 < colon < 10 * LONGEST else ""
    reason = REASON.search(words)
    at, is_item = _after_bullet(words, 0)
    was_in_reason = False
    for gap in GAP.finditer(words):
        if gap.start() < at:
            continue
        if gap.start() - at > MOST_CHARACTERS:
            break  # it will be refused
        if reason and reason.start() < at:
            reason = REASON.search(words, at)
        in_reason = reason is not None and reason.start() < gap.start()
        if RULE.match(words, at) or _is_break(words, at, gap, is_item, in_reason):
            piece = words[at : gap.start()].rstrip()
            is_sure = (is_item or piece.endswith("!")) and not (colon > gap.start() or was_in_reason)
            yield Span(start + at, "" if RULE.match(piece) else piece, is_item, not is_sure)
            at, is_item = _after_bullet(words, gap.end())
            was_in_reason = was_in_reason or in_reason
    if not RULE.match(words, at):
        was_named = at < colon or not (is_item or NAMED.match(words, at))
        yield Span(start + at, words[at:], is_item, was_in_reason, former_name=former_name if was_named else "")


def _after_bullet(words: str, at: int) -> tuple[int, bool]:
    bullet = BULLET.match(words[at : at + 20] + "\n")
    if bullet is None:
        return at, False
    at += bullet.end()
    while words[at : at + 1] in (" ", "\t", "\xa0"):
        at += 1
    return at, True


def _is_break(words: str, at: int, gap: re.Match[str], is_item: bool, in_reason: bool) -> bool:
    before, after = words[max(at, gap.start() - 2 * LONGEST) : gap.start()].rstrip(), gap.end()
    if BULLET.match(words, after) or RULE.match(words, after):
        return is_item or not (in_reason or (words[after].isalnum() and UNFINISHED.search(before[-20:])))
    if gap.start() == at:
        return True  # a bullet with nothing after it
    is_named = NAMED.match(words, after) is not None
    if before.endswith(":"):
        return is_named or heading_of(" ".join(before[:-1].split())) is not None
    if not words[after].isupper():
        return False
    if before.endswith("!"):
        return not in_reason or gap[0][-1] in "\r\n"
    if UNFINISHED.search(before[-20:]):
        return False
    if BLANK_LINE.search(gap[0]):
        return is_named or not GOES_ON.match(words, after)
    if in_reason:
        return is_named and gap[0][-1] in "\r\n"
    if is_named:
        return True
    word = CAPITALIZED.match(words, after)
    if (found := heading_of(before)) and not (found.setting and "," in before):
        return bool(word and found.grade)
    opens = OPENS.match(words, after) or (word and (is_item or word[0].lower() in SAYINGS))
    return bool(opens) and gap[0][-1] in "\r\n" and not GOES_ON.match(words, after)
