from marla.kernel.machine.workspace import Workspace
from marla.kernel.record import Record

class Matcher(Workspace):
    def carried_out(
        self, record: Record, ply: int, is_yours: bool, due: list[tuple[int, tuple[int, ...]]]
    ) -> list[tuple[int, tuple[int, ...]]]: ...

def followed(record: Record, ply: int, man: int) -> int: ...
