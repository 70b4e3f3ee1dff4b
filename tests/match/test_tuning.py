import random

import chess

from marla.match import tuning
from marla.match.game import PlayedGame
from marla.player.limits import Limits
from tests.player.rulebooks import ADVISED, rulebook


def test_the_tuner_credits_only_the_margin_that_decides_the_games(monkeypatch):
    rng = random.Random(0)

    def play_game(sides, opening, *_):
        stronger = max(sides, key=lambda color: sides[color]["futility_margin"])
        return PlayedGame(opening, winner=stronger if rng.random() < 0.76 else not stronger)

    monkeypatch.setattr(tuning, "play_game", play_game)
    monkeypatch.setattr(tuning, "Player", lambda book, margins, **_: margins)
    monkeypatch.setattr(tuning, "MarlaContestant", dict)
    tuner = tuning.Tuner(rulebook(ADVISED), {"futility_margin": (60, 120), "idle": (0, 1)}, Limits(depth=1))
    for _ in range(1000):
        tuner.play_pair(chess.Board(), rng)
    assert 10 < tuner.elo_error() < 25
    assert abs(tuner.elo("futility_margin") - 200) < 2 * tuner.elo_error()
    assert abs(tuner.elo("idle")) < 2 * tuner.elo_error()
