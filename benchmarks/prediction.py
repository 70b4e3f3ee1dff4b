"""Measures `Player.predict` beside the search alone and the advice alone.

python -m benchmarks.prediction VALIDATION.pgn --positions 10000 [--alone 5000]
"""

import argparse
import math
import time
from collections.abc import Iterator

import chess
import numpy as np

from marla import Player, Rulebook, read_games
from marla.match.statistics import Z_95
from marla.player.prediction import DEFAULT_NODES
from training.prediction import sample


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
            hits["search alone"].append(player.choose(board, nodes=DEFAULT_NODES).move == move)
    count = len(hits["mix"])
    print(f"{count} positions, {seconds / count:.3f} s each")
    for name, found in hits.items():
        lead = np.subtract(hits["mix"][: len(found)], found, dtype=float)
        error, lead_error = (Z_95 * np.std(values) / math.sqrt(len(found)) for values in (found, lead))
        print(f"{name}: {np.mean(found):.1%} +/-{error:.1%}; the mix leads by {lead.mean():.1%} +/-{lead_error:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games")
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--alone", type=int, default=0, help="run a plain search too, on so many of the positions")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    player = Player(Rulebook.standard(), hash_megabytes=2)
    measure(player, sample(read_games(options.games, on_skip=print), options.positions, options.seed), options)


if __name__ == "__main__":
    main()
