"""Changes to a rulebook's text that leave the rest of it as its author had it: comments, spacing and encoding."""

import re
from collections.abc import Mapping

from marla.files import encoding_of
from marla.language.syntax.sentences import Sentence

OWN_WORDS = "# In your words: "


def as_written(sentence: Sentence) -> str:
    return sentence.source[sentence.start : sentence.end]


def under_own_words(said: str, sentence: str) -> str:
    """A reworded sentence, under a comment that goes wherever it goes."""
    return f"{OWN_WORDS}{' '.join(said.split())}\n{sentence}"


def own_words_above(sentence: Sentence) -> str:
    source, start = sentence.source, sentence.start
    line = source[source.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
    return line if line.startswith(OWN_WORDS) else ""


def rewritten(text: str, changes: Mapping[Sentence, str]) -> str:
    """The text with each of these sentences of its own replaced, or removed if its replacement is empty."""
    for sentence in sorted(changes, key=lambda sentence: -sentence.start):
        before, after = text[: sentence.start - len(own_words_above(sentence))], text[sentence.end :]
        line_start = before.rfind("\n") + 1
        indent = before[line_start:]
        comments = "".join(f"{comment}\n{'' if indent.strip() else indent}" for comment in _comments_inside(sentence))
        if changes[sentence]:
            text = before + comments + changes[sentence] + after
        else:
            text = _closed_up(before + comments, after)
    return text


def appended(text: str, addition: str) -> str:
    if not addition.strip():
        return text
    return text + ("\n" if text and not text.endswith("\n") else "") + addition.strip() + "\n"


def encoded_like(text: str, original: bytes) -> bytes:
    """The text with the original's line ends, encoding and byte order mark. UTF-8 takes over if it has to."""
    encoding = "utf-8" if original.isascii() and b"\0" not in original else encoding_of(original)
    if line_end := re.search(r"\r\n?|\n", original.decode(encoding, errors="replace")):
        text = text.replace("\n", line_end[0])
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return text.encode(errors="replace")


def _comments_inside(sentence: Sentence) -> list[str]:
    """A sentence's own text has its comments blanked, so they are where the two differ."""
    lines = zip(as_written(sentence).split("\n"), sentence.text[sentence.lead :].split("\n"), strict=False)
    return [written[len(kept.rstrip()) :].strip() for written, kept in lines if written != kept]


def _closed_up(before: str, after: str) -> str:
    """Joins what stood on either side of a sentence, leaving no empty line where it was."""
    after = after.lstrip(" \t")
    if after[:1] not in ("", "\n"):
        return before + after
    before = before.rstrip(" \t")
    return before + (after[1:] if before[-1:] in ("", "\n") else after)
