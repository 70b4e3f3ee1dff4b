"""One move as a person writes it."""

import re

import chess

from marla.errors import InputError
from marla.games.replay import Replay
from marla.text import excerpt, tidy

_PLAIN_SIGNS = str.maketrans("♔♕♖♗♘♚♛♜♝♞×", "KQRBNKQRBNx", "♙♟ ")
_DECORATION = re.compile(r"^[Pp](?=[a-hx])|[+#!?]|/?e\.?p\.?(?=[+#!?]*$)")


def bare_move(text: str) -> str:
    """The move in plain letters, without its check sign or marks."""
    return _DECORATION.sub("", tidy(text).strip().translate(_PLAIN_SIGNS))


def matching_moves(board: chess.Board, text: str) -> list[chess.Move]:
    """Every legal move that `text` could mean. Letter case counts only where it tells a b-pawn from a bishop."""
    word = bare_move(text)
    position = Replay(board, [])
    return position.candidates(word) or position.candidates(word, any_case=True)


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """The one legal move that `text` means."""
    moves = matching_moves(board, text)
    if not moves:
        raise InputError(f"{excerpt(text)} is not a legal move.")
    if len(moves) > 1:
        raise InputError(f"{excerpt(text)} is ambiguous: it could be {alternatives(board, moves)}.")
    return moves[0]


def alternatives(board: chess.Board, moves: list[chess.Move]) -> str:
    return " or ".join(sorted(map(board.san, moves)))
