import chess

from marla.kernel.machine.workspace import Workspace
from marla.kernel.record import Record

class Adviser(Workspace):
    def weigh(self, record: Record) -> dict[chess.Move, float]: ...
    def signatures(self, record: Record) -> dict[chess.Move, list[tuple[int, int, list[tuple[int, ...]]]]]: ...
