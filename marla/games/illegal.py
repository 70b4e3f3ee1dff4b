"""Why a move that a person typed cannot be played."""

import re

import chess

from marla.errors import InputError
from marla.games.notation import bare_move, matching_moves, parse_move
from marla.games.words import kind_on, man_on
from marla.text import excerpt, listed

_CASTLING = re.compile(r"[o0]-?[o0](-?[o0])?", re.IGNORECASE)
_STEP = re.compile(
    r"(?P<kind>[nbrqk])??(?P<file>[a-h])?(?P<rank>[1-8])?(?P<link>[-x:])?(?P<to>[a-h][1-8])(?:[=/]?(?P<new>[nbrqkp]))?",
    re.IGNORECASE,
)


def read_move(board: chess.Board, text: str) -> chess.Move:
    """The one legal move that the text means. The error says why there is none."""
    if not matching_moves(board, text):
        raise InputError(refusal(board, text) or f"{excerpt(text)} is not a move. Write one like Nf3 or g1f3.")
    return parse_move(board, text)


def refusal(board: chess.Board, text: str) -> str | None:
    """Says why the text names no legal move, or gives None if it does not look like a move at all."""
    word = bare_move(text)
    if castling := _CASTLING.fullmatch(word):
        cause = _why_no_castling(board, kingside=not castling[1])
    elif step := _STEP.fullmatch(word):
        cause = _why_no_step(board, step)
    else:
        return None
    return f"{excerpt(text)} is illegal: {cause}."


def _why_no_step(board: chess.Board, step: re.Match[str]) -> str:
    goal = chess.parse_square(step["to"].lower())
    kind, origins = _named_men(board, step, goal)
    men = list(chess.SquareSet(origins & board.occupied_co[board.turn]))
    if not men:
        return _why_no_man(board, kind, origins, step)
    if step["new"] and (chess.BB_SQUARES[goal] & ~chess.BB_BACKRANKS or not board.pawns & origins):
        return "only a pawn that reaches the last rank is promoted"
    if step["new"] and step["new"].lower() in "kp":
        return "a pawn becomes a queen, a rook, a bishop or a knight"
    if men == [board.king(board.turn)] == [chess.E1 if board.turn else chess.E8] and abs(goal - men[0]) == 2:
        return _why_no_castling(board, kingside=goal > men[0])
    if goal in men:
        return f"your {kind_on(board, goal)} is on {chess.square_name(goal)} already"
    if board.color_at(goal) == board.turn:
        return f"your own {kind_on(board, goal)} is on {chess.square_name(goal)}"
    if causes := [cause for origin in men if (cause := _obstacle(board, origin, goal))]:
        return min(causes, key=lambda cause: "king" not in cause)
    mover = f"{man_on(board, men[0])} cannot" if len(men) == 1 else f"no {kind_on(board, men[0])} of yours can"
    return f"{mover} move to {chess.square_name(goal)}"


def _named_men(board: chess.Board, step: re.Match[str], goal: chess.Square) -> tuple[str, chess.Bitboard]:
    """The name of the kind, and the squares on which the text could mean such a man."""
    letter, file, rank = (step["kind"] or "").lower(), step["file"], step["rank"]
    # A capital B is the bishop, and so is a small one that no b-pawn could make sense of.
    if not letter and not rank and (file == "B" or (file == "b" and chess.square_file(goal) not in (0, 2))):
        letter, file = "b", None
    origins = chess.BB_FILES[chess.parse_file(file.lower())] if file else chess.BB_ALL
    origins &= chess.BB_RANKS[int(rank) - 1] if rank else chess.BB_ALL
    if not letter and file and rank:
        return "man", origins
    if not letter and not file and step["link"] not in ("x", ":"):
        origins &= chess.BB_FILES[chess.square_file(goal)]
    kind = chess.PIECE_SYMBOLS.index(letter or "p")
    return chess.piece_name(kind), origins & board.pieces_mask(kind, board.turn)


def _why_no_man(board: chess.Board, kind: str, origins: chess.Bitboard, step: re.Match[str]) -> str:
    file, rank = (step["file"] or "").lower(), step["rank"]
    if file and rank:
        if origins & board.occupied:
            return f"{man_on(board, chess.lsb(origins))} is not yours"
        return f"you have no {kind} on {file}{rank}"
    if kind == "pawn":
        return f"you have no pawn on the {file or step['to'][0].lower()}-file"
    if step["kind"] and (file or rank):
        return f"you have no {kind} on {f'the {file}-file' if file else f'rank {rank}'}"
    return f"you have no {kind}"


def _obstacle(board: chess.Board, origin: chess.Square, goal: chess.Square) -> str | None:
    """What stops this man from going there, unless it simply does not move that way."""
    is_pawn = board.piece_type_at(origin) == chess.PAWN
    move = chess.Move(origin, goal, chess.QUEEN if is_pawn and chess.BB_SQUARES[goal] & chess.BB_BACKRANKS else None)
    if board.is_pseudo_legal(move):
        return _why_king_is_exposed(board, move)
    alone = board.copy(stack=False)
    alone.set_piece_map({square: man for square, man in board.piece_map().items() if square == origin})
    if is_pawn and goal in alone.attacks(origin):
        # A FEN's en passant square is dropped when the capture would bare the king.
        passed = board.copy(stack=False)
        passed.ep_square = goal
        if not board.move_stack and passed.is_valid() and passed.is_into_check(move):
            return _why_king_is_exposed(passed, move)
        return f"there is nothing to capture on {chess.square_name(goal)}"
    if not alone.is_pseudo_legal(move):
        return None
    blockers = chess.SquareSet((chess.between(origin, goal) | chess.BB_SQUARES[goal]) & board.occupied)
    first = min(blockers, key=lambda square: chess.square_distance(origin, square))
    return f"{man_on(board, first)} is in the way"


def _why_king_is_exposed(board: chess.Board, move: chess.Move) -> str:
    later = board.copy(stack=False)
    later.push(move)
    checkers = later.attackers(later.turn, chess.lsb(later.pieces_mask(chess.KING, board.turn)))
    if board.piece_type_at(move.from_square) == chess.KING:
        return f"your king would be in check from {_men(later, checkers)}"
    if checkers & board.checkers():
        return f"your king is in check from {_men(later, checkers & board.checkers())}"
    if board.is_pinned(board.turn, move.from_square):
        return f"the {kind_on(board, move.from_square)} is pinned to your king by {_men(later, checkers)}"
    return f"it would leave your king in check from {_men(later, checkers)}"


def _why_no_castling(board: chess.Board, *, kingside: bool) -> str:
    has_right = board.has_kingside_castling_rights if kingside else board.has_queenside_castling_rights
    if not has_right(board.turn):
        return "your king or that rook has moved, or the rook is gone"
    king = chess.E1 if board.turn == chess.WHITE else chess.E8
    step, rook = (1, king + 3) if kingside else (-1, king - 4)
    if blockers := chess.SquareSet(chess.between(king, rook) & board.occupied):
        return f"{_men(board, blockers)} {'is' if len(blockers) == 1 else 'are'} in the way"
    if board.is_check():
        return "you cannot castle out of check"
    for square in (king + step, king + 2 * step):
        if attackers := board.attackers(not board.turn, square):
            return f"your king would be in check on {chess.square_name(square)} from {_men(board, attackers)}"
    return "to castle, write O-O or O-O-O"


def _men(board: chess.Board, squares: chess.SquareSet) -> str:
    return listed(man_on(board, square) for square in squares)
