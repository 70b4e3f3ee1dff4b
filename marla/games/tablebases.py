"""Syzygy tablebases at the root, by distance to zeroing: the plies to the next capture, pawn move or mate."""

import contextlib
import os
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import chess
import chess.syzygy

from marla.errors import InputError
from marla.kernel.record import FIFTY_MOVE_PLIES

Outcome = Literal["win", "draw", "loss"]

# A move's rank is 0 for a draw, one of these for a win, and the same negated for a loss.
SPOILED = 1
"""The fifty-move rule makes it a draw."""
DOUBTFUL = 2
"""It zeroes on the last ply that the rule allows, by tables whose distances can be one short."""
UNMEASURED = 3
"""Its distance is not known."""
CERTAIN = 10_000
"""The plies to zeroing are subtracted from this rank."""

_SHORTEST_THREEFOLD = 8
_SIGNATURES = {".rtbw": chess.Board.tbw_magic, ".rtbz": chess.Board.tbz_magic}
# A table that is missing, or that has been damaged since it was opened. TimeoutError is an OSError.
_PROBE_FAILURES = (LookupError, OSError, ValueError, ArithmeticError, AssertionError, struct.error)


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    """The outcome for the mover, under the fifty-move rule. A win or a loss is certain."""
    moves: tuple[chess.Move, ...]
    """The best moves, all equally so: any that holds a draw, else the quickest win or the slowest loss."""
    plies_to_zeroing: int
    """0 for a draw."""


class _TooSlowError(Exception):
    def __init__(self, plies: int) -> None:
        self.plies = plies


class _Tables(chess.syzygy.Tablebase):
    """A table holds distances for one side to move. For the other a probe tries every move, which this cuts short."""

    has_time: Callable[[], bool]
    slowest_win = CERTAIN

    def probe_wdl(self, board: chess.Board) -> int:
        self._keep_time()
        return super().probe_wdl(board)

    def probe_dtz(self, board: chess.Board) -> int:
        self._keep_time()
        plies = super().probe_dtz(board)
        if plies > self.slowest_win:
            raise _TooSlowError(plies)
        return plies

    def distance(self, board: chess.Board, move: chess.Move, to_equal: int) -> int:
        """The distance of a move that does not zero. Past `to_equal`, it is only a lower bound."""
        after = board.copy(stack=False)
        after.push(move)
        self.slowest_win = to_equal - 2
        try:
            reply = self.probe_dtz(after)
        except _TooSlowError as slow:
            return slow.plies + 2
        finally:
            self.slowest_win = CERTAIN
        return -reply + (1 if reply < 0 else -1)

    def _keep_time(self) -> None:
        if not self.has_time():
            raise TimeoutError


class Tablebases:
    def __init__(self, path: str) -> None:
        """`path` names folders, separated as in PATH. What cannot be read is left out, and listed in `problems`."""
        if "\0" in path:
            raise InputError(f"{path!r} is not the name of a folder.")
        self._tables = _Tables()
        self.most_men = 0
        self.problems: list[str] = []
        for folder in filter(None, map(str.strip, path.split(os.pathsep))):
            self._try(self._add_folder, os.path.expanduser(folder))
        if not self.most_men:
            raise InputError(" ".join(self.problems[:3]) or f"There are no Syzygy tables in {path}.")

    def _try(self, add: Callable[[str], None], path: str) -> None:
        try:
            add(path)
        except OSError as error:
            self.problems.append(f"Cannot read {path}: {error.strerror}.")

    def _add_folder(self, folder: str) -> None:
        for name in sorted(os.listdir(folder)):
            material, suffix = os.path.splitext(name)
            if suffix in _SIGNATURES and chess.syzygy.is_tablename(material):
                self._try(self._add_table, os.path.join(folder, name))

    def _add_table(self, file: str) -> None:
        material, suffix = os.path.splitext(os.path.basename(file))
        with open(file, "rb") as table:
            is_whole = table.read(4) == _SIGNATURES[suffix] and os.path.getsize(file) % 64 == 16
        if not is_whole:
            self.problems.append(f"The Syzygy table {file} is damaged or cut short.")
        elif self._tables.add_file(file):
            self.most_men = max(self.most_men, len(material) - len("v"))

    def close(self) -> None:
        self._tables.close()

    def probe(self, board: chess.Board) -> Verdict | None:
        """None if the game is over or the tables do not cover every move. `board`'s history counts."""
        ranks = self.ranks(board, board.legal_moves)
        if not ranks or abs(best := max(ranks.values())) == UNMEASURED:
            return None
        moves = tuple(move for move in ranks if ranks[move] == best)
        mates = tuple(move for move in moves if board.gives_checkmate(move))
        if abs(best) < UNMEASURED:
            return Verdict("draw", moves, 0)
        return Verdict("win" if best > 0 else "loss", mates or moves, CERTAIN - abs(best))

    def ranks(
        self,
        board: chess.Board,
        moves: Iterable[chess.Move],
        wanted: int = 1,
        has_time: Callable[[], bool] = lambda: True,
    ) -> dict[chess.Move, int]:
        """Every move's rank, or nothing if the tables or the time do not cover them all.

        Distances cost far more than outcomes, so they are measured last, and only to settle the `wanted` best moves.
        """
        if board.piece_count() > self.most_men or board.clean_castling_rights():
            return {}
        board = board.copy(stack=board.halfmove_clock)
        board.castling_rights = chess.BB_EMPTY
        self._tables.has_time = has_time
        try:
            ranks = {move: self._rank_by_outcome(board, move) for move in list(moves)}
        except _PROBE_FAILURES:
            return {}
        if sum(rank > UNMEASURED for rank in ranks.values()) < wanted:
            ranks |= self._measured(board, [move for move in ranks if ranks[move] == UNMEASURED], wanted)
        if sum(rank >= 0 for rank in ranks.values()) < wanted:
            ranks |= self._measured(board, [move for move in ranks if ranks[move] == -UNMEASURED], wanted)
        return ranks

    def _rank_by_outcome(self, board: chess.Board, move: chess.Move) -> int:
        board.push(move)
        try:
            if board.is_checkmate():
                return CERTAIN - 1
            outcome = -self._tables.probe_wdl(board)
            if outcome == 0 or _is_repeated(board, by_reply_too=outcome > 0):
                return 0
            size = SPOILED if abs(outcome) == 1 else UNMEASURED if board.halfmove_clock else CERTAIN - 1
            return size if outcome > 0 else -size
        finally:
            board.pop()

    def _measured(self, board: chess.Board, moves: list[chess.Move], wanted: int) -> dict[chess.Move, int]:
        """Ranks moves by distance. If time runs out, it keeps only the wins that are sure to make progress."""
        distances: dict[chess.Move, int] = {}
        shortest = 0
        with contextlib.suppress(*_PROBE_FAILURES):
            shortest = self._tables.probe_dtz(board) if moves else 0
            for move in moves:
                wins = sorted(distance for distance in distances.values() if distance > 0)
                to_equal = wins[wanted - 1] if len(wins) >= wanted else CERTAIN
                distances[move] = self._tables.distance(board, move, to_equal)
        return {
            move: _rank(board, distance)
            for move, distance in distances.items()
            if len(distances) == len(moves) or 0 < distance <= shortest
        }


def _is_repeated(board: chess.Board, by_reply_too: bool) -> bool:
    if len(board.move_stack) < _SHORTEST_THREEFOLD - 1:
        return False
    return board.can_claim_threefold_repetition() if by_reply_too else board.is_repetition(3)


def _rank(board: chess.Board, distance: int) -> int:
    """Ranks a move that does not zero. `distance` counts the move itself, and is negative if it loses."""
    spare = FIFTY_MOVE_PLIES - board.halfmove_clock - abs(distance)
    # With three men only the winner zeroes, so a distance that is kept in whole moves is still exact.
    is_doubtful = spare == 0 and board.piece_count() > 3
    size = SPOILED if spare < 0 else DOUBTFUL if is_doubtful else CERTAIN - abs(distance)
    return size if distance > 0 else -size
