"""The book and the tablebases, as the player uses them."""

import struct

import chess
import chess.polyglot
import pytest

from marla import Player
from marla.errors import InputError
from marla.games.book.reading import BONUS_MARK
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


def test_tablebases_know_their_limits(shared):
    player = Player(rulebook(MATERIAL), syzygy_path=str(shared / "data" / "syzygy"))
    assert player.choose(chess.Board("8/8/8/4k3/8/8/8/KBN5 w - - 90 80"), depth=2).centipawns == 0
    assert player.choose(chess.Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1"), depth=2).source == "search"
