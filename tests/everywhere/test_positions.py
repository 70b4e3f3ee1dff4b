import json
from pathlib import Path

import chess
import pytest

from marla import Player, Rulebook
from tests.everywhere.samples import POSITION_READERS
from tests.everywhere.test_games import LONG_GAME
from tests.player.rulebooks import CHECKMATE, MOST_MOVES, STALEMATE

CLEAN = "4k3/4p3/8/8/8/8/4P3/4K2R w K - 0 1"
LOOSE = [
    "4k3/4p3/8/8/8/8/4P3/4K2R w K -",
    "  “4k3/4p3/8/8/8/8/4P3/4K2R\xa0 w  K – 0 1”\r\n",
    '4k3/4p3/8/8/8/8/4P3/4K2R w K - bm O-O Rh8+; id "x"',
    "4k3/4p3/8/8/8/8/4P3/4K2R w KQkq d6 0 1",
]
IMPOSSIBLE = {
    "8/8/8/8/8/8/8/4K3 w - - 0 1": "no king",
    "4k3/8/8/8/8/8/8/K3K3 w - - 0 1": "kings",
    "P3k3/8/8/8/8/8/8/4K3 w - - 0 1": "back rank",
    "4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1": "pawns",
    "4k3/8/8/8/8/8/4R3/4K3 w - - 0 1": "in check",
    "4k4/8/8/8/8/8/8/4K3 w - - 0 1": "squares",
}
EN_PASSANT_PIN = "8/8/8/K2pP2r/8/8/8/7k w - d6 0 2"

every_reader = pytest.mark.parametrize("line", POSITION_READERS.values(), ids=POSITION_READERS)


def answer(run, line, position, typed=""):
    if line.startswith("play"):
        return [text for text in run(line, position, typed="fen\n").stdout.splitlines() if CLEAN in text]
    return json.loads(run(f"{line} --json", position, typed=typed).stdout) | {"seconds": 0}


@every_reader
def test_a_loose_fen_is_the_same_position(run, line):
    clean = answer(run, line, CLEAN)
    assert clean and [answer(run, line, fen) for fen in LOOSE] == [clean] * len(LOOSE)
    if not line.startswith("play"):
        assert answer(run, line, "-", f"{CLEAN}\r\n".encode("utf-16")) == clean


@every_reader
def test_an_impossible_position_is_refused_with_its_cause(run, line):
    for fen, cause in IMPOSSIBLE.items():
        assert cause in run(line, fen, status=1).stderr


@pytest.mark.parametrize(("fen", "cause"), IMPOSSIBLE.items())
def test_an_impossible_position_inside_a_file_or_a_dialogue(run, fen, cause):
    Path("bad.epd").write_text(f"{fen} bm Ke2;\n")
    Path("bad.pgn").write_text(f'[FEN "{fen}"]\n\n*\n')
    for line in ("solve bad.epd", "match mine.maxims mine.maxims --openings bad.epd", "play --resume bad.pgn"):
        assert cause in run(line, status=1).stderr
    assert cause in run("teach {}", f'Example: In "{fen}", Take ignores Ke2.', status=1).stderr
    assert cause in run("uci", typed=f"position fen {fen}\n").stdout


def test_the_most_moves_that_a_position_has(run):
    def report(line):
        return json.loads(run(f"{line} --json", MOST_MOVES).stdout)

    assert report("perft 1 {}")["nodes"] == 218
    assert len(report("why {} --depth 1")["moves"]) == 218
    assert len(report("analyze {} --depth 1 --lines 256")["variations"]) == 218
    assert len(Player(Rulebook.load()).predict(chess.Board(MOST_MOVES), nodes=300)) == 218
    for line in POSITION_READERS.values():
        run(line, MOST_MOVES, typed="moves\nhint\nwhy\n")
    Path("most.pgn").write_text(f'[FEN "{MOST_MOVES.removesuffix("1")}30"]\n\n30. Qdxb2# 1-0\n')
    for line in ("annotate {} --nodes 1", "find 'you can give mate' {}", "book {} -o out.bin"):
        run(line, "most.pgn")


@pytest.mark.parametrize("name", [name for name in POSITION_READERS if name not in ("chunks", "perft")])
def test_a_finished_game_is_said_to_be(run, name):
    for fen, ending in ((CHECKMATE, "checkmate"), (STALEMATE, "stalemate")):
        assert ending in run(POSITION_READERS[name], fen).output.lower()


def test_a_capture_en_passant_that_bares_the_king_is_illegal(run):
    assert "e5d6" not in json.loads(run("perft 1 {} --divide --json", EN_PASSANT_PIN).stdout)["moves"]
    assert "from the rook on h5" in run("why {} --move exd6", EN_PASSANT_PIN, status=1).stderr
    assert "illegal move" in run("uci", typed=f"position fen {EN_PASSANT_PIN} moves e5d6\n").stdout
    Path("pin.pgn").write_text(f'[FEN "{EN_PASSANT_PIN}"]\n\n2. exd6 *\n')
    assert "illegal move" in run("book pin.pgn -o out.bin", status=1).stderr


def test_a_rook_captured_at_home_takes_its_right_with_it(run):
    game = '[FEN "4k2r/8/7r/8/8/8/1B6/4K3 w k - 0 1"] 1. Bxh8 Rxh8 2. Kd1'
    assert "e8g8" not in json.loads(run("perft 1 {} --divide --json", game).stdout)["moves"]
    assert "rook" in run("why {} --move O-O", game, status=1).stderr


@every_reader
def test_the_position_after_two_thousand_plies(run, line):
    assert run(line, f"{LONG_GAME} d4").stdout
