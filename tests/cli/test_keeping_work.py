"""Nothing is lost silently: to a closed pipe, to a signal, or to a file of the wrong kind."""

import json
import os
import signal
import subprocess
import sys
from itertools import islice
from pathlib import Path

import chess
import chess.pgn
import pytest
from click.testing import CliRunner

from marla.cli.main import marla
from marla.cli.output import plain
from marla.match.contestant import Reply
from marla.match.game import PlayedGame
from marla.match.match import play_match
from marla.match.report import Report
from marla.player.limits import Limits
from marla.rulebook.illustration import master_games

MARLA = [sys.executable, "-m", "marla"]
SMALL = ["-r", "small.maxims"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    Path("small.maxims").write_text("Take: Capture a man at a profit.\n")
    games = "\n\n".join(game.text for game in islice(master_games(), 12))
    Path("games.pgn").write_text(f"1. e4 e4 *\n\n{games}\n")


def run(*arguments, status=0, typed=None):
    result = CliRunner().invoke(marla, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout if "--json" in arguments else result.output


def unread(*arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as pipe:
        return subprocess.run([*MARLA, *arguments], stdout=pipe, stderr=pipe, timeout=100, check=False).returncode


@posix
@pytest.mark.parametrize(
    "arguments",
    [
        ["book", "games.pgn", "-o", "out.bin"],
        ["find", "you are in check", "games.pgn", "--boards", *SMALL, "-o", "out.pgn"],
        ["train", "games.pgn", *SMALL, "-o", "out.maxims"],
    ],
)
def test_a_file_is_written_though_nobody_reads(arguments):
    assert unread(*arguments) == 0
    assert Path(arguments[-1]).stat().st_size


@posix
def test_a_closed_pipe_hides_no_failure_and_stops_what_only_prints():
    Path("bad.maxims").write_text("Move a teapot.\n")
    assert unread("check", "-r", "bad.maxims") == 1
    assert unread("match", "small.maxims", "small.maxims", "--depth", "1", "--games", "1000000") == 0


@posix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_keeps_the_finished_games(name):
    arguments = ["match", "small.maxims", "small.maxims", "--depth", "1", "--games", "1000000", "-o", "out.pgn"]
    with subprocess.Popen([*MARLA, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().startswith(b"50 games")
        process.stdout.close()
        for _ in range(2):
            process.send_signal(signal.Signals[name])
    assert process.returncode == 128 + signal.Signals[name]
    assert Path("out.pgn").read_text().count("[Result ") >= 50


def test_the_first_game_of_a_pair_is_kept_and_the_unfinished_one_is_not():
    class Side:
        games = 0

        def enter(self):
            return self

        def new_game(self):
            self.games += 1

        def play(self, board, limits, their_clock):
            if self.games == 2:
                raise KeyboardInterrupt
            return Reply(chess.Move.from_uci("a1a8"), 0, 0)

        def close(self):
            pass

    pairs = play_match((Side(), Side()), [chess.Board("7k/8/6K1/8/8/8/8/R7 w - - 0 1")] * 2, 2, Limits(depth=1))
    assert [game.result for game in next(pairs)] == ["1-0"]
    with pytest.raises(KeyboardInterrupt):
        next(pairs)


@pytest.mark.parametrize(
    ("reason", "termination"),
    [
        ("checkmate", "normal"),
        ("time forfeit", "time forfeit"),
        ("forfeit: illegal uci" + " x}" * 99, "rules infraction"),
    ],
)
def test_a_match_is_standard_pgn(reason, termination):
    board = chess.Board()
    for san in ["Nf3", "Nf6", "Ng1", "Ng8", "f3", "e5", "g4", "Qh4#"]:
        board.push_san(san)
    scores = [(20, None), (-30, None), (None, None), (0, None), (-50, None), (31997, 2), (-31998, -1), (31999, 1)]
    replies = [Reply(move, score, 1.5, mate) for move, (score, mate) in zip(board.move_stack, scores, strict=True)]
    report = Report("A", "B", Limits(depth=1), None, keeps_games=True)
    report.add([PlayedGame(board, replies, chess.BLACK, reason)])
    Path("out.pgn").write_text(report.pgn())
    with open("out.pgn") as file:
        game = chess.pgn.read_game(file)
    assert (game.errors, game.headers["Termination"]) == ([], termination)
    evaluations = [node.eval() and str(node.eval().white()) for node in game.mainline()]
    assert evaluations == ["+20", "+30", None, "0", "-50", "#-1", "#-1", None]
    assert {node.emt() for node in game.mainline()} == {1.5}
    assert max(map(len, report.pgn().splitlines())) < 80


def test_no_match_leaves_the_old_file():
    Path("keep.pgn").write_text("1. e4 *\n")
    assert "Nothing was written" in run("find", "you have 5 queens", "games.pgn", *SMALL, "-o", "keep.pgn")
    assert Path("keep.pgn").read_text() == "1. e4 *\n"


def test_find_writes_what_the_name_says():
    find = ["find", "you are in check", "games.pgn", *SMALL]
    fens = [match["fen"] for match in json.loads(run(*find, "--json"))["matches"]]
    for name in ("x.EPD", "x.EPD", "x.fen"):
        run(*find, "-o", name)
    read = [chess.Board.from_epd(line) for line in Path("x.EPD").read_text().splitlines()]
    assert fens
    assert [board.fen() for board, _ in read] == fens == Path("x.fen").read_text().splitlines()
    assert all(operations["sm"] in board.legal_moves for board, operations in read if "sm" in operations)
    assert ".pgn, .epd, .fen or .html" in run(*find, "-o", "x.csv", status=2)


def test_a_weight_that_matches_nothing_is_warned_of():
    Path("small.weights").write_text('# MARLA weights, format 1\n"Take" advise 1 = 0.9\nend\n')
    [warning] = json.loads(run("check", *SMALL, "--json"))["warnings"]
    assert (warning["line"], "advise 1" in warning["message"]) == (2, True)
    assert subprocess.run([*MARLA, "list", *SMALL], capture_output=True, check=True).stderr.count(b"advise 1") == 1


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.pgn", "1. e4 *", "games"),
        ("a.txt", '\n[Event "?"]\n\n1. e4 *', "games"),
        ("a.txt", "1. e4 e5 2. Nf3 *", "games"),
        ("a.txt", chess.STARTING_FEN, "positions"),
    ],
)
def test_another_kind_of_file_is_no_rulebook(name, text, kind):
    Path(name).write_text(text)
    [line] = run("check", "-r", name, status=1).splitlines()
    assert f"is a file of {kind}" in line


def test_a_name_cannot_turn_a_line_round():
    assert plain("a\u202eb\u2067c\u2028é") == "a\\u202eb\\u2067c\\u2028é"


def test_a_saved_game_names_no_folder_and_resumes_from_any(tmp_path, monkeypatch):
    rulebook, saved = tmp_path / "private" / "club.maxims", tmp_path / "saved.pgn"
    rulebook.parent.mkdir()
    rulebook.write_text("Always move a pawn to h3.\n")
    run("play", "-r", str(rulebook), "--save", str(saved), typed="save\n")
    assert '[Rulebook "club.maxims"]' in saved.read_text()
    assert "private" not in saved.read_text()
    Path("old.pgn").write_text(f'[White "You"]\n[Black "MARLA"]\n[Rulebook "{rulebook.as_posix()}"]\n\n*\n')
    monkeypatch.chdir(tmp_path / "data")
    for file in ([str(saved)], [str(tmp_path / "old.pgn")], []):
        assert "h6" in run("play", "--level", "10", "--time", "0.05", "--resume", *file, typed="e4\nundo\n")
    rulebook.unlink()
    assert "with -r" in run("play", "--resume", str(saved), status=1)
