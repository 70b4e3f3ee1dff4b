import itertools

import chess
import pytest

import marla
from marla.resources import shipped
from marla.rulebook.book import Rulebook
from marla.thinking.combinations import Mater, moves_to_mate
from tests.thinking.proofs import proved_length

LASKER_THOMAS = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 7 11"
WEDGE = "5rk1/5p1p/5Pp1/8/8/8/3Q4/6K1 w - - 0 1"
SMOTHER = "5r1k/6pp/7N/3Q4/8/8/8/6K1 w - - {} 80"


@pytest.fixture(scope="module")
def advice():
    return Rulebook.load("mater").advice_program


def checked(found, board):
    assert proved_length(board, found.proof) == moves_to_mate(found.proof) == (len(found.line) + 1) // 2
    return board.san(found.line[0])


def test_lasker_thomas(advice):
    board = chess.Board(LASKER_THOMAS)
    found = Mater(advice).search(board, 300)
    assert checked(found, board) == "Qxh7+"


def test_a_quiet_move_that_threatens_mate(advice):
    board = chess.Board(WEDGE)
    found = Mater(advice).search(board)
    assert checked(found, board) == "Qh6"
    assert found.proof.threat == chess.Move.from_uci("h6g7")


def test_the_advice_saves_positions_but_is_not_needed(advice):
    unadvised = Mater(Rulebook.parse("").advice_program).search(chess.Board(WEDGE))
    assert unadvised.proof and Mater(advice).search(chess.Board(WEDGE)).positions < unadvised.positions


def test_every_position_in_the_tree_was_counted(advice):
    def size(steps):
        return sum(1 + size(step.steps) for step in steps if step.examined)

    checks_only = Mater(advice).search(chess.Board(SMOTHER.format(0)))
    assert checks_only.positions == 1 + size(checks_only.attempts)
    # The checks that are played to find a threat are counted too, though the tree does not keep them.
    with_threats = Mater(advice).search(chess.Board(WEDGE))
    assert with_threats.positions > 1 + size(with_threats.attempts)


def test_the_limit_of_positions_is_exact(advice):
    board = chess.Board(LASKER_THOMAS)
    needed = Mater(advice).search(board).positions
    for limit in range(1, needed):
        found = Mater(advice).search(board, limit)
        assert (found.proof, found.exhausted, found.positions) == (None, False, limit)


def test_a_line_with_too_many_replies_is_dropped(advice):
    found = Mater(advice, width=1).search(chess.Board(LASKER_THOMAS))
    assert found.exhausted and not found.line


@pytest.mark.parametrize(("moves", "mates"), [(1, False), (2, True)])
def test_the_limit_of_moves(advice, moves, mates):
    assert bool(Mater(advice, moves=moves).search(chess.Board(WEDGE)).proof) == mates


def test_stalemate_is_not_mate(advice):
    assert not Mater(advice).search(chess.Board("k7/8/1K6/4B3/8/8/8/8 w - - 0 1")).proof


@pytest.mark.parametrize(("clock", "mates"), [(97, True), (98, False)])
def test_the_fifty_move_rule(advice, clock, mates):
    board = chess.Board(WEDGE)
    board.halfmove_clock = clock
    assert bool(Mater(advice, moves=2).search(board).proof) == mates


@pytest.mark.parametrize(("rounds", "mates"), [(1, True), (2, False)])
def test_a_third_repetition_spoils_a_mate(advice, rounds, mates):
    board = chess.Board(WEDGE)
    for move in ["Qh6", "Kh8", "Qd2", "Kg8"] * rounds:
        board.push_san(move)
    assert bool(Mater(advice, moves=2).search(board).proof) == mates


def test_no_false_mate_near_the_end_of_games(advice):
    mater, claims = Mater(advice), 0
    for game in itertools.islice(marla.read_games(shipped("training") / "sample.pgn.zst"), 400):
        board = game.start
        for move in game.moves:
            board.push(move)
        for _ in range(2):
            if any(board.legal_moves) and (found := mater.search(board, 1000)).proof:
                claims += bool(checked(found, board))
            board.pop()
    assert claims >= 10


@pytest.mark.parametrize("moves", [2, 3, 4, 5])
def test_no_false_mate_in_the_suites(advice, mates, moves):
    solved = [(found, case.board) for case in mates if (found := Mater(advice).search(case.board)).proof]
    assert len(solved) > len(mates) / 2
    assert all(checked(found, board) for found, board in solved)
