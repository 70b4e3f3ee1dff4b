"""What a line plainly does in its first few moves, short of winning material by force."""

import chess

from marla.coach import effects
from marla.coach.achievements import is_recapture
from marla.coach.lines import outcome_of
from marla.games.words import after, man_on
from marla.kernel.record import Record

PLIES_SHOWN = 5
PLIES_FOLLOWED = 7
NEAR_THE_KING = 3  # squares


def takes_for_nothing(board: chess.Board, move: chess.Move) -> str:
    """The man that the move wins on the spot. A recapture wins nothing."""
    is_won = board.piece_at(move.to_square) and not is_recapture(board, move) and Record(board).exchange(move) > 0
    return man_on(board, move.to_square) if is_won else ""


def is_hard_to_meet(board: chess.Board, line: list[chess.Move]) -> bool:
    """Whether its first move makes a threat that simply stepping aside does not answer."""
    move, later = line[0], effects.played(board, line[0])
    if is_recapture(board, move) or not effects.threat_made(board, move):
        return False
    men = effects.threatened_by(board, move)
    if effects.mate_threatened(later) or len(men) > 1 or effects.is_short_of_squares(later, men[0]):
        return True
    return any(other.to_square == men[0] for other in line[2:PLIES_SHOWN:2]) and outcome_of(board, line).net > 0


def threat_after_trade(board: chess.Board, line: list[chess.Move]) -> bool:
    """Whether the line's third move, after a capture and a recapture, is hard to meet."""
    is_trade = len(line) > 2 and board.is_capture(line[0]) and line[0].to_square == line[1].to_square
    return is_trade and is_hard_to_meet(after(board, line[:2]), line[2:])


def undermined(board: chess.Board, move: chess.Move) -> str:
    """For a pawn that attacks the pawn which guards a man already under attack."""
    later = effects.played(board, move)
    if board.piece_type_at(move.from_square) != chess.PAWN or board.is_capture(move):
        return ""
    for guard in later.attacks(move.to_square) & later.pieces(chess.PAWN, later.turn):
        for square in later.attacks(guard) & later.occupied_co[later.turn] & ~later.kings:
            if later.is_attacked_by(board.turn, square):
                return f"undermines {man_on(later, square)} by attacking its guard on {chess.square_name(guard)}"
    return ""


def pawn_storm(board: chess.Board, line: list[chess.Move]) -> list[chess.Move]:
    """The moves by which pawns, with a queen behind them, come up to the enemy king."""
    king = board.king(not board.turn)
    if king is None or not board.pieces(chess.QUEEN, board.turn):
        return []
    for ply in range(0, min(len(line), PLIES_SHOWN), 2):
        start, move = after(board, line[:ply]), line[ply]
        is_on_the_wing = abs(chess.square_file(move.to_square) - chess.square_file(king)) <= 1
        if start.piece_type_at(move.from_square) != chess.PAWN or not is_on_the_wing:
            break
        has_left_the_center = chess.square_file(king) not in (3, 4)
        if has_left_the_center and chess.square_distance(move.to_square, king) <= NEAR_THE_KING:
            return line[: ply + 1]
    return []


def pawn_run(board: chess.Board, line: list[chess.Move]) -> list[chess.Move]:
    """The first few moves, if a pawn that moves in them gets to the seventh rank and is not taken there."""
    seventh = chess.BB_RANK_7 if board.turn else chess.BB_RANK_2
    for first in range(0, min(len(line), PLIES_SHOWN), 2):
        square = line[first].from_square
        if square not in board.pieces(chess.PAWN, board.turn):
            continue
        for ply, move in enumerate(line[first:PLIES_FOLLOWED], first):
            if move.to_square == square:
                break
            if move.from_square == square:
                square = move.to_square
                if seventh & chess.BB_SQUARES[square] and all(other.to_square != square for other in line[ply + 1 :]):
                    return line[: ply + 1 if ply < PLIES_SHOWN else first + 1]
    return []


def trades_queens(board: chess.Board, line: list[chess.Move]) -> bool:
    return board.queens.bit_count() == 2 and not after(board, line[:2]).queens
