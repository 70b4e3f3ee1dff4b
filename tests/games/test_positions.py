import io

import chess
import pytest

from marla.errors import InputError
from marla.games.epd import parse_epd, read_suite
from marla.games.fen import check_board
from marla.games.notation import matching_moves
from marla.games.positions import read_position

FEN = "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"
FOUR_FIELDS = FEN.removesuffix(" 0 1")


@pytest.mark.parametrize(
    "text",
    [
        FOUR_FIELDS,
        f"  {FEN.replace(' ', '   ')}\r\n",
        FEN.replace(" ", "\xa0") + "\u200b",
        FEN.replace("/8/", "/11111111/"),
        FEN.replace("KQkq", "HAha"),
        *(form.format(FEN) for form in ['"{}"', "'{}'", "“{}”", "FEN: {}", '[FEN "{}"]', "\ufeff{}"]),
        f'{FOUR_FIELDS} bm exd6; id "one";',
        f"{FEN} ;D1 20",
    ],
)
def test_forms_of_fen(text):
    assert read_position(text).fen() == FEN


@pytest.mark.parametrize(
    ("text", "fen"),
    [
        ("4k2r/8/8/8/8/8/8/R2K3R w KQkq - 3 9", "4k2r/8/8/8/8/8/8/R2K3R w k - 3 9"),
        ("4k3/8/8/3p4/8/8/8/4K3 w – d6 0 0", "4k3/8/8/3p4/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/4P3/8/8/8/4K3 w - d6", "4k3/8/8/4P3/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/8/8/8/3P4/4K3 w - e3", "4k3/8/8/8/8/8/3P4/4K3 w - - 0 1"),
        ("8/8/8/K2pP2r/8/8/8/7k w - d6 0 2", "8/8/8/K2pP2r/8/8/8/7k w - - 0 2"),
    ],
)
def test_rights_that_cannot_be_used_are_dropped(text, fen):
    assert read_position(text).fen(en_passant="fen") == fen


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "White has too many kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "pawn on a back rank, on a8"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "too many pawns"),
        ("4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - -", "too many pieces"),
        ("4k3/8/8/8/8/8/PPPPPPPP/B1B1K3 w - -", "too many pieces"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "Black, the side not to move, is in check"),
        ("4k4/8/8/8/8/8/8/4K3 w - -", "Rank 8 .* 9 squares"),
        ("4k3/8/8/9/8/8/8/4K3 w - -", "Rank 5 .* 9 squares"),
        ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks"),
        ("4k3/8/8/8/8/8/8/3XK3 w - -", "not a piece letter"),
        ("4k3/8/8/8/8/8/8/4K3", "whose move"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "side to move"),
        ("4k3/8/8/8/8/8/8/4K3 w KX -", "castling rights"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", "en passant"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -3 1", "move counters"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999", "move number"),
        ("1r2k3/8/8/8/8/8/8/1R2K3 w Bb -", "Chess960"),
        ("1. e4 e5 2. Ke3", 'Illegal move: "2. Ke3"'),
        ("hello", "a FEN, or moves"),
        ("1. e4 * 1. d4 *", "several games"),
        (" ", "empty"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_position(text)


@pytest.mark.parametrize(
    "text", ["1. e4 e5 2. Nf3", "e2e4 e7e5 g1f3", "“1.e4 e5 2.nf3”", '[White "A"]\r\n1. e4 e5 2. Nf3 1-0']
)
def test_moves_stay_on_the_stack(text):
    assert [move.uci() for move in read_position(text).move_stack] == ["e2e4", "e7e5", "g1f3"]


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{FEN}\r\n".encode("utf-16"))))
    assert read_position("-").fen() == FEN


def test_the_position_with_most_moves():
    assert read_position("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1").legal_moves.count() == 218


def test_a_chess960_board_is_refused():
    with pytest.raises(ValueError, match="Chess960"):
        check_board(chess.Board.from_chess960_pos(0))


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        *[(text, "g1f3") for text in ("Nf3", "nf3", "NF3", "g1f3", "g1-f3", "Ng1-f3!", "♘f3")],
        ("0-0-0", "e1c1"),
        ("o-o-o", "e1c1"),
        ("e8Q", "e7e8q"),
        ("e8=q+", "e7e8q"),
        ("e8", "e7e8b e7e8n e7e8q e7e8r"),
        ("bxc3", "b2c3"),
        ("Bxc3", "d4c3"),
        ("be5", "d4e5"),
        ("Ra2", "a1a2 a3a2"),
        ("O-O", ""),
        ("", ""),
    ],
)
def test_typed_moves(text, moves):
    board = chess.Board("8/4P2k/8/8/3B4/R1p5/1P6/R3K1N1 w Q - 0 1")
    assert sorted(move.uci() for move in matching_moves(board, text)) == moves.split()


@pytest.mark.parametrize(
    ("operations", "best", "avoid"),
    [
        ("bm exd6 O-O;", "e5d6 e1g1", ""),
        ("bm e5xd6/ep, Ra1-a8+", "e5d6 a1a8", ""),
        ('0 1 ; am Rxa8 +; c0 "bm e6; or not"; bm e6', "e5e6", "a1a8"),
    ],
)
def test_epd_operations(operations, best, avoid):
    position = parse_epd(f"{FOUR_FIELDS} {operations}")
    assert " ".join(map(str, position.best_moves)) == best
    assert " ".join(map(str, position.avoid_moves)) == avoid
    assert position.is_solved_by(position.best_moves[-1])
    assert not position.is_solved_by(chess.Move.from_uci("h1h2"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_suite_saved_by_word(tmp_path, encoding):
    path = tmp_path / "suite.epd"
    path.write_bytes(f"# Title\r\n\r\n{FOUR_FIELDS}\xa0bm O–O; id “Café”; hmvc 7;\r\n".encode(encoding))
    (position,) = read_suite(path)
    assert (position.name, position.line, position.board.halfmove_clock) == ("Café", 3, 7)
    assert position.best_moves == (chess.Move.from_uci("e1g1"),)


def test_a_bad_line_is_named(tmp_path):
    path, skips = tmp_path / "suite.epd", []
    path.write_text(f"{FEN} bm e6\n{FEN} bm e7\n")
    with pytest.raises(InputError, match=r'suite.epd:2: "e7"'):
        read_suite(path)
    assert (len(read_suite(path, skips.append)), len(skips)) == (1, 1)


def test_every_line_of_the_public_suites(shared):
    paths = list((shared / "data" / "suites").glob("*.epd"))
    assert paths
    for path in paths:
        assert len(read_suite(path)) == sum(b"/" in line for line in path.read_bytes().splitlines())
