"""Which of the search's margins want to change? Measures many at once, from the same games.

In each pair of games every margin is high for one side and low for the other, by the toss of a coin. The other
margins then average out, so N games measure each one as well as a match of N games would measure it alone.

    python benchmarks/margins.py futility_margin=60:120 reduction_base=50:110 --games 2000 --nodes 8000
"""

import argparse
import math
import random
import threading

import chess

from marla.match.contestant import MarlaContestant
from marla.match.game import play_game
from marla.match.openings import read_openings
from marla.match.statistics import Z_95, elo_of
from marla.player.limits import Limits
from marla.player.player import Player
from marla.rulebook.book import Rulebook

Ranges = dict[str, tuple[int, int]]


def play_pair(book: Rulebook, ranges: Ranges, highs: dict[str, bool], opening: chess.Board, options) -> float:
    """The score of the side that has the high value where `highs` says so."""
    first, second = (
        MarlaContestant(
            Player(
                book,
                hash_megabytes=2,
                advice=not options.no_advice,
                margins={name: ranges[name][high == is_first] for name, high in highs.items()},
            )
        )
        for is_first in (True, False)
    )
    limits = Limits(seconds=options.time, cpu_time=True) if options.time else Limits(nodes=options.nodes)
    games = {
        color: play_game({color: first, not color: second}, opening, limits, True, threading.Event())
        for color in chess.COLORS
    }
    return sum(game.points(color) for color, game in games.items()) / 2


def report(ranges: Ranges, results: list[tuple[dict[str, bool], float]]) -> None:
    spread = math.sqrt(sum((score - 0.5) ** 2 for _, score in results)) / len(results)
    print(f"\nElo of the high value over the low, +/-{elo_of(0.5 + Z_95 * spread):.0f}, in {2 * len(results)} games")
    for name, (low, high) in ranges.items():
        mean = sum(score if highs[name] else 1 - score for highs, score in results) / len(results)
        print(f"{name:28}{low:7}{high:7}{elo_of(mean):+7.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ranges", nargs="+", metavar="NAME=LOW:HIGH")
    parser.add_argument("--rulebook", default="standard")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=8000)
    parser.add_argument("--time", type=float, help="CPU seconds a move, in place of --nodes")
    parser.add_argument("--no-advice", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    named = (text.replace(":", "=").split("=") for text in options.ranges)
    ranges = {name: (int(low), int(high)) for name, low, high in named}
    book, chance, results = Rulebook.load(options.rulebook), random.Random(options.seed), []
    for opening in read_openings(None, options.games // 2, chance, print):
        highs = {name: chance.random() < 0.5 for name in ranges}
        results.append((highs, play_pair(book, ranges, highs, opening, options)))
        if len(results) % 100 == 0:
            report(ranges, results)
    if len(results) % 100:
        report(ranges, results)


if __name__ == "__main__":
    main()
