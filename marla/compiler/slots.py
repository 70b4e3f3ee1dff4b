"""How many weights a sentence has."""

import math
from collections.abc import Iterable

from marla.language.meaning import Cases


def slot_count(cases: Iterable[Cases]) -> int:
    return math.prod(part.count for part in cases)
