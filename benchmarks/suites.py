"""Test suites, for MARLA and for any UCI engine, at the same time a position.

python benchmarks/suites.py SUITE.epd standard toga2 [--time 1] [--every 1]
"""

import argparse
import contextlib
import math

from marla.games.epd import SuitePosition, read_suite
from marla.match.contestant import Contestant
from marla.match.entrants import Entrant
from marla.match.statistics import Z_95
from marla.player.limits import Limits


def solves(player: Contestant, problem: SuitePosition, limits: Limits) -> bool:
    player.new_game()
    return problem.is_solved_by(player.play(problem.board, limits, None).move)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite")
    parser.add_argument("players", nargs="+", help="as for marla match")
    parser.add_argument("--time", type=float, default=1.0)
    parser.add_argument("--every", type=int, default=1, help="take every Nth position")
    parser.add_argument("--cpu-time", action="store_true", help="time a rulebook by its own CPU use")
    parser.add_argument("--first", type=float, help="try this time first, and the full time only after a miss")
    options = parser.parse_args()
    times = [options.first, options.time] if options.first else [options.time]
    problems = read_suite(options.suite, print)[:: options.every]
    for name in options.players:
        solved = 0
        with contextlib.closing(Entrant(name).enter()) as player:
            for problem in problems:
                solved += any(
                    solves(player, problem, Limits(seconds=time, cpu_time=options.cpu_time)) for time in times
                )
        error = Z_95 * math.sqrt(solved * (1 - solved / len(problems)))
        print(f"{name}: {solved} +/-{error:.0f} of {len(problems)} at {options.time:g} s", flush=True)


if __name__ == "__main__":
    main()
