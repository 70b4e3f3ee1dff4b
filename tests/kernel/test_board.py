import random

import chess
import chess.variant
import pytest

from marla.kernel.board.bitboards import allow_bmi2
from marla.kernel.record import Record

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PROMOTIONS = "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"
EN_PASSANT_PINS = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"
STRENGTH = {None: 0, chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 100}


def played(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    return board


def random_positions(games):
    """Yields a board and a record that have followed the same random moves."""
    chance = random.Random(7)
    for fen in [chess.STARTING_FEN, KIWIPETE, PROMOTIONS, EN_PASSANT_PINS] * games:
        board = chess.Board(fen)
        record = Record(board)
        while len(board.move_stack) < 60 and (moves := list(board.legal_moves)):
            yield board, record
            board.push(chance.choice(moves))
            record.push(board.peek())


def best_gain(board, square, color):
    """The slow reading of an exchange, on a board whose men really move."""
    attackers = board.attackers(color, square)
    if not attackers:
        return 0
    origin = min(attackers, key=lambda square: (board.piece_type_at(square), square if color else square ^ 56))
    after = board.copy(stack=False)
    man = after.remove_piece_at(origin)
    gain = STRENGTH[board.piece_type_at(square)]
    if man.piece_type == chess.PAWN and chess.square_rank(square) in (0, 7):
        man, gain = chess.Piece(chess.QUEEN, color), gain + 8
    after.set_piece_at(square, man)
    if man.piece_type == chess.KING and after.attackers(not color, square):
        return 0
    return max(0, gain - best_gain(after, square, not color))


def exchange(board, move):
    if board.is_castling(move):
        return 0
    gain = 1 if board.is_en_passant(move) else STRENGTH[board.piece_type_at(move.to_square)]
    gain += STRENGTH[move.promotion] - 1 if move.promotion else 0
    after = board.copy(stack=False)
    after.push(move)
    return gain - best_gain(after, move.to_square, after.turn)


@pytest.mark.parametrize("bmi2", [False, True])
@pytest.mark.parametrize(
    ("fen", "depth", "leaves"),
    [
        (chess.STARTING_FEN, 0, 1),
        (chess.STARTING_FEN, 5, 4865609),
        (KIWIPETE, 4, 4085603),
        (PROMOTIONS, 4, 422333),
        (EN_PASSANT_PINS, 6, 11030083),
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 1, 218),
    ],
)
def test_perft(fen, depth, leaves, bmi2):
    allow_bmi2(bmi2)
    try:
        assert Record(chess.Board(fen)).perft(depth) == leaves
    finally:
        allow_bmi2(True)


def test_perft_agrees_with_python_chess():
    def leaves(board, depth):
        if depth == 1:
            return board.legal_moves.count()
        count = 0
        for move in board.legal_moves:
            board.push(move)
            count += leaves(board, depth - 1)
            board.pop()
        return count

    for fen in (
        "r3k2r/8/8/8/8/6b1/5P2/R3K2R w KQkq - 0 1",
        "1n2k3/P1P5/8/8/8/8/5p1p/4K1N1 w - - 0 1",
        "7k/8/8/K1pP3r/8/8/8/8 w - c6 0 1",
        "8/8/8/2k5/3Pp3/8/8/4K3 b - d3 0 1",
    ):
        assert Record(chess.Board(fen)).perft(3) == leaves(chess.Board(fen), 3), fen


def test_perft_suite(shared):
    checked = 0
    for line in (shared / "data/suites/perft.epd").read_text().splitlines():
        fen, *counts = line.split(";")
        for depth, leaves in (count.split() for count in counts):
            if int(leaves) < 1_000_000:
                assert Record(chess.Board(fen)).perft(int(depth[1:])) == int(leaves), fen
                checked += 1
    assert checked > 500


def test_moves_checks_and_keys_agree_with_python_chess():
    for board, record in random_positions(games=5):
        moves = record.legal_moves()
        assert sorted(map(str, moves)) == sorted(map(str, board.legal_moves)), board.fen()
        assert list(map(record.gives_check, moves)) == list(map(board.gives_check, moves)), board.fen()
        afresh = Record(chess.Board(board.fen()))
        assert (record.key, record.pawn_key) == (afresh.key, afresh.pawn_key), board.fen()


def test_exchanges_agree_with_a_slow_reading():
    for board, record in random_positions(games=2):
        for move in board.legal_moves:
            value = exchange(board, move)
            assert record.exchange(move) == value, (board.fen(), move)
            assert [record.exchange_at_least(move, value + more) for more in (-2, 0, 1, 3)] == [1, 1, 0, 0]
        for square, man in board.piece_map().items():
            won = man.piece_type != chess.KING and best_gain(board, square, not man.color) > 0
            assert record.can_be_won(square) == won, (board.fen(), square)


def test_en_passant_may_not_open_the_rank():
    assert chess.Move.from_uci("e5d6") not in Record(chess.Board("8/8/8/K2pP2r/8/8/8/7k w - d6 0 2")).legal_moves()


def test_a_rook_captured_at_home_takes_its_right_along():
    record = Record(played("Bxh8 Rd8 Ke2 Rd7 Kf1 Rh7 Kg1 Rxh8 Kf1", "r3k2r/8/8/8/8/8/1B6/4K3 w kq - 0 1"))
    assert chess.Move.from_uci("e8g8") not in record.legal_moves()


@pytest.mark.parametrize("rights", ["KQkq -", "- e6", "- d6", "- a3"])
def test_useless_rights_are_dropped(rights):
    men = "r2k3r/8/8/4p3/8/8/8/4K3 w"
    assert Record(chess.Board(f"{men} {rights} 0 1")).key == Record(chess.Board(f"{men} - - 0 1")).key


def test_history_follows_the_men():
    record = Record(played("Nf3 Nf6 e4 Ng8 Bc4 d5 O-O"))
    assert record.last_moved(chess.WHITE) == chess.BB_F1 | chess.BB_G1
    assert record.last_moved(chess.BLACK) == chess.BB_D5
    assert record.moved & chess.BB_G8
    assert Record(played("e4 d5 exd5")).last_moved(chess.BLACK) == 0
    assert Record(chess.Board(played("Nf3 Nf6 e4 Ng8").fen())).moved == chess.BB_F3 | chess.BB_E4


def test_a_game_of_any_length():
    assert Record(played("Nf3 Nf6 Ng1 Ng8 " * 500)).plies == 2000


def test_a_board_edited_after_its_moves_loses_its_history():
    board = played("e4 e5")
    board.turn = chess.BLACK
    assert (Record(board).plies, Record(board).key) == (0, Record(chess.Board(board.fen())).key)


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (chess.Board("8/8/8/8/8/8/8/K7 w - - 0 1"), "Black has no king"),
        (chess.Board("k7/8/8/8/8/8/8/K6K w - - 0 1"), "White has 2 kings"),
        (chess.Board("k6P/8/8/8/8/8/8/K7 w - - 0 1"), "back rank"),
        (chess.Board("k7/8/8/8/8/7P/PPPPPPPP/K7 w - - 0 1"), "9 pawns"),
        (chess.Board("k7/8/8/8/8/8/PPPPPPPP/K5QQ w - - 0 1"), "promotions"),
        (chess.Board("k6R/8/8/8/8/8/8/K7 w - - 0 1"), "Black is in check"),
        (chess.Board.from_chess960_pos(0), "standard chess"),
        (chess.variant.AtomicBoard(), "standard chess"),
        (played("e4 f5 Qh5+ -- Qd1"), "2... 0000 is a null move in check"),
    ],
)
def test_impossible_boards_are_refused(board, cause):
    with pytest.raises(ValueError, match=cause):
        Record(board)


def test_an_illegal_move_in_the_stack_is_refused():
    board = chess.Board()
    board.push(chess.Move.from_uci("e2e5"))
    with pytest.raises(ValueError, match="e2e5 is an illegal move"):
        Record(board)
