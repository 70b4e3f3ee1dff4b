"""The static exchange, by playing it out."""

import chess

from marla.language.meaning import STRENGTH


def gain_by_capturing(board, square, color):
    """What the color gains by taking on the square with its cheapest man, or 0 if it had better not."""
    attackers = board.attackers(color, square)
    if not attackers:
        return 0
    origin = min(attackers, key=lambda at: (board.piece_type_at(at), at if color else chess.square_mirror(at)))
    board = board.copy(stack=False)
    gain = STRENGTH[board.piece_type_at(square)]
    man = board.remove_piece_at(origin)
    if man.piece_type == chess.PAWN and chess.square_rank(square) in (0, 7):
        man = chess.Piece(chess.QUEEN, color)
        gain += STRENGTH[chess.QUEEN] - STRENGTH[chess.PAWN]
    board.set_piece_at(square, man)
    if man.piece_type == chess.KING and board.attackers(not color, square):
        return 0
    return max(0, gain - gain_by_capturing(board, square, not color))


def can_be_won(board, square):
    man = board.piece_at(square)
    return man.piece_type != chess.KING and gain_by_capturing(board, square, not man.color) > 0


def move_gain(scene, move):
    victim = scene.victim(move)
    gain = 0 if victim is None else STRENGTH[scene.board.piece_type_at(victim)]
    if move.promotion:
        gain += STRENGTH[move.promotion] - STRENGTH[chess.PAWN]
    after = scene.after(move).board
    return gain - gain_by_capturing(after, move.to_square, after.turn)
