"""Reads the arguments of `position`, `go` and `setoption`."""

import re
from collections.abc import Callable, Iterator

import chess

from marla.errors import InputError
from marla.games.fen import parse_fen
from marla.player.limits import Clock, Limits
from marla.player.timekeeper import Timekeeper
from marla.text import excerpt

_NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime")
_GO_WORDS = (*_NUMBERS, "searchmoves", "ponder", "infinite")
_NULL_MOVE = "0000"
_LARGEST_NUMBER = 10**15
_SET_OPTION = re.compile(r"\s*name\s+(.+?)(?:\s+value(?:\s+(.*?))?)?\s*", re.IGNORECASE)


def read_move(board: chess.Board, word: str) -> chess.Move:
    try:
        move = board.parse_uci(word.lower())
    except ValueError:
        move = chess.Move.null()
    if not move:
        raise InputError(f"{excerpt(word)} is an illegal move in {board.fen()}")
    return move


class Game:
    """The latest position. A GUI sends the whole game before each move, so only what is new is played."""

    def __init__(self) -> None:
        self.board: chess.Board | None = chess.Board()
        self._start = ["startpos"]
        self._moves: list[str] = []

    def set(self, words: list[str], complain: Callable[[str], object]) -> None:
        """`board` becomes a new object, so that a search can keep the old one. After an error it is None."""
        before, self.board = self.board, None
        split = words.index("moves") if "moves" in words else len(words)
        start, moves = words[:split], words[split + 1 :]
        if _NULL_MOVE in moves:
            complain(f"position: {_NULL_MOVE} is no move, so the moves end before it")
            moves = moves[: moves.index(_NULL_MOVE)]
        if before and start == self._start and moves[: len(self._moves)] == self._moves:
            board, unplayed = before.copy(), moves[len(self._moves) :]
        else:
            board, unplayed = _starting_board(start), moves
        for word in unplayed:
            board.push(read_move(board, word))
        self.board, self._start, self._moves = board, start, moves


def _starting_board(words: list[str]) -> chess.Board:
    match words:
        case ["startpos"]:
            return chess.Board()
        case ["fen", *fields]:
            return parse_fen(" ".join(fields))
    raise InputError(f'expected "startpos" or "fen", and then "moves", not {excerpt(" ".join(words))}')


def read_option(text: str) -> tuple[str, str]:
    if not (match := _SET_OPTION.fullmatch(text)):
        raise InputError("expected setoption name NAME value VALUE")
    return match[1], match[2] or ""


def read_depth(words: list[str], most: int) -> int:
    text = " ".join(words)
    if text not in map(str, range(1, most + 1)):
        raise InputError(f"expected a depth from 1 to {most}, not {excerpt(text)}")
    return int(text)


def read_go(words: list[str], board: chess.Board, complain: Callable[[str], object]) -> Timekeeper:
    """Every `go` must be answered, so what cannot be read is reported and left out."""
    arguments = _arguments(words, complain)
    numbers = _numbers(arguments, complain)
    counts = {name: max(1, numbers[name]) for name in ("depth", "nodes", "mate") if name in numbers}
    limits = Limits(
        depth=counts.get("depth"),
        nodes=counts.get("nodes"),
        mate=counts.get("mate"),
        seconds=max(0, numbers["movetime"]) / 1000 if "movetime" in numbers else None,
        clock=_clock(numbers, board.turn),
        moves=tuple(_search_moves(arguments.get("searchmoves", []), board, complain)),
    )
    infinite = "infinite" in arguments or not (limits.is_bounded or "ponder" in arguments)
    return Timekeeper(limits, pondering="ponder" in arguments, infinite=infinite)


def _arguments(words: list[str], complain: Callable[[str], object]) -> dict[str, list[str]]:
    arguments: dict[str, list[str]] = {}
    name = ""
    for word in words:
        if word in _GO_WORDS:
            name, arguments[word] = word, []
        elif name == "searchmoves" or (name in _NUMBERS and not arguments[name]):
            arguments[name].append(word)
        else:
            complain(f"go: unknown word {excerpt(word)}")
    return arguments


def _numbers(arguments: dict[str, list[str]], complain: Callable[[str], object]) -> dict[str, int]:
    numbers = {}
    for name in filter(arguments.__contains__, _NUMBERS):
        text = "".join(arguments[name])
        try:
            numbers[name] = round(max(-_LARGEST_NUMBER, min(float(text), _LARGEST_NUMBER)))
        except ValueError:
            # The least limit gives a prompt answer, where no limit would give none.
            complain(f"go: {name} needs a number, not {excerpt(text)}")
            numbers[name] = 0
    return numbers


def _clock(numbers: dict[str, int], turn: chess.Color) -> Clock | None:
    ours, theirs = ("w", "b") if turn == chess.WHITE else ("b", "w")
    remaining = numbers.get(f"{ours}time", numbers.get(f"{theirs}time"))
    if remaining is None:
        return None
    return Clock(remaining / 1000, numbers.get(f"{ours}inc", 0) / 1000, max(0, numbers.get("movestogo", 0)) or None)


def _search_moves(words: list[str], board: chess.Board, complain: Callable[[str], object]) -> Iterator[chess.Move]:
    for word in words:
        try:
            yield read_move(board, word)
        except InputError as error:
            complain(f"searchmoves: {error}")
