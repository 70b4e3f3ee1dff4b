import chess

from marla.kernel.productions import Adviser
from marla.kernel.record import Record

def amounts_by_move(adviser: Adviser, record: Record, amounts: list[float]) -> list[tuple[chess.Move, list[float]]]: ...
def moves_by_piece(adviser: Adviser, record: Record, start: int, stop: int) -> dict[int, list[chess.Move]]: ...
