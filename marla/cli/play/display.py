"""The board with the clocks and the latest moves beside it, in 60 columns."""

import math
import sys
from collections.abc import Iterator

import chess
import click

from marla.cli.board import draw_board
from marla.cli.output import note
from marla.games.words import side_name
from marla.interactive.contest import Contest

BOARD_COLUMNS = 26
MOVE_ROWS = 6


def show(contest: Contest, *, flipped: bool) -> None:
    board = contest.board
    last = (board.peek().from_square, board.peek().to_square) if board.move_stack else ()
    checked = board.pieces(chess.KING, board.turn) if board.is_check() else ()
    rows = draw_board(board, lit=last, warned=checked, flipped=flipped).splitlines()
    moves = list(move_rows(contest))[-MOVE_ROWS:]
    top = chess.WHITE if flipped else chess.BLACK
    panel = [_player_row(contest, top), *moves, *[""] * (MOVE_ROWS - len(moves)), _player_row(contest, not top), ""]
    lines = [
        f"{row}{' ' * (BOARD_COLUMNS + 3 - len(click.unstyle(row).replace(chr(0xFE0E), '')))}{beside}".rstrip()
        for row, beside in zip(rows, panel, strict=True)
    ]
    click.echo("\n".join(["", *lines]))


def show_thinking() -> None:
    if sys.stderr.isatty():
        note("MARLA is thinking. Ctrl-C makes it move now.")


def move_rows(contest: Contest) -> Iterator[str]:
    start = contest.board.root().ply()
    moves = ["..."] * (start % 2) + contest.sans()
    for row in range(0, len(moves), 2):
        yield f"{(start + row) // 2 + 1:>4}. {' '.join(f'{move:<8}' for move in moves[row : row + 2])}".rstrip()


def clock_text(contest: Contest, color: chess.Color) -> str:
    shown = contest.seconds_shown(color)
    minutes, seconds = divmod(math.ceil(shown) if contest.control else int(shown), 60)
    return f"{minutes}:{seconds:02}"


def _player_row(contest: Contest, color: chess.Color) -> str:
    name = f"You, {side_name(color)}" if color == contest.person else f"MARLA, level {contest.level}"
    return f"{name:<18}{clock_text(contest, color):>6}"
