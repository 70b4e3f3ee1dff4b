"""A sentence's weights laid out for reading: a number, a row, a table, or a board for each case."""

import math
from collections.abc import Iterator, Sequence

from marla.rulebook.notes import Axis, Note
from marla.rulebook.slots import PHASES, spell_case

WIDTH = 72
_HEADINGS = {
    "landing_square": "by the square it lands on",
    "leaving_square": "by the square it leaves",
    "square": "by its square",
}


def weight_lines(note: Note, weights: Sequence[float]) -> Iterator[str]:
    if note.kind == "drawishness":
        yield f"factor: {weights[0]:.2f}"
    elif note.kind == "valuation":
        for phase, name in enumerate(PHASES):
            yield from _claim_lines(name, note.advice[0].axes, weights[phase::2])
    else:
        first = 0
        for claim in note.advice:
            end = first + math.prod(axis.cases for axis in claim.axes)
            label = ("for" if claim.sign > 0 else "against") + f' "{claim.words}"'
            yield from _claim_lines(label, claim.axes, weights[first:end])
            first = end


def _claim_lines(label: str, axes: tuple[Axis, ...], weights: Sequence[float]) -> Iterator[str]:
    if not axes:
        yield f"{label}: {weights[0]:.2f}"
        return
    yield f"{label}:"
    across, rows = _rows(axes, weights)
    if across.measure in _HEADINGS:
        for name, row in rows.items():
            yield "  " + ", ".join(filter(None, (name, _HEADINGS[across.measure], "as White sees it")))
            yield from _board(row)
    else:
        yield from _table([spell_case(across.measure, value) for value in range(across.cases)], rows)


def _rows(axes: tuple[Axis, ...], weights: Sequence[float]) -> tuple[Axis, dict[str, Sequence[float]]]:
    """The axis to run across, which is the squares if there are any, and a row for each case of the other."""
    if len(axes) == 1:
        return axes[0], {"": weights}
    first, second = axes
    if first.measure in _HEADINGS and second.measure not in _HEADINGS:
        return first, {spell_case(second.measure, case): weights[case :: second.cases] for case in range(second.cases)}
    return second, {
        spell_case(first.measure, case): weights[case * second.cases : (case + 1) * second.cases]
        for case in range(first.cases)
    }


def _board(weights: Sequence[float]) -> Iterator[str]:
    for rank in reversed(range(8)):
        yield f"  {rank + 1}" + "".join(f"{weight:6.2f}" for weight in weights[8 * rank : 8 * rank + 8])
    yield "   " + "".join(f"{file:>6}" for file in "abcdefgh")


def _table(cases: list[str], rows: dict[str, Sequence[float]]) -> Iterator[str]:
    """The words that all the cases share, such as "rank", are said once."""
    shared = [word for word in cases[0].split() if all(word in case.split() for case in cases)]
    heads = [" ".join(word for word in case.split() if word not in shared) for case in cases]
    corner = " ".join(shared)
    margin, cell = max(map(len, [corner, *rows])), max(5, *map(len, heads)) + 1
    step = max(1, (WIDTH - margin) // cell)
    for start in range(0, len(cases), step):
        yield f"  {corner:>{margin}}" + "".join(f"{head:>{cell}}" for head in heads[start : start + step])
        for name, row in rows.items():
            yield f"  {name:<{margin}}" + "".join(f"{weight:{cell}.2f}" for weight in row[start : start + step])
