"""FEN as it gets pasted, and the check that every board passes before the kernel sees it."""

import re

import chess

from marla.errors import InputError
from marla.games.words import side_name
from marla.text import excerpt, tidy

MAX_MOVE_COUNTER = 9999

_FIELDS = re.compile(
    r"""(?P<placement>[^\s;]+)
    (?:\s+(?P<turn>[^\s;]+))?
    (?:\s+(?P<castling>[KQkqA-Ha-h]{1,4}|-)(?=[\s;-]|$))?
    (?:\s*(?P<en_passant>[a-h][1-8](?=[\s;]|$)|-)(?:\s+-(?=\s))?)?
    (?:\s*(?P<halfmoves>[0-9]+)(?:\s+(?P<fullmoves>[0-9]+))?(?=[\s;]|$))?""",
    re.VERBOSE,
)
_WRAPPING = re.compile(r'\[\s*FEN\s+"(.*)"\s*\]|FEN\s*:?\s+(.*)|"(.*)"|\'(.*)\'|`(.*)`', re.IGNORECASE | re.DOTALL)
_CASTLING_ROOKS = dict(zip("KQkqHAha", 2 * [chess.BB_H1, chess.BB_A1, chess.BB_H8, chess.BB_A8], strict=True))


def unwrap(text: str) -> str:
    """Strips typography, and the quotes, `FEN:` label or PGN tag round a position."""
    text = tidy(text).strip()
    for _ in range(3):
        if wrapped := _WRAPPING.fullmatch(text):
            text = wrapped[wrapped.lastindex or 0].strip()
    return text


def parse_fen(text: str) -> chess.Board:
    """Reads a FEN or the position of an EPD line, and refuses what is impossible."""
    return split_fen(text)[0]


def split_fen(text: str) -> tuple[chess.Board, str]:
    """Gives the position that `text` begins with, and the EPD operations that follow it."""
    text = unwrap(text)
    fields = _FIELDS.match(text)
    if not fields:
        raise InputError("The FEN is empty." if not text else f"{excerpt(text)} is not a FEN.")
    board = chess.Board.empty()
    board.set_board_fen(_placement(fields["placement"]))
    board.turn = _turn(fields["turn"])
    rest = text[fields.end() :].strip()
    if rest and not (fields["en_passant"] and re.match(r";|[A-Za-z]\w*(\s|;|$)", rest)):
        raise InputError(f"The FEN has {excerpt(rest.split()[0])} in place of its {_next_field(fields)}.")
    for letter in fields["castling"] or "":
        if letter.lower() in "bcdefg":
            raise InputError("MARLA plays standard chess, and these castling rights are Chess960's.")
        board.castling_rights |= _CASTLING_ROOKS.get(letter, chess.BB_EMPTY)
    if fields["en_passant"] not in (None, "-"):
        board.ep_square = chess.parse_square(fields["en_passant"])
    set_counters(board, fields["halfmoves"], fields["fullmoves"])
    check_board(board)
    drop_unusable_rights(board)
    return board, rest


def set_counters(board: chess.Board, halfmoves: str | None, fullmoves: str | None) -> None:
    if halfmoves is not None:
        board.halfmove_clock = _counter(halfmoves, "half-move clock")
    if fullmoves is not None:
        board.fullmove_number = max(1, _counter(fullmoves, "move number"))


def drop_unusable_rights(board: chess.Board) -> None:
    """Drops castling rights with no king or rook at home, and an en passant square that no pawn can use."""
    board.castling_rights = board.clean_castling_rights()
    if board.ep_square is not None and (
        board.status() & chess.STATUS_INVALID_EP_SQUARE or not board.has_legal_en_passant()
    ):
        board.ep_square = None


def check_board(board: chess.Board) -> None:
    """Raises InputError, which is a ValueError, if the men cannot stand like this in a game of chess."""
    if board.uci_variant != "chess" or (board.chess960 and board.has_chess960_castling_rights()):
        variant = "Chess960" if board.uci_variant == "chess" else board.uci_variant
        raise InputError(f"MARLA plays standard chess, and this position is {variant}.")
    cause = _wrong_men(board, chess.WHITE) or _wrong_men(board, chess.BLACK) or _wrong_position(board)
    if cause:
        raise InputError(f"Illegal position: {cause}.")


def _wrong_men(board: chess.Board, color: chess.Color) -> str | None:
    side = side_name(color)
    pawns, kings = len(board.pieces(chess.PAWN, color)), len(board.pieces(chess.KING, color))
    if kings != 1:
        return f"{side} has no king" if kings == 0 else f"{side} has too many kings ({kings})"
    if stranded := board.pieces_mask(chess.PAWN, color) & chess.BB_BACKRANKS:
        return f"{side} has a pawn on a back rank, on {chess.square_name(chess.lsb(stranded))}"
    if pawns > 8:
        return f"{side} has too many pawns ({pawns})"
    return None


def _wrong_position(board: chess.Board) -> str | None:
    if board.status() & chess.STATUS_TOO_MUCH_MATERIAL:
        return "a side has too many pieces, more than promotions could give"
    if board.was_into_check():
        return f"{side_name(not board.turn)}, the side not to move, is in check"
    if board.checkers_mask().bit_count() > 2:
        return f"{side_name(board.turn)} is in check from more than two men"
    return None


def _placement(field: str) -> str:
    ranks = field.removesuffix("/").split("/")
    if len(ranks) != 8:
        raise InputError(f"A FEN has 8 ranks, and {excerpt(field)} has {len(ranks)}.")
    return "/".join(_rank(rank, 8 - index) for index, rank in enumerate(ranks))


def _rank(rank: str, number: int) -> str:
    if stranger := re.search("[^1-9PNBRQKpnbrqk]", rank):
        raise InputError(f"Rank {number} of the FEN has {excerpt(stranger[0])}, which is not a piece letter.")
    width = sum(int(character) if character.isdigit() else 1 for character in rank)
    if width != 8:
        raise InputError(f"Rank {number} of the FEN, {excerpt(rank)}, has {width} squares instead of 8.")
    # Some board editors write every empty square as a 1.
    return re.sub("[1-8]+", lambda gap: str(sum(map(int, gap[0]))), rank)


def _turn(field: str | None) -> chess.Color:
    if field is None:
        raise InputError('The FEN does not say whose move it is: add "w" or "b" after the board.')
    if field.lower() not in ("w", "b"):
        raise InputError(f'The side to move in a FEN is "w" or "b", not {excerpt(field)}.')
    return field.lower() == "w"


def _next_field(fields: re.Match[str]) -> str:
    if fields["en_passant"]:
        return "move counters"
    return "en passant square" if fields["castling"] else "castling rights"


def _counter(field: str, name: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", field) or int(field) > MAX_MOVE_COUNTER:
        raise InputError(f"The {name} must be a number from 0 to {MAX_MOVE_COUNTER}, not {excerpt(field)}.")
    return int(field)
