"""A command's POSITION argument."""

import re

import chess

from marla.games.fen import parse_fen, unwrap
from marla.games.notation import parse_move
from marla.storage.text import STANDARD_INPUT, read_text


def read_position(argument: str | None) -> chess.Board:
    """Reads a FEN, an EPD line or moves from the start; `-` reads them from standard input."""
    if argument is None:
        return chess.Board()
    text = unwrap(read_text(STANDARD_INPUT) if argument == STANDARD_INPUT else argument)
    if re.match(r"[^\s/]*/[^\s/]*/", text):
        return parse_fen(text)
    board = chess.Board()
    for word in re.sub(r"\d+\s*\.+", " ", text).split():
        board.push(parse_move(board, word))
    return board
