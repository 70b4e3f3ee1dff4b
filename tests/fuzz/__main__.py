"""Fuzzes each target in turn. The case that is running is named in a file, which outlives a crash or a hang."""

import argparse
import faulthandler
import itertools
import os
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

from marla.kernel import record
from tests.fuzz.targets import TARGETS, run_case

HANG_SECONDS = 120
LAST_CASE = Path("build/fuzz-last-case.txt")


def fuzz(name, seeds, seconds, folder):
    """Returns how many different failures there were."""
    failures, cases, slowest = set(), 0, (0.0, 0)
    deadline = time.monotonic() + seconds
    for seed in itertools.takewhile(lambda _: time.monotonic() < deadline, seeds):
        again = f"python -m tests.fuzz {name} --seed {seed} --cases 1"
        LAST_CASE.write_text(again + "\n")
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        started = time.process_time()
        try:
            run_case(name, seed, folder)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (place.filename, place.lineno) not in failures:
                failures.add((place.filename, place.lineno))
                print(again, "".join(traceback.format_exception(error))[-3000:], sep="\n", flush=True)
        cases += 1
        slowest = max(slowest, (time.process_time() - started, seed))
    faulthandler.cancel_dump_traceback_later()
    print(
        f"{name}: {cases:,} cases, {len(failures)} failures; slowest {slowest[0]:.2f} s (seed {slowest[1]})", flush=True
    )
    return len(failures)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=f"any of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=float, default=1800, help="for all the targets together")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="of the first case")
    parser.add_argument("--cases", type=int, default=10**9, help="the most for each target")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    LAST_CASE.parent.mkdir(exist_ok=True)
    print(f"Fuzzing {Path(record.__file__).parent} from seed {arguments.seed}. After a crash, see {LAST_CASE}.")
    seeds = range(arguments.seed, arguments.seed + arguments.cases)
    seconds = arguments.seconds / len(arguments.targets)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=f"{folder}/data", XDG_CACHE_HOME=f"{folder}/cache")
        sys.exit(sum(fuzz(name, seeds, seconds, Path(folder)) for name in arguments.targets) > 0)


main()
