"""Men on squares, as the memory keeps them. A diagram is 64 bytes: a man's kind, plus BLACK for a black one."""

from collections.abc import Iterable
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

BLACK = 8
CODES = 16

Diagrams = NDArray[np.uint8]  # a row a diagram


class Man(NamedTuple):
    square: chess.Square
    code: int

    @property
    def piece(self) -> chess.Piece:
        return chess.Piece(self.code % BLACK, self.code < BLACK)

    def mirrored(self) -> "Man":
        return Man(chess.square_mirror(self.square), self.code ^ BLACK)


def men_in(diagram: bytes) -> list[Man]:
    return [Man(square, code) for square, code in enumerate(diagram) if code]


def board_of(men: Iterable[Man]) -> chess.BaseBoard:
    board = chess.BaseBoard.empty()
    board.set_piece_map({man.square: man.piece for man in men})
    return board


def stacked(diagrams: Iterable[bytes]) -> Diagrams:
    return np.frombuffer(b"".join(diagrams), np.uint8).reshape(-1, 64)


def mirrored(diagrams: Diagrams) -> Diagrams:
    """The same positions with the colors exchanged."""
    upside_down = diagrams.reshape(-1, 8, 8)[:, ::-1].reshape(-1, 64)
    return np.where(upside_down > 0, upside_down ^ BLACK, 0).astype(np.uint8)
