"""Sentences that fit the terminal."""

import re
import shutil
import textwrap

import click

from marla.cli.board import shows_color
from marla.cli.output import plain

WIDEST = 100
NARROWEST = 40
# A move stays on one line with its number and with its probability.
_INSEPARABLE = re.compile(r"(?:(?<=\d\.)|(?<=\d\.\.\.)) (?=[A-Z]?[a-hx1-8]{2}|O-O)| (?=[\d.]+%)")


def columns() -> int:
    return max(NARROWEST, min(WIDEST, shutil.get_terminal_size((WIDEST, 24)).columns))


def paragraph(text: str, lead: str = "", *, bold: bool = False) -> None:
    """`lead` opens the first line, and the others hang under what follows it."""
    lines = textwrap.wrap(
        _INSEPARABLE.sub("\0", plain(text)),
        columns() - 1,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )
    lines = [line.replace("\0", " ") for line in lines]
    # Bold shows on a light background and on a dark one, which no color does.
    click.echo("\n".join(click.style(line, bold=True) if bold and shows_color() else line for line in lines))


def heading(text: str) -> None:
    click.echo()
    paragraph(text, bold=True)
