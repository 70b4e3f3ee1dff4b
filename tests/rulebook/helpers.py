from pathlib import Path

import chess
import pytest

from marla import LanguageError, Rulebook

ROOKS = "r3k3/pp3ppp/8/8/8/8/PP3PPP/R3K2R w KQq - 0 20"
FREE_FILE = "A free file is a file with no pawn on it.\n"


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def signed(book, position):
    """For each maxim that speaks, the moves that it signs."""
    board = chess.Board(position) if isinstance(position, str) else position
    moves = {}
    for advice in book.advise(board):
        for reason in advice.reasons:
            moves.setdefault(reason.maxim.title, set()).add(board.san(advice.move))
    return moves


def problems_of(source):
    with pytest.raises(LanguageError) as caught:
        Rulebook.load(source) if isinstance(source, Path) else Rulebook.parse(source)
    return caught.value.problems


def weights_of(book):
    return {entry.title: list(book.weights.of(entry)) for entry in book.maxims + book.valuations}


def played(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    return board
