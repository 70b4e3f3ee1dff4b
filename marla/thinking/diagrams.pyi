from array import array

from marla.kernel.record import Record

def quiet_diagrams(record: Record, moves: array[int], first_move: int, last_move: int) -> list[bytes]: ...
