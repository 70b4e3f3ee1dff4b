"""The real program, through a pseudo-terminal and through pipes."""

import os
import re
import subprocess
import sys

import chess
import pexpect
import pytest

import marla
from marla.player.player import Player

MARLA = [sys.executable, "-m", "marla"]
PROMPT = "Your move>"


@pytest.fixture
def terminal(folder):
    children = []

    def spawn(*arguments, **variables):
        environment = os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8", "LC_ALL": "", "NO_COLOR": ""}
        child = pexpect.spawn(
            MARLA[0], [*MARLA[1:], *arguments], env=environment | variables, encoding="utf-8", dimensions=(40, 60)
        )
        child.timeout, child.delaybeforesend = 60, None
        children.append(child)
        return child

    yield spawn
    for child in children:
        child.close(force=True)


def finish(child):
    child.expect(pexpect.EOF)
    child.close()
    assert "Traceback" not in child.before
    assert child.exitstatus == 0
    return child.before


def saved_game(folder):
    (path,) = (folder / "data" / "marla" / "games").glob("*.pgn")
    (game,) = marla.read_games(path)
    return game


def reply_to(child, line):
    child.sendline(line)
    child.expect(r"MARLA plays \d+\.+ ?(\S+)\r")
    reply = child.match[1]
    child.expect(PROMPT)
    return reply


@pytest.mark.parametrize("color", ["white", "black"])
def test_a_whole_game(terminal, folder, primer, color):
    child = terminal("play", "--level", "1", "--color", color, "--fen", "r3k3/ppp5/8/8/8/8/5PPP/2RQK2R w K - 0 1")
    board, player = chess.Board("r3k3/ppp5/8/8/8/8/5PPP/2RQK2R w K - 0 1"), Player(primer)
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        if chess.COLOR_NAMES[board.turn] == color:
            child.expect(PROMPT)
            child.sendline(board.san_and_push(player.choose(board, depth=5).move))
        else:
            child.expect(r"MARLA plays \d+\.+ ?(\S+)\r")
            board.push_san(child.match[1])
    assert board.result(claim_draw=True) in finish(child)
    assert saved_game(folder).moves == board.move_stack


def test_a_lesson_with_completion_in_the_middle_of_a_game(terminal):
    child = terminal("play", "--level", "2")
    child.expect(PROMPT)
    assert re.search(r"\x1b\[[\d;]+m.*♞", child.before)
    reply_to(child, "Nf3")
    child.send("tea\t")
    child.expect("ch")
    child.sendline(" Odd: Always move a pwan to h3")
    child.expect("did you mean")
    child.expect(PROMPT)
    child.sendline("teach Odd: Always move a pawn to h3")
    child.expect('Learned the maxim "Odd"')
    child.expect(PROMPT)
    assert reply_to(child, "a3") == "h6"
    child.send("resi\t")
    child.expect("gn")
    child.sendline()
    assert "Black wins by resignation" in finish(child)


@pytest.mark.parametrize("key", ["c", "d"])
def test_leaving_at_the_prompt_saves_the_game(terminal, run, key):
    child = terminal("play", "--level", "1")
    child.expect(PROMPT)
    reply = reply_to(child, "e4")
    child.sendcontrol(key)
    assert "marla play --resume" in finish(child)
    assert f"1. e4 {reply}" in run("play", "--resume", typed="").prose


def test_ctrl_c_while_marla_thinks_makes_it_move(terminal, folder):
    child = terminal("play", "--level", "10", "--time", "1000", "--color", "black")
    child.expect("thinking")
    child.sendintr()
    child.expect("MARLA plays")
    child.expect(PROMPT)
    child.close(force=True)
    assert len(saved_game(folder).moves) == 1


@pytest.mark.parametrize("variables", [{"LANG": "C"}, {"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_a_plain_terminal_gets_a_plain_board(terminal, variables):
    child = terminal("play", **variables)
    child.expect(PROMPT)
    assert "1  R  N  B  Q  K  B  N  R" in child.before
    assert child.before.isascii()
    child.sendline("quit")
    finish(child)


@pytest.mark.parametrize("arguments", [["list"], ["why", "--all"], ["play", "--level", "1", "--fen", "1. e4"]])
def test_a_closed_pipe_makes_no_noise(folder, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*MARLA, *arguments], input=b"e5\n", stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
    if "play" in arguments:
        assert saved_game(folder).moves[0].uci() == "e2e4"


def test_pipes_in_an_ascii_locale(folder):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    typed = b"\xff\xfe caf\xe9\n" + "♘f3\r\n".encode()
    done = subprocess.run(
        [*MARLA, "play", "--level", "1"], input=typed, capture_output=True, env=environment, check=True
    )
    assert b"\x1b" not in done.stdout + done.stderr
    assert saved_game(folder).moves[0].uci() == "g1f3"
