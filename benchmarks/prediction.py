"""Fits the mix of `Player.predict` to masters' moves, or measures it beside the search alone and the advice alone.

python benchmarks/prediction.py fit MASTERS.pgn --positions 4000
python benchmarks/prediction.py measure VALIDATION.pgn --positions 10000 [--alone 5000]
"""

import argparse
import itertools
import math
import random
import time
from collections.abc import Iterator

import chess
import numpy as np
from scipy.optimize import minimize

from marla import Player, Rulebook, read_games
from marla.match.statistics import Z_95
from marla.player.prediction import MIX, USUAL_NODES, Evidence

FIRST_PLY = 10


def sample(path: str, count: int, seed: int) -> Iterator[tuple[chess.Board, chess.Move]]:
    """Positions from ply 11 on that have more than one legal move, each as likely as any other."""
    games = list(itertools.islice(read_games(path, on_skip=print), 25_000))
    places = [(game, ply) for game in games for ply in range(FIRST_PLY, len(game.packed_moves))]
    random.Random(seed).shuffle(places)
    for game, ply in places:
        board = game.start.copy()
        for move in game.moves[:ply]:
            board.push(move)
        if board.legal_moves.count() > 1:
            yield board, game.moves[ply]
            count -= 1
        if not count:
            return


def fit(player: Player, positions: Iterator[tuple[chess.Board, chess.Move]], _: argparse.Namespace) -> None:
    rows, starts, played = [], [], []
    for board, move in positions:
        predictions = player.predict(board)
        starts.append(len(rows))
        played.append(len(rows) + [prediction.move for prediction in predictions].index(move))
        rows += [prediction.evidence for prediction in predictions]
    evidence, sizes = np.array(rows, float), np.diff([*starts, len(rows)])

    def loss(mix: np.ndarray) -> tuple[float, np.ndarray]:
        weights = evidence @ mix
        totals = np.logaddexp.reduceat(weights, starts)
        errors = np.exp(weights - np.repeat(totals, sizes))
        errors[played] -= 1
        return np.mean(totals - weights[played]), errors @ evidence / len(starts)

    result = minimize(loss, np.array(MIX), jac=True)
    weights = evidence @ result.x
    first = np.mean(np.maximum.reduceat(weights, starts) == weights[played])
    print(f"MIX = {Evidence(*result.x.round(2).tolist())}  # loss {result.fun:.3f}, first in {first:.1%}")


def measure(player: Player, positions: Iterator[tuple[chess.Board, chess.Move]], options: argparse.Namespace) -> None:
    hits: dict[str, list[bool]] = {"mix": [], "advice alone": []} | ({"search alone": []} if options.alone else {})
    seconds = 0.0
    for board, move in positions:
        started = time.process_time()
        predictions = player.predict(board)
        seconds += time.process_time() - started
        hits["mix"].append(predictions[0].move == move)
        by_name = sorted(predictions, key=lambda prediction: prediction.move.uci())  # the search breaks no tie
        hits["advice alone"].append(max(by_name, key=lambda prediction: prediction.evidence.advice).move == move)
        if len(hits["mix"]) <= options.alone:
            hits["search alone"].append(player.choose(board, nodes=USUAL_NODES).move == move)
    count = len(hits["mix"])
    print(f"{count} positions, {seconds / count:.3f} s each")
    for name, found in hits.items():
        lead = np.subtract(hits["mix"][: len(found)], found, dtype=float)
        error, lead_error = (Z_95 * np.std(values) / math.sqrt(len(found)) for values in (found, lead))
        print(f"{name}: {np.mean(found):.1%} +/-{error:.1%}; the mix leads by {lead.mean():.1%} +/-{lead_error:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["fit", "measure"])
    parser.add_argument("games")
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--alone", type=int, default=0, help="run a plain search too, on so many of the positions")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    player = Player(Rulebook.standard(), hash_megabytes=2)
    action = fit if options.action == "fit" else measure
    action(player, sample(options.games, options.positions, options.seed), options)


if __name__ == "__main__":
    main()
