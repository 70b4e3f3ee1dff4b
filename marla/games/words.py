"""Men, places, moves and games in the words that a chess player uses."""

from collections.abc import Iterable, Mapping, Sequence

import chess

from marla.text import listed

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_QUEENSIDE = chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C | chess.BB_FILE_D
_REGIONS = (
    {mask: f"the {name}-file" for mask, name in zip(chess.BB_FILES, chess.FILE_NAMES, strict=True)}
    | {mask: f"the {name} rank" for mask, name in zip(chess.BB_RANKS, _ORDINALS, strict=True)}
    | {_QUEENSIDE: "the queenside", chess.BB_ALL ^ _QUEENSIDE: "the kingside"}
)


def side_name(color: chess.Color) -> str:
    return chess.COLOR_NAMES[color].title()


def kind_on(board: chess.BaseBoard, square: chess.Square) -> str:
    kind = board.piece_type_at(square)
    return chess.piece_name(kind) if kind else "man"


def man_on(board: chess.BaseBoard, square: chess.Square) -> str:
    return f"the {kind_on(board, square)} on {chess.square_name(square)}"


def men_on(board: chess.BaseBoard, squares: Iterable[chess.Square]) -> str:
    """Names several men, as in "the rook on d1 and the pawns on a2 and c3"."""
    by_kind: dict[str, list[str]] = {}
    for square in sorted(squares, key=lambda square: -(board.piece_type_at(square) or 0)):
        by_kind.setdefault(kind_on(board, square), []).append(chess.square_name(square))
    return listed(f"the {kind}{'s' * (len(places) > 1)} on {listed(places)}" for kind, places in by_kind.items())


def place_name(mask: chess.Bitboard) -> str:
    if mask in _REGIONS:
        return _REGIONS[mask]
    low, high = chess.lsb(mask), chess.msb(mask)
    if low != high and chess.ray(low, high) == mask:
        ends = sorted(map(chess.square_name, (low, high)))
        return f"the {ends[0]}-{ends[1]} diagonal"
    return listed(map(chess.square_name, chess.SquareSet(mask)))


def line_text(board: chess.Board, line: Sequence[chess.Move]) -> str:
    return board.copy(stack=False).variation_san(line)


def move_text(board: chess.Board, move: chess.Move) -> str:
    return line_text(board, [move])


def line_sans(board: chess.Board, line: Iterable[chess.Move]) -> list[str]:
    board = board.copy(stack=False)
    return [board.san_and_push(move) for move in line]


def after(board: chess.Board, line: Iterable[chess.Move]) -> chess.Board:
    board = board.copy()
    for move in line:
        board.push(move)
    return board


def game_title(tags: Mapping[str, str]) -> str:
    year = tags.get("Date", "")[:4]
    return f"{tags.get('White', '?')} - {tags.get('Black', '?')}{f', {year}' * year.isdigit()}"
