"""Fits the coefficients by which `Player.predict` mixes the advice with a short search."""

import itertools
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from marla.files import write_text
from marla.games.pgn import Game
from marla.games.words import after
from marla.player.player import Player
from marla.player.prediction import COEFFICIENTS_FILE, Evidence, coefficients
from marla.rulebook.book import Rulebook

FIRST_PLY = 10
MOST_GAMES = 25_000
POSITIONS = 1_600

Example = tuple[chess.Board, chess.Move]


def sample(games: Iterable[Game], count: int, seed: int = 0) -> Iterator[Example]:
    """Positions from ply 11 on that have more than one legal move, each as likely as any other."""
    games = itertools.islice(games, MOST_GAMES)
    places = [(game, ply) for game in games for ply in range(FIRST_PLY, len(game.packed_moves))]
    random.Random(seed).shuffle(places)
    examples = ((after(game.start, game.moves[:ply]), game.moves[ply]) for game, ply in places)
    return itertools.islice((example for example in examples if example[0].legal_moves.count() > 1), count)


def fit(player: Player, examples: Iterable[Example], nodes: int | None = None) -> Evidence:
    """The coefficients under which the moves that were played are likeliest."""
    rows: list[Evidence] = []
    starts, played = [], []
    for board, move in examples:
        predictions = player.predict(board, nodes=nodes)
        starts.append(len(rows))
        played.append(len(rows) + [prediction.move for prediction in predictions].index(move))
        rows += [prediction.evidence for prediction in predictions]
    evidence, sizes = np.array(rows, float), np.diff([*starts, len(rows)])

    def loss_and_gradient(trial: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = evidence @ trial
        totals = np.logaddexp.reduceat(weights, starts)
        errors = np.exp(weights - np.repeat(totals, sizes))
        errors[played] -= 1
        return np.mean(totals - weights[played]), errors @ evidence / len(starts)

    return Evidence(*minimize(loss_and_gradient, np.array(coefficients()), jac=True).x.round(2).tolist())


def write_coefficients(fitted: Evidence, path: Path = COEFFICIENTS_FILE) -> None:
    write_text(path, json.dumps(fitted._asdict(), indent=2) + "\n")


def build_prediction(games: Iterable[Game]) -> None:
    """The recipe's step. It follows the others, since it searches with the standard rulebook's weights."""
    write_coefficients(fit(Player(Rulebook.standard(), hash_megabytes=2), sample(games, POSITIONS)))
