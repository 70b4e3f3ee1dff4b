"""`go perft`, in the form that other engines give and that testers' scripts read."""

from collections.abc import Callable, Iterator

import chess

from marla.kernel.record import Record

_UNINTERRUPTED_DEPTH = 4


def perft_lines(board: chess.Board, depth: int, is_stopped: Callable[[], bool]) -> Iterator[str]:
    record, total = Record(board), 0

    def count_after(move: chess.Move, plies: int) -> int:
        if is_stopped():
            return 0
        record.push(move)
        if plies <= _UNINTERRUPTED_DEPTH:
            count = record.perft(plies)
        else:
            count = sum(count_after(reply, plies - 1) for reply in record.legal_moves())
        record.pop()
        return count

    for move in record.legal_moves():
        count = count_after(move, depth - 1)
        if is_stopped():
            yield "info string perft was stopped, so there is no total"
            return
        total += count
        yield f"{move.uci()}: {count}"
    yield from ("", f"Nodes searched: {total}", "")
