"""Prints a sentence's weights as a number, a table, or a board for each case."""

import math
from collections.abc import Sequence

from marla.cli.output import columns, say, table
from marla.rulebook.notes import Axis, Note
from marla.rulebook.slots import PHASES, spell_case

INDENT = 6
_HEADINGS = {
    "landing_square": "by the square it lands on",
    "leaving_square": "by the square it leaves",
    "square": "by its square",
}


def print_weights(note: Note, weights: Sequence[float]) -> None:
    if note.kind == "drawishness":
        say(f"    factor: {weights[0]:.2f}")
    elif note.kind == "valuation":
        for phase, name in enumerate(PHASES):
            _print_advice(name, note.advice[0].axes, weights[phase::2])
    else:
        first = 0
        for advice in note.advice:
            end = first + math.prod(axis.cases for axis in advice.axes)
            label = ("for" if advice.sign > 0 else "against") + f' "{advice.words}"'
            _print_advice(label, advice.axes, weights[first:end])
            first = end


def _print_advice(label: str, axes: tuple[Axis, ...], weights: Sequence[float]) -> None:
    cells = [f"{weight:5.2f}" for weight in weights]
    if not axes:
        say(f"    {label}: {weights[0]:.2f}")
        return
    say(f"    {label}:")
    across, rows = _rows(axes, cells)
    if across.measure not in _HEADINGS:
        _print_cases([spell_case(across.measure, value) for value in range(across.cases)], rows)
        return
    for name, row in rows.items():
        say(" " * INDENT + ", ".join(filter(None, (name, _HEADINGS[across.measure], "as White sees it"))))
        ranks = [[str(rank + 1), *row[8 * rank : 8 * rank + 8]] for rank in reversed(range(8))]
        table([*ranks, ["", *"abcdefgh"]], ">", indent=INDENT, gap=1)


def _rows(axes: tuple[Axis, ...], cells: list[str]) -> tuple[Axis, dict[str, list[str]]]:
    """The axis to run across, which is the squares if there are any, and a row for each case of the other."""
    if len(axes) == 1:
        return axes[0], {"": cells}
    first, second = axes
    if first.measure in _HEADINGS and second.measure not in _HEADINGS:
        return first, {spell_case(second.measure, case): cells[case :: second.cases] for case in range(second.cases)}
    return second, {
        spell_case(first.measure, case): cells[case * second.cases : (case + 1) * second.cases]
        for case in range(first.cases)
    }


def _print_cases(cases: list[str], rows: dict[str, list[str]]) -> None:
    """The words that all the cases share, such as "rank", are said once. A wide table continues below."""
    shared = [word for word in cases[0].split() if all(word in case.split() for case in cases)]
    headings = [" ".join(word for word in case.split() if word not in shared) for case in cases]
    lines = [(" ".join(shared), headings), *rows.items()]
    margin, widest = max(len(name) for name, _ in lines), max(len(cell) for _, row in lines for cell in row)
    step = max(1, (columns() - INDENT - margin - 1) // (widest + 1))
    for start in range(0, len(cases), step):
        table(([name, *row[start : start + step]] for name, row in lines), "<>", indent=INDENT, gap=1)
