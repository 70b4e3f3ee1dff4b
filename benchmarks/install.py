"""How long does a clean `pip install .` take? Times an earlier revision and then this one, in one run.

Each is installed from a fresh copy of what is committed, into a fresh environment, with no compiler cache.

    python benchmarks/install.py 7cc8c86
"""

import argparse
import os
import subprocess
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def time_install(revision: str) -> tuple[float, float]:
    """Returns the seconds of CPU time and of wall time."""
    with tempfile.TemporaryDirectory() as folder:
        source, environment = Path(folder, "source"), Path(folder, "venv")
        source.mkdir()
        archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
        venv.create(environment, with_pip=True)
        command = [environment / "bin" / "pip", "install", "--quiet", "--disable-pip-version-check", "."]
        cpu, wall = cpu_seconds(), time.monotonic()
        subprocess.run(command, cwd=source, env=os.environ | {"CCACHE_DISABLE": "1"}, check=True)
        cpu, wall = cpu_seconds() - cpu, time.monotonic() - wall
        # An install that skipped work would look quick.
        if not any(environment.glob("lib/*/site-packages/marla/maxims/prebuilt/*")):
            raise SystemExit(f"{revision} was installed without its compiled rulebooks")
        subprocess.run([environment / "bin" / "marla", "perft", "3"], cwd=folder, capture_output=True, check=True)
    print(f"{revision}: {cpu:.0f} s of CPU time, {wall:.0f} s of wall time", flush=True)
    return cpu, wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("earlier", help="the git revision to compare with")
    (cpu_before, wall_before), (cpu, wall) = map(time_install, (parser.parse_args().earlier, "HEAD"))
    print(f"HEAD takes {cpu / cpu_before:.0%} of the CPU time and {wall / wall_before:.0%} of the wall time")


if __name__ == "__main__":
    main()
