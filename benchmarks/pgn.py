"""Reading and replaying PGN against `pgn-extract -s -r`, and memory at one and ten times the games.

python benchmarks/pgn.py GAMES.pgn
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

READ = "import sys, marla; sum(1 for _ in marla.read_games(sys.argv[1]))"
RUNS = 3


def measure(command: list[str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes, start-up included."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(games: str) -> None:
    peer = shutil.which("pgn-extract") or "/usr/games/pgn-extract"
    # By turns, so that a busy spell on the machine slows both.
    runs = [(measure([peer, "-s", "-r", games]), measure([sys.executable, "-c", READ, games])) for _ in range(RUNS)]
    (theirs, _), (ours, memory) = map(min, zip(*runs, strict=True))
    print(f"pgn-extract {theirs:.2f} s, MARLA {ours:.2f} s: {theirs / ours:.2f} times as fast")
    with tempfile.TemporaryDirectory() as folder:
        tenfold = Path(folder, "tenfold.pgn")
        with tenfold.open("wb") as output:
            for _ in range(10):
                with open(games, "rb") as source:
                    shutil.copyfileobj(source, output)
        _, tenfold_memory = measure([sys.executable, "-c", READ, str(tenfold)])
    print(f"peak memory {memory:.0f} MB, and {tenfold_memory:.0f} MB on ten times the games")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
