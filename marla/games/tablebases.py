"""Syzygy tablebases at the root, by distance to zeroing: the plies to the next capture, pawn move or mate."""

import os
import struct
from dataclasses import dataclass
from typing import Literal

import chess
import chess.syzygy

from marla.errors import InputError

Outcome = Literal["win", "draw", "loss"]

_FIFTY_MOVES = 100
_OUT_OF_REACH = 10_000
_SIGNATURES = {".rtbw": chess.Board.tbw_magic, ".rtbz": chess.Board.tbz_magic}
# A table that is missing, or that has been damaged since it was opened.
_PROBE_FAILURES = (LookupError, OSError, ValueError, ArithmeticError, AssertionError, struct.error)


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    """For the mover, under the fifty-move rule."""
    moves: tuple[chess.Move, ...]
    """The best moves, all equally so: any that holds a draw, else the quickest win or the slowest loss."""
    plies_to_zeroing: int
    """0 where best play leads nowhere."""


class Tablebases:
    def __init__(self, path: str) -> None:
        """`path` names folders, parted as in PATH."""
        if "\0" in path:
            raise InputError(f"{path!r} is not the name of a folder.")
        self._tables = chess.syzygy.Tablebase()
        self.most_men = 0
        for folder in filter(None, path.split(os.pathsep)):
            try:
                self._add_folder(os.path.expanduser(folder.strip()))
            except OSError as error:
                raise InputError(f"Cannot read {error.filename or folder}: {error.strerror}.") from error
        if not self.most_men:
            raise InputError(f"There are no Syzygy tables in {path}.")

    def _add_folder(self, folder: str) -> None:
        for name in os.listdir(folder):
            material, suffix = os.path.splitext(name)
            file = os.path.join(folder, name)
            if suffix in _SIGNATURES and self._tables.add_file(file):
                with open(file, "rb") as table:
                    if table.read(4) != _SIGNATURES[suffix] or os.path.getsize(file) % 64 != 16:
                        raise InputError(f"The Syzygy table {file} is damaged or cut short.")
                self.most_men = max(self.most_men, len(material) - len("v"))

    def close(self) -> None:
        self._tables.close()

    def probe(self, board: chess.Board) -> Verdict | None:
        """None if the game is over or the tables do not cover every move. `board`'s history counts."""
        if board.piece_count() > self.most_men or board.clean_castling_rights():
            return None
        board = board.copy(stack=board.halfmove_clock)
        board.castling_rights = chess.BB_EMPTY
        try:
            distances = {move: self._distance(board, move) for move in list(board.legal_moves)}
        except _PROBE_FAILURES:
            return None
        if not distances:
            return None
        ranks = {move: _rank(distance, _clock_after(board, move)) for move, distance in distances.items()}
        best = max(ranks.values())
        moves = tuple(move for move in ranks if ranks[move] == best)
        outcome: Outcome = "win" if best > 1 else "loss" if best < -1 else "draw"
        mates = tuple(move for move in moves if board.gives_checkmate(move))
        return Verdict(outcome, mates or moves, abs(distances[moves[0]]))

    def _distance(self, board: chess.Board, move: chess.Move) -> int:
        """Plies to zeroing, this move included: positive if it wins, negative if it loses."""
        board.push(move)
        try:
            if board.is_checkmate():
                return 1
            if board.halfmove_clock == 0:
                return {-2: 1, -1: _FIFTY_MOVES + 1, 0: 0, 1: -_FIFTY_MOVES - 1, 2: -1}[self._tables.probe_wdl(board)]
            if board.is_repetition(3):
                return 0
            reply = self._tables.probe_dtz(board)
            if reply == 0 or (reply < 0 and board.can_claim_threefold_repetition()):
                return 0
            return -reply + (1 if reply < 0 else -1)
        finally:
            board.pop()


def _clock_after(board: chess.Board, move: chess.Move) -> int:
    return 0 if board.is_zeroing(move) else board.halfmove_clock + 1


def _rank(distance: int, clock_after: int) -> int:
    """Orders moves. A win or loss that the fifty-move rule spoils is 1 or -1, next to a plain draw."""
    if distance == 0:
        return 0
    is_spoiled = abs(distance) > 1 and max(clock_after - 1, 0) + abs(distance) > _FIFTY_MOVES
    size = 1 if is_spoiled else _OUT_OF_REACH - abs(distance)
    return size if distance > 0 else -size
