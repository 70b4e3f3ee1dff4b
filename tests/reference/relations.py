"""Each relation, between single squares."""

import chess
from chess import square_distance, square_file, square_rank

from marla.language.meaning import MEN, STRENGTH, Relation
from tests.reference.exchange import can_be_won, move_gain


def is_light(square):
    return (square_file(square) + square_rank(square)) % 2 == 1


def on_a_diagonal(x, y):
    return abs(square_file(x) - square_file(y)) == abs(square_rank(x) - square_rank(y))


def covers(board, x, y):
    return y in board.attacks(x)


def x_rays(board, x, y, z):
    if board.piece_type_at(x) not in (chess.BISHOP, chess.ROOK, chess.QUEEN):
        return False
    if chess.between(x, y) & board.occupied != 1 << z:
        return False
    without = board.copy(stack=False)
    without.remove_piece_at(z)
    return covers(without, x, y)


def pins(board, pinner, y, z):
    return board.color_at(y) == board.color_at(z) == (not board.color_at(pinner)) and x_rays(board, pinner, z, y)


def stronger(board, x, y):
    return STRENGTH[board.piece_type_at(x)] > STRENGTH[board.piece_type_at(y)]


def pins_to_stronger(board, pinner, y):
    return any(pins(board, pinner, y, z) and stronger(board, z, y) for z in board.piece_map())


def single_steps(board, man, origin):
    placed = board.copy(stack=False)
    placed.set_piece_at(origin, man)
    placed.turn, placed.ep_square, placed.castling_rights = man.color, None, 0
    return {move.to_square for move in placed.generate_pseudo_legal_moves(1 << origin)}


def reach(board, x, steps):
    reached = set()
    frontier = {x}
    for _ in range(steps):
        frontier = {to for origin in frontier for to in single_steps(board, board.piece_at(x), origin)} - reached
        reached |= frontier
    return reached


def offset(scene, test, x, y):
    """How far x is ahead of y, and how far to its kingside."""
    color = scene.board.color_at(y) if test.side is None else scene.color(test.side)
    return (square_rank(x) - square_rank(y)) * (1 if color else -1), square_file(x) - square_file(y)


def strictly_between(x, y, z):
    return min(y, z) < x < max(y, z)


def of_squares(scene, test, x, y=None, z=None):
    board = scene.board
    match test.relation:
        case Relation.LIGHT:
            return is_light(x)
        case Relation.CAN_BE_WON:
            return can_be_won(board, x)
        case Relation.HAS_MOVED:
            return x in scene.moved
        case Relation.LAST_MOVED:
            return x in scene.last_moved[scene.color(test.side)]
        case Relation.LAST_LEFT:
            return x in scene.last_left[scene.color(test.side)]
        case Relation.A_MOVE_FROM:
            placed = board.copy(stack=False)
            placed.set_piece_at(x, chess.Piece(test.steps, chess.WHITE))
            return covers(placed, x, y)
        case Relation.ON:
            return x == y
        case Relation.ATTACKS:
            return covers(board, x, y) and (test.variables[1].domain != MEN or board.color_at(x) != board.color_at(y))
        case Relation.DEFENDS:
            return covers(board, x, y) and (test.variables[1].domain != MEN or board.color_at(x) == board.color_at(y))
        case Relation.STRONGER:
            return stronger(board, x, y)
        case Relation.SAME_SIDE:
            return board.color_at(x) == board.color_at(y)
        case Relation.SAME_KIND:
            return board.piece_type_at(x) == board.piece_type_at(y)
        case Relation.PINNED_TO:
            return any(pins(board, pinner, x, y) for pinner in board.attackers(not board.color_at(x), x))
        case Relation.CAN_REACH:
            return y in reach(board, x, test.steps)
        case Relation.NEXT_TO:
            return square_distance(x, y) == 1
        case Relation.WITHIN:
            return square_distance(x, y) <= test.steps
        case Relation.SAME_FILE:
            return square_file(x) == square_file(y)
        case Relation.SAME_RANK:
            return square_rank(x) == square_rank(y)
        case Relation.SAME_DIAGONAL:
            return on_a_diagonal(x, y)
        case Relation.SAME_WING:
            return square_file(x) // 4 == square_file(y) // 4
        case Relation.SAME_COLOR:
            return is_light(x) == is_light(y)
        case Relation.OPPOSITE_COLOR:
            return is_light(x) != is_light(y)
        case Relation.NEIGHBORING_FILE:
            return abs(square_file(x) - square_file(y)) == 1
        case Relation.AHEAD:
            ahead, across = offset(scene, test, x, y)
            return ahead > 0 and across == test.files
        case Relation.BEHIND:
            ahead, across = offset(scene, test, x, y)
            return ahead < 0 and across == test.files
        case Relation.STEP:
            return offset(scene, test, x, y) == (test.steps, test.files)
        case Relation.X_RAYS:
            return x_rays(board, x, y, z)
        case Relation.BETWEEN:
            return bool(chess.between(y, z) >> x & 1)
        case Relation.BETWEEN_FILES:
            return strictly_between(square_file(x), square_file(y), square_file(z))
        case Relation.BETWEEN_RANKS:
            return strictly_between(square_rank(x), square_rank(y), square_rank(z))
    raise NotImplementedError(test)


def of_move(scene, test, move, y=None, z=None):
    board = scene.board_for(move)
    origin, landing = move.from_square, move.to_square
    progress = (square_rank(landing) - square_rank(origin)) * (1 if board.turn else -1)
    match test.relation:
        case Relation.PLAYED:
            return move == scene.played
        case Relation.CASTLES_KINGSIDE:
            return board.is_kingside_castling(move)
        case Relation.CASTLES_QUEENSIDE:
            return board.is_queenside_castling(move)
        case Relation.PROMOTES:
            return move.promotion == test.steps
        case Relation.GIVES_CHECK:
            return board.gives_check(move)
        case Relation.RECAPTURES:
            return board.turn == scene.board.turn and landing == scene.just_captured_on
        case Relation.ADVANCES:
            return progress > 0
        case Relation.RETREATS:
            return progress < 0
        case Relation.PROFITS:
            return move_gain(scene, move) > 0
        case Relation.LOSES:
            return move_gain(scene, move) < 0
        case Relation.ADVISED:
            return move in scene.advised
        case Relation.WARNED:
            return move in scene.warned
        case Relation.MOVES:
            return y == origin
        case Relation.LANDS_ON:
            return y == landing
        case Relation.CAPTURES:
            return y == scene.victim(move)
        case Relation.COVERED:
            return covers(board, origin, y)
    later = scene.after(move)
    after = later.board
    match test.relation:
        case Relation.GIVES_MATE:
            return after.is_checkmate()
        case Relation.REPEATS:
            return after.epd() in {earlier.epd() for earlier in later.earlier}
        case Relation.COVERS:
            return covers(after, landing, y)
        case Relation.UNCOVERS:
            unmoved = set(after.attackers(board.turn, y)) - later.last_moved[board.turn]
            return any(not covers(board, man, y) for man in unmoved)
        case Relation.PINS_TO_STRONGER:
            return pins_to_stronger(after, landing, y) and not pins_to_stronger(board, origin, y)
        case Relation.PINS_TO:
            return pins(after, landing, y, z) and not pins(board, origin, y, z)
    raise NotImplementedError(test)
