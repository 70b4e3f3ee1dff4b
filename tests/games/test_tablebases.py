import itertools
import os

import chess
import chess.syzygy
import pytest

from marla.errors import InputError
from marla.games.tablebases import CERTAIN, UNMEASURED, Tablebases

ROOK_ENDING = "8/8/8/4k3/8/8/8/R3K3 w - - {} 80"


@pytest.fixture
def folder(shared):
    return shared / "data" / "syzygy"


@pytest.fixture
def tables(folder):
    tables = Tablebases(str(folder))
    yield tables
    tables.close()


@pytest.mark.parametrize(
    "fen", [ROOK_ENDING.format(0), "8/8/8/4k3/8/8/8/2B1KN2 w - - 0 1", "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1"]
)
def test_a_win_is_carried_through_against_the_best_defense(tables, fen):
    board = chess.Board(fen)
    while not board.is_game_over() and not board.is_fifty_moves():
        verdict = tables.probe(board)
        assert verdict.outcome == ("win" if board.turn == chess.WHITE else "loss")
        board.push(verdict.moves[-1])
    assert board.is_checkmate()


def test_a_win_that_the_fifty_move_rule_spoils_is_a_draw(tables):
    plies = tables.probe(chess.Board(ROOK_ENDING.format(0))).plies_to_zeroing
    assert tables.probe(chess.Board(ROOK_ENDING.format(100 - plies))).outcome == "win"
    assert tables.probe(chess.Board(ROOK_ENDING.format(101 - plies))).outcome == "draw"


def zeroes_in_time(oracle, board):
    """Whether White wins, by a search of every line up to the fifty-move limit that reads no distance."""
    if board.is_checkmate() or board.halfmove_clock == 0:
        return oracle.probe_wdl(board) == (2 if board.turn else -2)
    if board.halfmove_clock == 100 or board.is_stalemate():
        return False

    def after(move):
        board.push(move)
        wins = zeroes_in_time(oracle, board)
        board.pop()
        return wins

    return (any if board.turn else all)(map(after, list(board.legal_moves)))


def test_a_distance_that_may_be_one_short_is_no_certain_win(tables, folder):
    fen = "8/8/8/2K5/k7/4R3/6n1/8 w - - {} 1"
    with chess.syzygy.open_tablebase(folder) as oracle:
        assert not zeroes_in_time(oracle, chess.Board(fen.format(96)))
        assert zeroes_in_time(oracle, chess.Board(fen.format(95)))
    assert [tables.probe(chess.Board(fen.format(clock))).outcome for clock in (96, 95)] == ["draw", "win"]


def test_a_probe_ends_when_its_time_does_and_never_prefers_a_worse_move(tables):
    board = chess.Board("8/8/3k4/8/3r4/8/8/K6Q w - - 0 1")
    full = tables.ranks(board, board.legal_moves)
    sorts = set()
    for lookups in (0, 5, 40, 120, 250, 10_000):
        used = itertools.count()
        ranks = tables.ranks(board, board.legal_moves, 1, lambda: next(used) < lookups)  # noqa: B023
        assert next(used) <= lookups + 2
        best = max(ranks.values(), default=None)
        sorts.add(best)
        assert all(full[move] > UNMEASURED for move in ranks if ranks[move] == best)
    assert sorts == {None, UNMEASURED, max(full.values())}


@pytest.mark.parametrize("wanted", [1, 3])
def test_the_best_moves_have_the_distances_that_python_chess_gives(tables, folder, wanted):
    board, expected = chess.Board("8/8/3k4/8/3r4/8/8/K6Q w - - 0 1"), {}
    with chess.syzygy.open_tablebase(folder) as oracle:
        for move in list(board.legal_moves):
            board.push(move)
            if (reply := oracle.probe_dtz(board)) < 0:
                expected[move] = CERTAIN - (1 - reply)
            board.pop()
    least = sorted(expected.values())[-wanted]
    ranks = tables.ranks(board, board.legal_moves, wanted)
    best, expected_best = ({move: rank for move, rank in each.items() if rank >= least} for each in (ranks, expected))
    assert best == expected_best


def test_mate_on_the_hundredth_half_move(tables):
    verdict = tables.probe(chess.Board("k7/8/1K6/8/8/8/8/7R w - - 99 80"))
    assert (verdict.outcome, verdict.moves) == ("win", (chess.Move.from_uci("h1h8"),))


def test_only_the_moves_that_hold_a_draw(tables):
    verdict = tables.probe(chess.Board("8/4k3/4P3/4K3/8/8/8/8 b - - 0 1"))
    assert (verdict.outcome, verdict.moves) == ("draw", (chess.Move.from_uci("e7e8"),))


def test_the_loser_takes_a_repetition(tables):
    board = chess.Board(ROOK_ENDING.format(0))
    for move in ["Ra2", "Ke6", "Ra1", "Ke5", "Ra2", "Ke6", "Ra1"]:
        board.push_san(move)
    verdict = tables.probe(board)
    assert (verdict.outcome, verdict.moves) == ("draw", (board.parse_san("Ke5"),))


@pytest.mark.parametrize("fen", ["4k3/8/8/8/8/8/8/R3K3 w Q - 0 1", chess.STARTING_FEN, "k6R/8/1K6/8/8/8/8/8 b - - 0 1"])
def test_positions_that_are_in_no_table(tables, fen):
    assert tables.probe(chess.Board(fen)) is None


def test_missing_tables_are_done_without(folder, tmp_path):
    for name in ("wdl/KRvK.rtbw", "dtz/KRvK.rtbz", "wdl/KQvK.rtbw"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(folder / (tmp_path / name).name)
    tables = Tablebases(f"{tmp_path / 'wdl'}{os.pathsep}{tmp_path / 'dtz'}")
    assert tables.probe(chess.Board(ROOK_ENDING.format(0))).outcome == "win"
    assert tables.probe(chess.Board(ROOK_ENDING.format(0).replace("R", "Q").replace("4k3", "3k4"))) is None


def test_what_cannot_be_read_is_named_and_left_out(folder, tmp_path):
    (tmp_path / "KRvK.rtbw").write_bytes(b"<html>")
    (tmp_path / "KQvK.rtbw").symlink_to(tmp_path / "gone")
    tables = Tablebases(os.pathsep.join(map(str, (tmp_path / "missing", folder, tmp_path))))
    assert tables.probe(chess.Board(ROOK_ENDING.format(0))).outcome == "win"
    assert all(name in problem for name, problem in zip(("missing", "KQvK", "KRvK"), tables.problems, strict=True))


def test_bad_paths(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        Tablebases(str(tmp_path / "missing"))
    with pytest.raises(InputError, match="not the name of a folder"):
        Tablebases("a\0b")
    with pytest.raises(InputError, match="no Syzygy tables"):
        Tablebases(str(tmp_path))
    (tmp_path / "KRvK.rtbw").write_bytes(b"<html>")
    with pytest.raises(InputError, match=r"KRvK.rtbw is damaged"):
        Tablebases(str(tmp_path))
