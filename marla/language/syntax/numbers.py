"""Numerals and number words."""

import re
from collections.abc import Sequence

from marla.language.syntax.words import scan

SMALL = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
UNITS = {word: value for value, word in enumerate(SMALL.split())}
TENS = {
    word: 10 * value
    for value, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]
NUMERAL = re.compile(r"[0-9]{1,12}|[0-9]{0,12}\.[0-9]{1,20}")


def leading_number(words: Sequence[str]) -> tuple[float, int] | None:
    """The number that the words begin with, and how many of them it takes."""
    first = words[0]
    if list(words[:2]) in (["one", "hundred"], ["a", "hundred"]):
        return 100, 2
    if first in TENS:
        unit = UNITS.get(words[1], 0) if len(words) > 1 else 0
        return (TENS[first] + unit, 2) if 0 < unit < 10 else (TENS[first], 1)
    if first in UNITS:
        return UNITS[first], 1
    return (float(first), 1) if NUMERAL.fullmatch(first) else None


def number_of(text: str) -> float | None:
    words = [word.text for word in scan(text)]
    found = leading_number(words) if words else None
    return found[0] if found and found[1] == len(words) else None
