from marla.games.pgn.game import BadGameError

class GameText:
    text: str
    line: int
    tags: dict[str, str]
    words: list[str]
    offsets: list[int]
    numbers: list[tuple[int, int]]
    notes: list[tuple[int, int, int]]
    marker: str | None
    ends_file: bool
    ends_line: bool
    fault: BadGameError | None

class Scanner:
    saw_prose: bool
    @property
    def line(self) -> int: ...
    @property
    def pending(self) -> int: ...
    def feed(self, text: str, is_last_piece: bool) -> None: ...
    def abandon_game(self) -> None: ...
    def next_game(self) -> GameText | None: ...

def scan_variation(text: str) -> GameText: ...
