import json
import random
from collections import Counter
from itertools import islice

import chess
import chess.polyglot
import pytest
from click.testing import CliRunner

from marla import read_games
from marla.cli.main import marla
from marla.errors import InputError
from marla.games.book import OpeningBook
from marla.games.book.building import build_book
from marla.games.positions import read_position
from marla.resources import shipped

E4, D4, C4 = map(chess.Move.from_uci, ["e2e4", "d2d4", "c2c4"])
START = chess.Board()


def game(moves, result="1/2-1/2", **tags):
    header = "".join(f'[{name} "{value}"]\n' for name, value in {"Result": result, **tags}.items())
    return f"{header}\n{moves} {result}\n\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        (tmp_path / "games.pgn").write_text(text)
        return CliRunner().invoke(marla, ["book", "games.pgn", "-o", "book.bin", *options])

    return run


def test_python_chess_finds_every_move(tmp_path):
    games = list(islice(read_games(shipped("training") / "sample.pgn.zst"), 30))
    path = tmp_path / "book.bin"
    path.write_bytes(build_book(games, 200, 1, 1).content)
    with chess.polyglot.open_reader(path) as book:
        for master_game in games:
            board, seen = master_game.start, set()
            for move in master_game.moves[:200]:
                key = chess.polyglot.zobrist_hash(board)
                assert key in seen or move in [entry.move for entry in book.find_all(board)]
                seen.add(key)
                board.push(move)


@pytest.mark.parametrize(
    ("fen", "moves", "raw_move"),
    [
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "1. O-O", chess.E1 << 6 | chess.H1),
        ("4k3/P7/8/8/8/8/8/4K3 w - - 0 1", "1. a8=N", 1 << 12 | chess.A7 << 6 | chess.A8),
        ("8/3p4/8/K3P2r/8/8/8/7k b - - 0 1", "1... d5 2. Ka4", chess.A5 << 6 | chess.A4),
    ],
)
def test_special_moves_are_written_as_polyglot_has_them(run, fen, moves, raw_move):
    run(game(moves, FEN=fen))
    board = read_position(game(moves, FEN=fen))
    last = board.pop()
    with chess.polyglot.open_reader("book.bin") as book:
        assert book.find(board).raw_move == raw_move
    assert OpeningBook("book.bin").choose(board) == last


@pytest.mark.parametrize(
    "better",
    [2 * game("1. e4"), game("1. e4", "1-0"), game("1. e4", Date="2020.01.01"), game("1. e4", WhiteElo=2400)],
    ids=["often", "successfully", "recently", "strongly"],
)
def test_what_doubles_a_weight(run, better):
    run(game("1. d4") + better)
    weights = OpeningBook("book.bin").moves(START)
    assert weights[E4] / weights[D4] == pytest.approx(2, rel=0.001)


def test_black_is_credited_with_blacks_result(run):
    run(game("1. e4 e5", "1-0") + game("1. e4 c5", "0-1"))
    assert OpeningBook("book.bin").choose(read_position("1. e4")).uci() == "c7c5"


def test_a_rare_move_is_never_played_but_earns_a_bonus(run):
    text = 6 * game("1. e4") + 3 * game("1. d4") + game("1. c4") + 3 * game("1. g4", "0-1")
    report = json.loads(run(text, "--min-games", "4", "--json").stdout)
    assert report == {"games": 13, "skipped": 0, "positions": 1, "moves": 1, "extended_moves": 1}
    book = OpeningBook("book.bin")
    assert list(book.moves(START)) == [E4]
    assert book.choose(START, among=[D4, C4]) is None
    assert book.bonuses(START) == {E4: 33, D4: 12}


def test_moves_are_drawn_by_weight(run):
    run(3 * game("1. e4") + game("1. d4"))
    book, chance = OpeningBook("book.bin"), random.Random(1)
    drawn = Counter(book.choose(START, chance) for _ in range(400))
    assert 270 < drawn[E4] == 400 - drawn[D4] < 330


def book_moves(position):
    board = read_position(position)
    with chess.polyglot.open_reader("book.bin") as book:
        return {board.san(entry.move): entry.weight for entry in book.find_all(board)}


@pytest.mark.parametrize("knight", "NS♘")
def test_a_repertoires_variations_go_in(run, knight):
    result = run(game(f"1. e4 e5 (1... c5 2. c3 (2. {knight}f3 d6)) (1... e6 2. e5 d5 3. exd6) 2. d4", "*"))
    assert ("11 moves" in result.stdout, result.stderr) == (True, "")
    assert book_moves("1. e4") == dict.fromkeys(["e5", "c5", "e6"], 0xFFFF)
    assert book_moves("1. e4 c5").keys() == {"c3", "Nf3"}
    assert book_moves("1. e4 e6 2. e5 d5").keys() == {"exd6"}


def test_what_of_a_variation_stays_out(run):
    text = game("1. e4 (1. e4 c5) (1. g4? d5 2. h3) (1. f3 $4) (1. d4 Ke7) (1. c4 --) (book) e5 2. d4 (2. c3)")
    assert run(text, "--plies", "2").stderr.endswith("unclear move: 1.\n")
    assert book_moves("start") == dict.fromkeys(["e4", "d4", "c4"], 0xFFFF)
    assert book_moves("1. g4").keys() == {"d5"}
    assert book_moves("1. g4 d5") == book_moves("1. e4 e5") == book_moves("1. c4") == {}


def test_the_size_of_a_batch_makes_no_difference(monkeypatch):
    games = list(islice(read_games(shipped("training") / "sample.pgn.zst"), 200))
    whole = build_book(games, 24, 2, 2)
    monkeypatch.setattr("marla.games.book.building._BATCH_BYTES", 1000)
    batched = build_book(games, 24, 2, 2)
    assert (batched.moves, batched.positions) == (whole.moves, whole.positions)


def test_the_shipped_book():
    book = OpeningBook()
    assert book.choose(START) in (E4, D4)
    assert book.choose(read_position("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6")).uci() == "e1g1"


@pytest.mark.parametrize("content", [b"", b"x" * 17, bytes(160), game("1. e4").encode() * 16])
def test_what_is_not_a_book(tmp_path, content):
    (tmp_path / "book.bin").write_bytes(content)
    for path in (tmp_path / "book.bin", tmp_path, tmp_path / "missing"):
        with pytest.raises(InputError, match="book"):
            OpeningBook(path)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", [], "No game"),
        (game(""), [], "no move"),
        (game("1. e4"), ["--min-games", "2"], "--min-games"),
        (game("1. e4") + game("1. e5"), ["--strict"], "games.pgn:7: illegal move"),
        (game("1. e4"), ["-o", "games.pgn"], "also an input"),
    ],
)
def test_bad_input_writes_nothing(run, tmp_path, text, options, words):
    result = run(text, *options)
    assert (result.exit_code, words in result.stderr) == (1, True), result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"games.pgn": text}


def test_many_skips_are_summed_up_by_cause(run):
    lines = run(game("1. e4") + 30 * game("1. e5") + game("1. e4", Variant="\x1b[2J")).stderr.splitlines()
    assert len(lines) == 12
    assert "\\x1b[2J" in lines[-2]
    assert lines[-1] == "Skipped 31 of 32 games: illegal move (30), another variant (1)."
