from collections.abc import Iterable, Sequence

from marla.games.replay import Node

def tally_line(
    node: Node, line: Iterable[int], credits: Sequence[tuple[float, float]], tallies: bytearray
) -> set[tuple[int, int]]: ...
def tally_move(
    before: Node, after: Node, credits: Sequence[tuple[float, float]], tallies: bytearray, counted: set[tuple[int, int]]
) -> None: ...
