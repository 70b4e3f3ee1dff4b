import math
import random
import threading

import chess
import pytest

from marla import Player
from marla.match.contestant import Forfeit, MarlaContestant, Reply
from marla.match.game import play_game
from marla.match.statistics import Tally, elo_of, expected_score
from marla.player.limits import Clock, Limits
from marla.rulebook.book import Rulebook


class RandomMover:
    def __init__(self, seed=0, seconds=0.0, centipawns=None):
        self.chance, self.seconds, self.centipawns = random.Random(seed), seconds, centipawns

    def new_game(self):
        pass

    def play(self, board, limits, their_clock):
        return Reply(self.chance.choice(list(board.legal_moves)), self.centipawns, self.seconds)


class Crasher(RandomMover):
    def play(self, board, limits, their_clock):
        raise Forfeit("it died")


def game(white, black, limits, fen=chess.STARTING_FEN, adjudicate=False):
    return play_game({chess.WHITE: white, chess.BLACK: black}, chess.Board(fen), limits, adjudicate, threading.Event())


def test_random_moves_are_mated():
    marla = MarlaContestant(Player(Rulebook.standard(), hash_megabytes=1))
    for seed in range(10):
        games = game(marla, RandomMover(seed), Limits(nodes=1000)), game(RandomMover(seed), marla, Limits(nodes=1000))
        assert [(played.result, played.reason) for played in games] == [("1-0", "checkmate"), ("0-1", "checkmate")]


def test_a_flag_falls_when_the_increment_is_not_enough():
    played = game(RandomMover(seconds=0.4), RandomMover(), Limits(clock=Clock(1, 0.15)))
    assert (played.result, played.reason, len(played.replies)) == ("0-1", "time forfeit", 6)


def test_a_bare_king_cannot_win_on_time():
    played = game(RandomMover(seconds=2), RandomMover(), Limits(clock=Clock(1)), "k7/8/8/8/8/8/8/KQ6 w - - 0 1")
    assert played.result == "1/2-1/2"


def test_a_crash_loses_the_game():
    assert game(RandomMover(), Crasher(), Limits(depth=1)).result == "1-0"


@pytest.mark.parametrize(("white", "black", "result"), [(900, -900, "1-0"), (-900, 900, "0-1"), (900, 0, None)])
def test_adjudication_needs_both_sides(white, black, result):
    played = game(RandomMover(centipawns=white), RandomMover(centipawns=black), Limits(depth=1), adjudicate=True)
    assert (played.result if played.reason == "adjudication" else None) == result


def test_elo():
    assert [round(elo_of(score)) for score in (0.25, 0.5, 0.64)] == [-191, 0, 100]
    assert elo_of(1) == math.inf


def random_pair(elo, chance):
    return [float(chance.random() < expected_score(elo)) for _ in range(2)]


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    chance, held = random.Random(1), 0
    for _ in range(400):
        tally = Tally()
        for _ in range(100):
            tally.add_pair(random_pair(60, chance))
        low, high = tally.elo_interval()
        held += low < 60 < high
    assert 368 <= held <= 392


@pytest.mark.parametrize(("elo", "truth"), [(0, "H0"), (100, "H1")])
def test_the_sequential_test_is_seldom_wrong(elo, truth):
    chance, right = random.Random(2), 0
    for _ in range(100):
        tally = Tally()
        while not tally.verdict(0, 100):
            tally.add_pair(random_pair(elo, chance))
        right += tally.verdict(0, 100) == truth
    assert right >= 90
