"""One move as a person writes it."""

import re

import chess

from marla.errors import InputError
from marla.storage.text import excerpt, tidy

_MOVE = re.compile(r"([KQRBNP])?([a-h])?([1-8])?[-x:]?([a-h][1-8])(?:[=/(]?([QRBNqrbn])\)?)?")


def matching_moves(board: chess.Board, text: str) -> list[chess.Move]:
    """Every legal move that `text` could mean."""
    text = re.sub(r"(/?e\.?p\.?)?[+#!?\s]*$", "", tidy(text).strip())
    castling = text.upper().replace("0", "O").replace("-", "")
    if castling in ("OO", "OOO"):
        is_wanted = board.is_kingside_castling if castling == "OO" else board.is_queenside_castling
        return [move for move in board.legal_moves if is_wanted(move)]
    return _matches(board, text) or _matches(board, text.capitalize())


def _matches(board: chess.Board, text: str) -> list[chess.Move]:
    parts = _MOVE.fullmatch(text)
    if not parts:
        return []
    piece, file, rank, target, promotion = parts.groups()
    kind = chess.PIECE_SYMBOLS.index((piece or "p").lower())
    file = file or (None if piece else target[0])
    return [
        move
        for move in board.generate_legal_moves(to_mask=chess.BB_SQUARES[chess.parse_square(target)])
        if (board.piece_type_at(move.from_square) == kind or (not piece and file and rank))
        and file in (None, move.uci()[0])
        and rank in (None, move.uci()[1])
        and (not promotion or move.uci()[4:] == promotion.lower())
    ]


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """The one legal move that `text` means."""
    moves = matching_moves(board, text)
    if not moves:
        raise InputError(f"{excerpt(text)} is not a legal move.")
    if len(moves) > 1:
        raise InputError(f"{excerpt(text)} is ambiguous: it could be {' or '.join(map(board.san, moves))}.")
    return moves[0]
