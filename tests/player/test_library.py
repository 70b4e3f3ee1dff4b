"""The book and the tablebases, as the player uses them."""

import struct

import chess
import chess.polyglot
import chess.syzygy
import pytest

from marla import Player
from marla.errors import InputError
from marla.games.book.reading import BONUS_MARK
from marla.player.limits import Limits
from marla.player.timekeeper import Timekeeper
from tests.player.rulebooks import MATERIAL, rulebook

CASTLING = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"


def player_with_book(path, board, *entries):
    key, moves = chess.polyglot.zobrist_hash(board), [chess.Move.from_uci(uci) for uci, _, _ in entries]
    packed = (
        struct.pack(">QHHI", key, move.from_square << 6 | move.to_square, weight, learn)
        for move, (_, weight, learn) in zip(moves, entries, strict=True)
    )
    path.write_bytes(b"".join(packed))
    return Player(rulebook(MATERIAL), own_book=True, book_file=str(path))


def test_a_book_castles_by_taking_the_rook_and_never_plays_weight_zero(tmp_path):
    board = chess.Board(CASTLING)
    player = player_with_book(tmp_path / "a book.bin", board, ("a2a3", 0, 0), ("e1h1", 1, 0))
    assert {(choice.move.uci(), choice.source) for choice in (player.choose(board) for _ in range(9))} == {
        ("e1g1", "book")
    }
    player.configure(own_book=False)
    assert player.choose(board, depth=1).source == "search"


def test_the_extended_book_tips_the_search_and_no_more(tmp_path):
    board = chess.Board("4k3/pp6/8/8/8/8/PP6/4K3 w - - 0 1")
    choice = player_with_book(tmp_path / "book.bin", board, ("b2b4", 0, BONUS_MARK + 40)).choose(board, depth=4)
    assert (choice.move.uci(), choice.source, choice.centipawns) == ("b2b4", "search", 0)
    board = chess.Board("4k3/p7/8/8/8/1p6/PP6/4K3 w - - 0 1")
    choice = player_with_book(tmp_path / "other.bin", board, ("a2a4", 0, BONUS_MARK + 255)).choose(board, depth=4)
    assert choice.move.uci() == "a2b3"


@pytest.mark.parametrize(
    ("shuffles", "move", "source"),
    [
        ("", "f3g5", "book"),
        ("Ng5 Nf6 Nf3 Ng8", "f3g5", "book"),
        ("Ng5 Nf6 Nf3 Ng8 Ng5 Nf6 Nf3 Ng8", "f3g5", "search"),
        ("Nh4 Nf6 Nf3 Nh5 Nh4 Nf6", "h4f3", "book"),
        ("Ng5 Nf6 Nf3 Ng8 Nh4 Nh6 Nf3 Ng8", "f3g5", "book"),
        ("Ng5 Nf6 Nf3 Ng8 Nh4 Nh6", "h4f3", "search"),
    ],
)
def test_the_book_is_left_only_where_it_allows_a_third_occurrence(tmp_path, shuffles, move, source):
    board = chess.Board("rnb1kbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 5")
    for san in shuffles.split():
        board.push_san(san)
    choice = player_with_book(tmp_path / "book.bin", board, (move, 1, 0)).choose(board, depth=4)
    assert (choice.source, choice.move.uci() == move) == (source, source == "book")


def test_several_lines_or_a_mate_are_searched_for_whatever_the_book_says():
    player = Player(rulebook(MATERIAL), own_book=True)
    assert player.think(chess.Board(), Limits(mate=1)).source == "search"
    player.configure(lines=3)
    assert [variation.depth for variation in player.choose(chess.Board(), depth=4).variations] == [4, 4, 4]


def test_the_shipped_book_is_used_only_when_asked():
    assert Player(rulebook(MATERIAL), own_book=True).choose(chess.Board(), depth=1).source == "book"
    assert Player(rulebook(MATERIAL)).choose(chess.Board(), depth=1).source == "search"


@pytest.mark.parametrize("change", [{"book_file": "none.bin"}, {"syzygy_path": "nowhere"}, {"hash_megabytes": 10**6}])
def test_a_refused_setting_changes_nothing(change):
    player = Player(rulebook(MATERIAL))
    before = player.settings
    with pytest.raises(InputError):
        player.configure(threads=2, **change)
    assert player.settings == before


def test_tablebases_mate_where_the_rulebook_knows_nothing(shared):
    player = Player(rulebook(""), syzygy_path=str(shared / "data" / "syzygy"))
    board = chess.Board("8/8/8/4k3/8/8/8/KBN5 w - - 0 1")
    while not board.is_game_over(claim_draw=True):
        choice = player.choose(board, depth=1)
        assert choice.source == "tablebase"
        board.push(choice.move)
    assert board.result() == "1-0"


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("k7/8/2K5/8/8/8/7P/7R w - - 0 1", 2),
        ("k7/8/1K6/8/8/8/6P1/7R w - - 0 1", 1),
    ],
)
def test_tablebases_pass_up_no_short_mate(shared, fen, mate):
    player = Player(rulebook(MATERIAL), syzygy_path=str(shared / "data" / "syzygy"))
    assert player.choose(chess.Board(fen), nodes=20_000).mate == mate


@pytest.mark.parametrize("lines", [4, 99])
@pytest.mark.parametrize(
    "fen", ["8/8/8/8/1k6/8/6P1/6K1 w - - 0 1", "8/4k3/4P3/4K3/8/8/8/8 b - - 0 1", "8/8/8/4k3/8/8/8/R3K3 b - - 0 1"]
)
def test_tablebases_give_every_line_with_its_own_outcome(shared, fen, lines):
    board, folder = chess.Board(fen), str(shared / "data" / "syzygy")
    variations = Player(rulebook(MATERIAL), syzygy_path=folder, lines=lines).choose(board, depth=4).variations
    assert len({variation.move for variation in variations}) == min(lines, board.legal_moves.count())
    scores = [variation.centipawns for variation in variations]
    assert scores == sorted(scores, reverse=True)
    with chess.syzygy.open_tablebase(folder) as oracle:
        for variation in variations:
            board.push(variation.move)
            assert 2 * round(variation.centipawns / 25_000) == -oracle.probe_wdl(board)
            board.pop()


def test_tablebases_score_a_move_that_is_not_their_best(shared):
    player = Player(rulebook(MATERIAL), syzygy_path=str(shared / "data" / "syzygy"))
    choice = player.choose(chess.Board("8/8/8/4k3/8/8/8/R3K3 w - - 0 1"), depth=1, moves=[chess.Move.from_uci("a1a2")])
    assert choice.source == "tablebase"
    assert choice.centipawns > 20_000


def test_tablebases_keep_to_the_deadline_and_to_stop(shared):
    player = Player(rulebook(MATERIAL), syzygy_path=str(shared / "data" / "syzygy"))
    board, stopped = chess.Board("8/8/3k4/8/3r4/8/8/K6Q w - - 0 1"), Timekeeper(Limits(), infinite=True)
    stopped.stop()
    assert [player.think(board, limits).source for limits in (Limits(seconds=0), stopped)] == ["search", "search"]


def test_outcomes_alone_keep_a_win(shared, tmp_path):
    for table in (shared / "data" / "syzygy").glob("K?vK.rtbw"):
        (tmp_path / table.name).symlink_to(table)
    board = chess.Board("8/8/4k3/8/8/4K3/4P3/8 w - - 0 1")
    choice = Player(rulebook(""), syzygy_path=str(tmp_path)).choose(board, depth=2)
    assert choice.source == "tablebase"
    assert board.san(choice.move) in ("Kd4", "Ke4", "Kf4")


def test_tablebases_know_their_limits(shared):
    player = Player(rulebook(MATERIAL), syzygy_path=str(shared / "data" / "syzygy"))
    assert player.choose(chess.Board("8/8/8/4k3/8/8/8/KBN5 w - - 90 80"), depth=2).centipawns == 0
    assert player.choose(chess.Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1"), depth=2).source == "search"
