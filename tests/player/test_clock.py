import itertools
import threading

import chess
import pytest

from marla import Player
from marla.player.limits import Clock, Limits
from marla.player.timekeeper import Timekeeper, allowance
from tests.player.rulebooks import ADVISED, MIDDLEGAME, rulebook

EXPENSIVE_SENTENCES = {
    "maxims": "".join(
        f"Dear {file}{rank}: If you have a man, move a man so that your opponent cannot move a man so that "
        f"there are more men that attack that man than men within {rank} squares of {file}{rank}, and keep at it.\n"
        for file in "abcdefgh"
        for rank in range(1, 6)
    ),
    "slow rows": "If there is a square, move so that your opponent cannot move so that "
    "there are more men that can reach that square in 16 moves than men that can be won.",
    "valuations": "".join(
        f"A man that can move so that your opponent cannot move a man so that a man attacks {file}4 is an asset.\n"
        for file in "abcdefgh"
    ),
}


def test_no_move_may_take_more_than_is_on_the_clock():
    for remaining, increment, moves in itertools.product((-1, 0, 0.005, 0.1, 60), (-1, 0, 0.02, 30), (None, 1, 40)):
        allowed = allowance(Limits(clock=Clock(remaining, increment, moves)), 0.01)
        assert 0 <= allowed.optimum <= allowed.maximum <= max(0, remaining - 0.01)


@pytest.mark.parametrize(("increment", "moves"), [(0.02, 1000), (0, 150)])
def test_the_clock_lasts_a_long_game(increment, moves):
    remaining, lag = 2.0, 0.001
    for _ in range(moves):
        allowed = allowance(Limits(clock=Clock(remaining, increment)), 0.01)
        remaining += increment - min(1.5 * allowed.optimum, allowed.maximum) - lag
    assert remaining > (0.1 if increment else 0)


@pytest.mark.parametrize("width", [0, 3])
@pytest.mark.parametrize("sort", EXPENSIVE_SENTENCES)
def test_no_sentence_makes_the_search_miss_its_clock(sort, width):
    board = chess.Board(MIDDLEGAME)
    for san in ("Kh1 Kh8 Kg1 Kg8 " * 50).split():
        board.push_san(san)
    player = Player(rulebook(ADVISED + EXPENSIVE_SENTENCES[sort]), width=width)
    # The thread's own time, which a busy machine does not stretch.
    choice = player.think(board, Limits(seconds=0.05, cpu_time=True))
    assert board.is_legal(choice.move)
    assert choice.seconds < 0.075


def test_a_search_that_is_stopped_before_it_starts_still_answers():
    timekeeper = Timekeeper(Limits(), infinite=True)
    timekeeper.stop()
    assert Player(rulebook(ADVISED)).think(chess.Board(), timekeeper).move in chess.Board().legal_moves


@pytest.mark.parametrize(("cores", "helpers"), [(1, 0), (3, 2)])
def test_helpers_are_no_more_than_the_cores_and_are_done_without_if_refused(monkeypatch, cores, helpers):
    player, asked = Player(rulebook(ADVISED), threads=16), []
    monkeypatch.setattr("marla.player.player.usable_cores", lambda: cores)
    start = threading.Thread.start

    def start_only_one(thread):
        asked.append(thread)
        if len(asked) > 1:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_only_one)
    assert player.choose(chess.Board(MIDDLEGAME), depth=4).depth == 4
    assert len(asked) == helpers


def test_an_only_move_is_played_at_once():
    board = chess.Board("k7/8/8/8/8/8/1q6/K7 w - - 0 1")
    assert Player(rulebook(ADVISED)).choose(board, clock=Clock(600)).depth == 1
