"""From a game's text to its moves and result, or to the reason why they are not certain."""

import re
from functools import lru_cache

import chess

from marla.errors import InputError
from marla.games.fen import parse_fen
from marla.games.notation import alternatives
from marla.games.pgn.dialects import NULL_MOVES, Reading, read_as, translations
from marla.games.pgn.game import BadGameError, Game
from marla.games.pgn.scanner import GameText
from marla.games.replay import is_move, unpack_moves
from marla.text import excerpt, tidy

MAX_PLIES = 20_000

_STANDARD_CHESS = {"", "standard", "standardchess", "chess", "normal", "regular", "classical", "orthodox"}
_SET_UP_CHESS = {"fromposition", "position", "setup", "thematic", "odds", "oddschess"}
_DRAW = "1/2-1/2"
_RESULTS = {"1-0": "1-0", "+--": "1-0", "0-1": "0-1", "--+": "0-1", "=-=": _DRAW, _DRAW: _DRAW, "1/2": _DRAW}
# An arbiter may give these. They say nothing of who played better, so such a game has no result.
_AWARDS = {"0-1/2", "1/2-0", "1-1/2", "1/2-1", "1-1"}
_HALF = re.compile(r"½|0[.,]5")


class GameMaker:
    """Reads the games of one file. What the earlier games looked like is evidence about the later."""

    def __init__(self, file: str) -> None:
        self.file = file
        self._dialects: set[str] = set()
        self._has_markers = False

    def make(self, written: GameText) -> Game:
        had_markers, self._has_markers = self._has_markers, written.marker is not None
        _check_variant(written.tags)
        if written.fault:
            raise written.fault
        start = _start(written)
        if len(written.words) > MAX_PLIES:
            raise BadGameError("too long", f"a game may have {MAX_PLIES:,} plies")
        if written.marker is None and written.words and written.words[-1] in ("0-0", "0:0"):
            self._settle_double_zero(start, written)
        reading, dialects = self._main_line(start, written, written.words)
        forced_result = reading.replay.forced_result
        if not forced_result and _seems_cut(written, had_markers):
            raise BadGameError("truncated", "the game is cut off, with no end marker", len(written.text))
        _check_numbering(start, written, len(reading.replay.moves))
        if not reading.replay.complete:
            raise _bad_move(start, written, reading)
        result = _result(written, forced_result)
        if "Result" in written.tags:
            written.tags["Result"] = result
        start_fen = start.fen() if start else None
        moves, text = reading.replay.moves, written.text
        return Game(written.tags, result, start_fen, moves, self.file, written.line, text, written.notes, dialects)

    def _settle_double_zero(self, start: chess.Board | None, written: GameText) -> None:
        """A last "0-0" is the end marker after mate or stalemate, or if the tag agrees and castling is illegal."""
        plies = len(written.words) - 1
        replay = self._main_line(start, written, written.words[:plies])[0].replay
        if not replay.complete:
            return
        if not replay.forced_result:
            if _plain_result(written.tags.get("Result", "")) != "0-0":
                return
            if replay.candidates("O-O"):
                raise BadGameError("unclear result", '"0-0" may be castling or a double forfeit', written.offsets[-1])
        written.words.pop()
        written.notes[:] = [(min(ply, plies), begin, end) for ply, begin, end in written.notes]
        written.marker, self._has_markers = "0-0", True

    def _main_line(
        self, start: chess.Board | None, written: GameText, words: list[str]
    ) -> tuple[Reading, tuple[str, ...]]:
        """The one complete reading, or else the one that gets furthest, and the dialects that give it."""
        english = read_as("English", start, words)
        if english.replay.complete and not self._dialects:
            return english, ("English",)
        readings = [english, *(read_as(name, start, other) for name, other in translations(words, self._dialects))]
        complete = [reading for reading in readings if reading.replay.complete]
        if not complete:
            return max(readings, key=lambda reading: (len(reading.replay.moves), reading.any_case)), ()
        if _differ(complete):
            # A file is seldom in two languages, but English games turn up among any.
            expected = [reading for reading in complete if reading.dialect in self._dialects or reading is english]
            if not expected or _differ(expected):
                names = " or ".join(reading.dialect for reading in expected or complete)
                raise BadGameError("unclear piece letters", f"they could be {names}", written.offsets[0])
            complete = expected
        if not english.replay.complete:
            fitting = {reading.dialect for reading in complete}
            self._dialects = self._dialects & fitting or fitting
        # The file's language is the likelier in a variation, even where the main line could be English.
        dialects = tuple(reading.dialect for reading in complete)
        return complete[0], tuple(dialect for dialect in dialects if dialect in self._dialects) or dialects


def _differ(readings: list[Reading]) -> bool:
    return any(reading.replay.moves != readings[0].replay.moves for reading in readings)


def _check_variant(tags: dict[str, str]) -> None:
    variant = tags.get("Variant")
    if variant is None:
        return
    name = re.sub(r"[\s_?-]", "", variant.lower())
    if name not in _STANDARD_CHESS and name not in _SET_UP_CHESS:
        other_name = " (Chess960)" if name.startswith("fischer") else ""
        raise BadGameError("another variant", f"{excerpt(variant)}{other_name} is not standard chess")


def _start(written: GameText) -> chess.Board | None:
    fen = written.tags.get("FEN", "").strip()
    if fen in ("", "?", "-", "startpos", chess.STARTING_FEN):
        return None
    try:
        return parse_fen(fen)
    except InputError as error:
        detail = str(error).removeprefix("Illegal position: ").removesuffix(".")
        raise BadGameError("illegal position", detail, max(0, written.text.find(fen))) from error


def _seems_cut(written: GameText, had_markers: bool) -> bool:
    """Some people write no end markers, so the lack of one is not enough."""
    if written.marker is not None or written.tags.get("PlyCount") == str(len(written.words)):
        return False
    if not written.ends_file:
        return not written.ends_line and bool(written.words)
    return had_markers or (not written.ends_line and _stated_result(written.tags.get("Result")) is not None)


def _check_numbering(start: chess.Board | None, written: GameText, plies_read: int) -> None:
    """An odd number is a slip of the pen if later ones are right. If they stay ahead, moves were lost."""
    if not written.numbers:
        return
    black_starts = start is not None and start.turn == chess.BLACK

    def lead(number: int, plies: int) -> int:
        return number - 1 - (plies + black_starts) // 2

    usual = lead(*written.numbers[0]) if start else 0
    jump = None
    for number, plies in reversed(written.numbers):
        if plies < len(written.words):
            if lead(number, plies) <= usual:
                break
            jump = number, plies
    if jump and jump[1] <= plies_read:
        number, plies = jump
        due = number - lead(number, plies) + usual
        move = f"Black's move {due}" if (plies + black_starts) % 2 else f"move {due}"
        raise BadGameError(
            "moves missing", f"the numbering jumps to {number} where {move} is due", written.offsets[plies]
        )


@lru_cache(maxsize=64)
def _plain_result(text: str) -> str:
    plain = _HALF.sub("1/2", tidy(text)).replace(" ", "").replace(":", "-")
    return _RESULTS.get(plain, plain)


def _stated_result(text: str | None) -> str | None:
    result = _plain_result(text or "")
    return result if result in _RESULTS or result in _AWARDS else None


def _result(written: GameText, forced_result: str | None) -> str:
    tagged, marked = _stated_result(written.tags.get("Result")), _stated_result(written.marker)
    if not tagged and not marked and "*" in (written.marker, written.tags.get("Result")):
        return "*"
    if tagged and marked and tagged != marked and not forced_result:
        detail = f"the Result tag says {tagged}, but the moves end with {marked}"
        raise BadGameError("conflicting results", detail, len(written.text))
    return forced_result or _RESULTS.get(marked or tagged or "", "*")


def _bad_move(start: chess.Board | None, written: GameText, reading: Reading) -> BadGameError:
    replay = reading.replay
    ply = len(replay.moves)
    word, offset = reading.words[ply], written.offsets[ply]
    moves_before, black_moves = divmod((start.ply() if start else 0) + ply, 2)
    original = re.split(r"(?<=.)[ \n{(]", written.text[offset : offset + 40])[0]
    move = excerpt(f"{moves_before + 1}{'...' if black_moves else '.'} {original}")
    if candidates := replay.candidates(word, reading.any_case):
        if len({(move.from_square, move.to_square) for move in candidates}) == 1:
            return BadGameError("promotion piece missing", f"{move} does not say what the pawn becomes", offset)
        board = start or chess.Board()
        for played in unpack_moves(replay.moves):
            board.push(played)
        case = ", as the piece letters are in lower case" if reading.any_case and word[0] == "b" else ""
        return BadGameError("ambiguous move", f"{move} could be {alternatives(board, candidates)}{case}", offset)
    if word in NULL_MOVES:
        return BadGameError("null move", f"{move} passes, which no game allows", offset)
    if is_move(word) or (reading.any_case and (is_move(word.capitalize()) or is_move(word.lower()))):
        return BadGameError("illegal move", f"{move} cannot be played", offset)
    if is_move(word[1:]):
        return BadGameError("unknown piece letters", f"{move} is legal in no language that fits the game", offset)
    return BadGameError("unreadable move", f"{move} is not in algebraic notation", offset)
