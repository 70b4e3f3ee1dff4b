"""Kills `teach` and `train` at random moments, and runs eight `teach` at once. Fails if anything is lost.

python benchmarks/kills.py [KILLS]
"""

import os
import random
import signal
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

from marla import Rulebook
from marla.cli.main import marla
from marla.rulebook.illustration import master_games

RULEBOOK, WEIGHTS = Path("mine.maxims"), Path("mine.weights")
TEXT = "# Months of work\nRecapture.\nCapture at a profit.\nMove a piece at a loss.\n"
COMMANDS = {
    "teach": ["teach", "--json", "-r", str(RULEBOOK), "Castle."],
    "train": ["train", "--json", "-r", str(RULEBOOK), "--jobs", "1", "games.pgn"],
}


def start(arguments: list[str], seconds: float = 0) -> int:
    """A fork, so that the time goes on the work and not on starting. The timer's signal ends it with no cleaning up."""
    if child := os.fork():
        return child
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        marla(arguments, standalone_mode=False)
        os._exit(0)
    finally:
        os._exit(1)


def reset() -> tuple[str, str]:
    RULEBOOK.write_text(TEXT)
    WEIGHTS.write_text('# MARLA weights, format 1\n"Recapture." advice 1 = 0.1\nend\n')
    return files()


def files() -> tuple[str, str]:
    return RULEBOOK.read_text(), WEIGHTS.read_text()


def kill_often(name: str, kills: int, chance: random.Random) -> Counter[str]:
    old = reset()
    marla(COMMANDS[name], standalone_mode=False)
    states = {old: "old files", files(): "new files"}
    assert len(states) == 2
    reset()
    usage = os.wait4(start(COMMANDS[name]), 0)[2]
    outcomes: Counter[str] = Counter()
    while outcomes.total() < kills:
        reset()
        _, status = os.waitpid(start(COMMANDS[name], chance.uniform(0.3, 1) * (usage.ru_utime + usage.ru_stime)), 0)
        if os.WIFSIGNALED(status):
            outcomes[states.get(files(), "damaged")] += 1
        elif status:
            sys.exit(f"{name} failed after a kill")
    return outcomes


def main(kills: int) -> None:
    report, chance = os.fdopen(os.dup(1), "w", buffering=1), random.Random(0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    Path("games.pgn").write_text("\n\n".join(game.text for game in islice(master_games(), 30)))
    damaged = 0
    for name in COMMANDS:
        outcomes = kill_often(name, kills // 2, chance)
        damaged += outcomes["damaged"]
        print(f"{name}: {dict(outcomes)}", file=report)
    reset()
    for child in [start([*COMMANDS["teach"][:-1], f"{file}: Advance the {file}-pawn."]) for file in "abcdefgh"]:
        os.waitpid(child, 0)
    kept = sum(maxim.name is not None for maxim in Rulebook.load(RULEBOOK).maxims)
    print(f"eight at once: {kept} sentences kept", file=report)
    sys.exit(damaged > 0 or kept != 8)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = folder
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
