"""A chessboard for the terminal: in color where that will show, and in plain ASCII everywhere else."""

from collections.abc import Iterable

import chess
import click

from marla.cli.output import shows_color

# Backgrounds from the 256-color palette, for a dark square and a light one. Both colors of men show on each.
_UNMARKED = (94, 137)
_LIT = (28, 70)
_WARNED = (124, 167)
_INK = {chess.WHITE: 231, chess.BLACK: 16}
# The solid figures for both sides, since the hollow ones vanish on a colored square. The pawn is asked for as
# text, or some terminals would draw it as an emoji.
_FIGURES = dict(zip(chess.PIECE_TYPES, ["♟\ufe0e", "♞", "♝", "♜", "♛", "♚"], strict=True))


def draw_board(
    board: chess.BaseBoard,
    *,
    lit: Iterable[chess.Square] = (),
    warned: Iterable[chess.Square] = (),
    flipped: bool = False,
    color: bool | None = None,
) -> str:
    """Nine lines, 26 columns wide. Lit squares are green or in [brackets], and warned ones red or in (parentheses)."""
    draw_square = _colored_square if (shows_color() if color is None else color) else _plain_square
    marks = dict.fromkeys(lit, _LIT) | dict.fromkeys(warned, _WARNED)
    files = range(7, -1, -1) if flipped else range(8)
    lines = []
    for rank in reversed(files):
        squares = (chess.square(file, rank) for file in files)
        row = "".join(draw_square(square, board.piece_at(square), marks.get(square, _UNMARKED)) for square in squares)
        lines.append(f"{rank + 1} {row}".rstrip())
    lines.append("   " + "  ".join(chess.FILE_NAMES[file] for file in files))
    return "\n".join(lines)


def print_board(
    board: chess.BaseBoard,
    *,
    lit: Iterable[chess.Square] = (),
    warned: Iterable[chess.Square] = (),
    flipped: bool = False,
) -> None:
    click.echo(draw_board(board, lit=lit, warned=warned, flipped=flipped))


def _plain_square(square: chess.Square, man: chess.Piece | None, mark: tuple[int, int]) -> str:
    left, right = {_UNMARKED: (" ", " "), _LIT: ("[", "]"), _WARNED: ("(", ")")}[mark]
    return f"{left}{man.symbol() if man else '.'}{right}"


def _colored_square(square: chess.Square, man: chess.Piece | None, mark: tuple[int, int]) -> str:
    background = mark[bool(chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES)]
    if man is None:
        return click.style("   ", bg=background)
    return click.style(f" {_FIGURES[man.piece_type]} ", fg=_INK[man.color], bg=background)
