"""How long the coach takes to answer, in CPU time with start-up: `why`, and `annotate` on a game of 40 moves.

python benchmarks/coach.py
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from itertools import islice

import marla
from marla.rulebook.illustration import master_games


def cpu_seconds(*arguments: str, typed: str = "") -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "marla", *arguments], input=typed.encode(), capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    print(marla.Rulebook.standard())
    games = list(islice((game for game in master_games() if len(game.moves) >= 80), 5))
    questions = [(game.start.variation_san(game.moves[:30]), game.moves[30].uci()) for game in games]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CACHE_HOME=home, MARLA_RULEBOOK="")
        times = {
            "why": [cpu_seconds("why", moves) for moves, _ in questions],
            "why --move": [cpu_seconds("why", moves, "--move", move) for moves, move in questions],
        }
        cpu_seconds("teach", "Put a knight on a square that is defended by a rook.")
        times["why, first after teach"] = [cpu_seconds("why", questions[0][0])]
        times["annotate, 40 moves"] = [
            cpu_seconds("annotate", "-", typed=games[0].start.variation_san(games[0].moves[:80]))
        ]
    for name, seconds in times.items():
        print(f"{name}: median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
