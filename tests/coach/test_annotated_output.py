"""What `annotate` writes: the commands that Lichess reads, and whole files however it ends."""

import gc
import io
import json
import re
import signal
import subprocess
import sys

import chess
import chess.engine
import chess.pgn
import pytest

from marla.cli import annotating
from marla.coach import analysis
from marla.coach.annotation import AnnotatedGame
from marla.coach.position import AdvisedPosition

SCHOLAR = '[White "Pupil"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n'
HUNG_KNIGHT = '[White "Pupil"]\n\n1. e4 e5 2. Nf3 Nc6 3. Ng5 Qxg5 *\n\n'


def games_in(text):
    source = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(source), None))
    assert not any(game.errors for game in games)
    return games


@pytest.fixture
def annotate(run):
    return lambda text, *options, **status: run("annotate", "-", "--nodes", 500, *options, typed=text, **status)


def test_each_move_has_whites_evaluation_of_the_position_after_it(annotate):
    scholar, knight = (list(game.mainline()) for game in games_in(annotate(SCHOLAR + HUNG_KNIGHT).stdout))
    assert all(node.eval() for node in scholar[:-1] + knight)
    assert (scholar[-2].eval().white(), scholar[-1].eval()) == (chess.engine.Mate(1), None)
    assert all(node.eval().white().score() < -150 for node in knight[-2:])
    ladder = annotate('[FEN "1r5k/r7/8/8/8/8/6K1/8 b - - 0 1"]\n\n1... Rb3 2. Kg1 Ra2 3. Kf1 Rb1# 0-1').stdout
    assert [node.eval().white().mate() for node in list(games_in(ladder)[0].mainline())[1:4]] == [-2, -1, -1]


def test_a_marked_move_has_arrows_and_circles(annotate):
    text = '[FEN "6k1/5ppp/8/8/r4p2/6P1/5P1P/N5K1 w - - 0 1"]\n\n1. gxf4 *'
    blunder = games_in(annotate(text).stdout)[0].next()
    shapes = {arrow.color: chess.Move(arrow.tail, arrow.head) for arrow in blunder.arrows()}
    assert shapes == {
        "red": blunder.move,
        "green": blunder.parent.variations[1].move,
        "blue": chess.Move.from_uci("a4a1"),
        "yellow": chess.Move(chess.A1, chess.A1),
    }


def test_the_users_commands_stand_and_none_is_doubled(annotate):
    text = "1. e4 { [%eval 0.18] } e5 (1... c5 {[%eval 9.9]}) 2. Nf3 {[%clk 0:01:00]} Nc6 3. Ng5 {[%cal Ya2a4]} Qxg5 *"
    once = annotate(text).stdout
    nodes = list(games_in(once)[0].mainline())
    assert [" ".join(node.comments).count("%eval") for node in nodes] == [1] * 6
    assert (nodes[0].eval().white().score(), nodes[2].clock()) == (18, 60)
    assert re.findall(r"%cal\s(\S+)\]", once) == ["Ya2a4"]
    assert annotate(once).stdout == once
    assert annotate(re.sub(r"eval \S+\](\s+\[%by)", r"eval 7.77]\1", once)).stdout == once


def test_the_page_spells_out_what_would_turn_its_text_round(annotate, folder):
    controls = "\u202e\u2067\u200f\u061c"
    annotate(f'[White "A{controls}B"]\n\n1. e4 {{x{controls}y}} *\n\n' * 2, "-o", "page.html")
    page = (folder / "page.html").read_text(encoding="utf-8")
    assert set(controls).isdisjoint(page)
    assert "A\\u202e" in page


@pytest.fixture
def interrupt_at(monkeypatch):
    """Presses Ctrl-C once so many games are done."""

    def arrange(count):
        notes_on, calls = annotating.notes_on, iter(range(count))

        def interrupted(*arguments):
            if next(calls, None) is None:
                raise KeyboardInterrupt
            return notes_on(*arguments)

        monkeypatch.setattr(annotating, "notes_on", interrupted)

    return arrange


def test_ctrl_c_leaves_whole_pgn_and_json(annotate, interrupt_at, folder):
    whole = annotate(SCHOLAR + HUNG_KNIGHT).stdout
    interrupt_at(2)
    result = annotate((SCHOLAR + HUNG_KNIGHT) * 3, "-o", "out.pgn", "--json", status=1)
    assert (folder / "out.pgn").read_text() == whole
    report = json.loads(result.stdout)
    assert ([game["game"] for game in report["games"]], report["unfinished"]) == ([1, 2], 4)
    assert "Stopped after 2 of 6 games." in result.stderr


def test_ctrl_c_leaves_a_whole_page_with_its_card(annotate, interrupt_at, folder):
    annotate(HUNG_KNIGHT * 4, "-o", "whole.html", "--player", "Pupil")
    interrupt_at(4)
    annotate(HUNG_KNIGHT * 9, "-o", "cut.html", "--player", "Pupil", status=1)
    assert (folder / "cut.html").read_bytes() == (folder / "whole.html").read_bytes()
    assert b'class="habit"' in (folder / "cut.html").read_bytes()


@pytest.mark.parametrize("name", ["old.pgn", "old.html"])
def test_ctrl_c_before_the_first_game_leaves_the_old_file(annotate, interrupt_at, folder, name):
    (folder / name).write_text("old")
    interrupt_at(0)
    annotate(SCHOLAR, "-o", name, status=1)
    assert (folder / name).read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGHUP"])
def test_games_are_printed_as_they_are_done_and_a_signal_cuts_none(folder, ending):
    (folder / "games.pgn").write_text(SCHOLAR * 2000)
    command = [sys.executable, "-m", "marla", "annotate", "games.pgn", "--nodes", "2000"]
    # A job in the background is started with these ignored.
    old = signal.signal(getattr(signal, ending), signal.default_int_handler)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    signal.signal(getattr(signal, ending), old)
    with process:
        text = process.stdout.readline()
        process.send_signal(getattr(signal, ending))
        text += process.stdout.read()
    games = games_in(text)
    assert process.returncode != 0
    assert 0 < len(games) < 2000
    assert all(game.end().board().is_checkmate() for game in games)


def test_a_closed_pipe_costs_the_file_nothing(folder):
    (folder / "games.pgn").write_text(SCHOLAR * 3)
    command = [sys.executable, "-m", "marla", "annotate", "games.pgn", "--nodes", "100", "-o", "out.pgn", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (process.returncode, len(games_in((folder / "out.pgn").read_text()))) == (0, 3)


def test_neither_finished_games_nor_the_advice_behind_their_notes_are_kept(annotate, monkeypatch):
    as_json, alive = AnnotatedGame.as_json, []

    def counting(game):
        gc.collect()
        alive.append(sum(type(thing) in (AdvisedPosition, AnnotatedGame) for thing in gc.get_objects()))
        return as_json(game)

    monkeypatch.setattr(AnnotatedGame, "as_json", counting)
    annotate(HUNG_KNIGHT * 3, "--json")
    assert len(alive) == 3
    assert max(alive) == alive[0]


def test_a_long_game_is_searched_with_a_short_history(annotate, monkeypatch):
    think, lengths = analysis.Judge.think, []

    def measuring(judge, board, limits):
        lengths.append(len(board.move_stack))
        return think(judge, board, limits)

    monkeypatch.setattr(analysis.Judge, "think", measuring)
    monkeypatch.setattr(analysis, "HISTORY", 16)
    monkeypatch.setattr("marla.coach.review.HISTORY", 16)
    (game,) = games_in(annotate("Nf3 Nf6 Ng1 Ng8 " * 25 + "*", "--nodes", 20).stdout)
    assert game.end().ply() == 100
    assert max(lengths) < 16 + 2 * analysis.STRETCH + analysis.OVERLAP
