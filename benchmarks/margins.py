"""Measures which of the search's margins should change, with the tuner of `marla.match.tuning`.

python benchmarks/margins.py futility_margin=60:120 reduction_base=50:110 --games 2000 --nodes 8000
"""

import argparse
import random

from marla.match.openings import read_openings
from marla.match.tuning import Tuner
from marla.player.limits import Limits
from marla.rulebook.book import Rulebook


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
    limits = Limits(seconds=options.time, cpu_time=True) if options.time else Limits(nodes=options.nodes)
    tuner = Tuner(Rulebook.load(options.rulebook), ranges, limits, advice=not options.no_advice)
    rng = random.Random(options.seed)
    openings = read_openings(None, options.games // 2, rng, print)
    for pairs, opening in enumerate(openings, 1):
        tuner.play_pair(opening, rng)
        if pairs % 100 == 0 or pairs == len(openings):
            print(f"\nElo of the high value over the low, +/-{tuner.elo_error():.0f}, in {2 * pairs} games")
            for name, (low, high) in ranges.items():
                print(f"{name:28}{low:7}{high:7}{tuner.elo(name):+7.0f}", flush=True)


if __name__ == "__main__":
    main()
