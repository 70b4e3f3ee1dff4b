"""Fuzzes the targets by turns. The case that is running is named in a file, which outlives a crash or a hang."""

import argparse
import faulthandler
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path

from marla.kernel import record
from tests.fuzz.targets import TARGETS, run_case

# A busy machine stretches the wait but not the work, so only a deadlock is judged by the clock on the wall.
HANG_CPU_SECONDS = 120
DEADLOCK_SECONDS = 900
LAST_CASE = Path("build/fuzz-last-case.txt")


@dataclass
class Tally:
    name: str
    cases: int = 0
    cpu_seconds: float = 0
    slowest: tuple = (0, 0)
    failures: set = field(default_factory=set)

    def run(self, seed, folder, progress):
        again = f'make fuzz FUZZ="{self.name} --seed {seed} --cases 1"'
        LAST_CASE.write_text(f"{again}\n{progress}\n")
        signal.setitimer(signal.ITIMER_PROF, HANG_CPU_SECONDS)
        faulthandler.dump_traceback_later(DEADLOCK_SECONDS, exit=True)
        started = time.process_time()
        try:
            run_case(self.name, seed, folder)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (place.filename, place.lineno) not in self.failures:
                self.failures.add((place.filename, place.lineno))
                print(again, "".join(traceback.format_exception(error))[-3000:], sep="\n", flush=True)
        taken = time.process_time() - started
        self.cases, self.cpu_seconds = self.cases + 1, self.cpu_seconds + taken
        self.slowest = max(self.slowest, (taken, seed))

    def __str__(self):
        return (
            f"{self.name}: {self.cases:,} cases in {self.cpu_seconds:.0f} s of CPU, {len(self.failures)} failures; "
            f"slowest {self.slowest[0]:.2f} s (seed {self.slowest[1]})"
        )


def summary(tallies):
    return "\n".join([*map(str, tallies), f"{sum(tally.cases for tally in tallies):,} cases in all."])


def fuzz(tallies, arguments, folder):
    """The target that has had the least time goes next."""
    deadline = time.monotonic() + arguments.seconds
    while time.monotonic() < deadline and (waiting := [each for each in tallies if each.cases < arguments.cases]):
        tally = min(waiting, key=lambda each: each.cpu_seconds)
        tally.run(arguments.seed + tally.cases, folder, summary(tallies))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=f"any of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=float, default=1800, help="for all the targets together")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="of each target's first case")
    parser.add_argument("--cases", type=int, default=10**9, help="the most for each target")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    LAST_CASE.parent.mkdir(exist_ok=True)
    faulthandler.register(signal.SIGPROF, chain=True)
    kernel = Path(record.__file__).parent
    print(f"Fuzzing {kernel} from seed {arguments.seed}. After a crash, see {LAST_CASE}.", flush=True)
    tallies = list(map(Tally, arguments.targets))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=f"{folder}/data", XDG_CACHE_HOME=f"{folder}/cache")
        try:
            fuzz(tallies, arguments, Path(folder))
        finally:
            print(summary(tallies))
    sys.exit(any(tally.failures for tally in tallies))


main()
