"""A command's POSITION argument."""

import re

import chess

from marla.errors import InputError
from marla.files import STANDARD_INPUT, read_text, unify_line_ends
from marla.games.fen import parse_fen, unwrap
from marla.games.pgn.files import read_pieces
from marla.games.pgn.game import Skip

_RANKS = re.compile(r"\w+/\w+/|\w{3,}/\w")


def read_position(argument: str | None) -> chess.Board:
    """Reads a FEN, an EPD line, or a game's moves, which stay on the board's stack. `-` is standard input."""
    if argument is None:
        return chess.Board()
    text = unwrap(read_text(STANDARD_INPUT) if argument == STANDARD_INPUT else unify_line_ends(argument))
    if text.lower() in ("start", "startpos"):
        return chess.Board()
    if not text:
        raise InputError("The position is empty. Give a FEN, or moves from the start.")
    return parse_fen(text) if _RANKS.match(text) else _after_moves(text)


def _after_moves(text: str) -> chess.Board:
    # With a tag before it, text is never taken for prose.
    game, *others = read_pieces("the position", ["" if text.startswith("[") else '[Event "?"] ', text, "\n"])
    if isinstance(game, Skip):
        hint = " A position is a FEN, or moves from the start." if game.cause == "unreadable move" else ""
        raise InputError(f"{game.reason[0].upper()}{game.reason[1:]}.{hint}")
    if others:
        raise InputError("A position is given by one game's moves, and here are several games.")
    board = game.start
    for move in game.moves:
        board.push(move)
    return board
