"""Printing: results to standard output, progress to standard error, and users' text as text."""

import json
import os
import re
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.console import Console

# Beyond the control codes: what turns the direction of the text, and what separates lines and paragraphs.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f]")
_OTHER_KINDS = ".epd .fen .html .htm .json .csv .bin .maxims .weights .gz .zst .zip .bz2 .xz"


def check_named_as_pgn(output: str, choices: str = ".pgn") -> None:
    """Other programs go by a file's name, so PGN is not written under one that says it is something else."""
    if (suffix := os.path.splitext(output)[1].lower()) in _OTHER_KINDS.split():
        raise click.UsageError(f"This command cannot write a {suffix} file. End the name after -o in {choices}.")


def plain(text: str) -> str:
    """Spells out control characters, so that a name cannot drive the terminal or reorder a line."""
    return _CONTROL_CHARACTERS.sub(_spelled_out, text)


def _spelled_out(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def say(text: str = "") -> None:
    click.echo(plain(text))


def note(text: str) -> None:
    click.echo(plain(text), err=True)


def print_json(report: dict[str, Any]) -> None:
    click.echo(json.dumps(report, allow_nan=False))


def console(*, stderr: bool = False) -> "Console":
    """A rich console that never reads markup in what it prints."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)
