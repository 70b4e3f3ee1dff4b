"""A note's text, cut into the parts that the page sets apart: the moves of its lines, and the names of its motifs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from marla.coach.phrasing import Passage

_MOVE = re.compile(r"(?<!\w)((?:\d+\.(?:\.\.)? ?)?(?:O-O(?:-O)?|[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?)[+#]?)")


class Part(NamedTuple):
    text: str
    line: str = ""  # the line that this is a move of
    step: int = 0  # the plies of that line that come before it
    is_motif: bool = False


def parts_of(passages: Sequence[Passage], motifs: Sequence[str], lines: Mapping[str, Sequence[str]]) -> Iterator[Part]:
    """`lines` has each line's moves, all with their numbers, as in "12... Rb8"."""
    for passage in passages:
        if passage.line in lines:
            yield from _moves(passage, lines[passage.line])
        else:
            yield from _words(passage.text, motifs)


def _moves(passage: Passage, line: Sequence[str]) -> Iterator[Part]:
    """A passage may take up its line in the middle, and a line may have the same move twice."""
    ahead = 0
    for text in _MOVE.split(passage.text):
        steps = (step for step in range(ahead, len(line)) if _is_written(line[step], text))
        if (step := next(steps, None)) is None:
            yield Part(text)
        else:
            yield Part(text, passage.line, step)
            ahead = step + 1


def _is_written(move: str, text: str) -> bool:
    number, san = move.split()
    return text.replace(" ", "") in (san, number + san)


def _words(text: str, motifs: Sequence[str]) -> Iterator[Part]:
    """A name may be a verb or a plural: a fork, forks, pinned."""
    names = "|".join(map(re.escape, sorted(motifs, key=len, reverse=True)))
    pattern = rf"(?<!\w)((?:{names})(?:e?s|d|\w?ed|\w?ing)?)(?!\w)"
    for index, words in enumerate(re.split(pattern, text, flags=re.IGNORECASE) if motifs else [text]):
        yield Part(words, is_motif=index % 2 == 1)
