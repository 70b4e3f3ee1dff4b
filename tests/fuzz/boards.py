"""Random positions, both likely and outlandish."""

import chess

from marla.games.fen import check_board, drop_unusable_rights

STARTS = [
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
    "8/PPPk4/8/8/8/8/4Kppp/8 w - - 0 1",
    "8/3p4/8/K3P2r/8/8/8/7k b - - 97 9999",
]


def scattered_board(chance):
    """Men anywhere, and any rights. It may be impossible."""
    board = chess.Board.empty()
    men = ["K", "k", *chance.choices(chance.choice(["PPPPNBRQppppnbrq", "Qq", "Pp"]), k=chance.choice([1, 5, 14, 30]))]
    for man, square in zip(men, chance.sample(chess.SQUARES, len(men)), strict=True):
        if man not in "Pp" or chess.A2 <= square <= chess.H7 or chance.random() < 0.02:
            board.set_piece_at(square, chess.Piece.from_symbol(man))
    board.turn = chance.random() < 0.5
    board.castling_rights = chance.getrandbits(64) & chess.BB_CORNERS
    board.ep_square = chance.choice([None, chance.randrange(64)])
    return board


def random_board(chance):
    """A possible position, with some history."""
    board = chess.Board(chance.choice(STARTS)) if chance.random() < 0.6 else _possible_scattered_board(chance)
    for _ in range(chance.choice([0, 1, 4, 20, 60])):
        if moves := list(board.legal_moves):
            board.push(chance.choice(moves))
    return board


def _possible_scattered_board(chance):
    while True:
        board = scattered_board(chance)
        try:
            check_board(board)
        except ValueError:
            continue
        drop_unusable_rights(board)
        return board
