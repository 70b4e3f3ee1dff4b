"""Text that is wrapped to the terminal: on its own, or beside a board."""

import shutil
import textwrap
from collections.abc import Iterable
from itertools import zip_longest

import chess
import click

from marla.cli.board import draw_board
from marla.cli.output import plain, say

BESIDE_A_BOARD = 29
NARROWEST, WIDEST = 50, 100
_TAKES_NO_ROOM = "\ufe0e"


def say_wrapped(text: str, label: str = "") -> None:
    for line in _wrapped(plain(text), _columns() - len(label)):
        say(label + line)
        label = " " * len(label)


def print_captioned(board: chess.BaseBoard, lit: Iterable[chess.Square], paragraphs: list[str]) -> None:
    caption = [line for text in paragraphs for line in (*_wrapped(plain(text), _columns() - BESIDE_A_BOARD), "")]
    print_beside(draw_board(board, lit=lit), caption[:-1])


def print_beside(board: str, lines: list[str]) -> None:
    for left, right in zip_longest(board.split("\n"), lines, fillvalue=""):
        gap = " " * (BESIDE_A_BOARD - len(click.unstyle(left).replace(_TAKES_NO_ROOM, "")))
        click.echo(f"{left}{gap}{right}".rstrip())
    say()


def _columns() -> int:
    return max(NARROWEST, min(WIDEST, shutil.get_terminal_size().columns))


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False)
