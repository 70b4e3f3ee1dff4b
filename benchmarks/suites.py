"""Test suites, for MARLA and for any UCI engine, at the same time a position.

python benchmarks/suites.py SUITE.epd standard toga2 [--time 1] [--every 1]
"""

import argparse
import contextlib
import math

from marla.games.epd import read_suite
from marla.player.limits import Limits
from marla.player.match.entrants import Entrant
from marla.player.match.statistics import Z_95


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite")
    parser.add_argument("players", nargs="+", help="as for marla match")
    parser.add_argument("--time", type=float, default=1.0)
    parser.add_argument("--every", type=int, default=1, help="take every Nth position")
    options = parser.parse_args()
    problems = read_suite(options.suite, print)[:: options.every]
    for name in options.players:
        solved = 0
        with contextlib.closing(Entrant(name).enter()) as player:
            for problem in problems:
                player.new_game()
                solved += problem.is_solved_by(player.play(problem.board, Limits(seconds=options.time), None).move)
        error = Z_95 * math.sqrt(solved * (1 - solved / len(problems)))
        print(f"{name}: {solved} +/-{error:.0f} of {len(problems)} at {options.time:g} s", flush=True)


if __name__ == "__main__":
    main()
