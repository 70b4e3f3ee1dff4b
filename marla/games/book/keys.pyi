from array import array

import chess
import numpy as np
from numpy.typing import NDArray

def write_line(
    start: chess.Board | None, line: array[int], keys: NDArray[np.uint64], book_moves: NDArray[np.uint16]
) -> None: ...
