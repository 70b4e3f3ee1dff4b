"""How long `marla teach` and `marla why` take on rulebooks of 700 and 7,000 sentences, start-up included.

python benchmarks/rulebooks.py [SENTENCES ...]
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

MEN = ["pawn", "knight", "bishop", "rook", "queen", "minor piece", "major piece", "piece"]
SQUARES = [file + rank for file in "abcdefgh" for rank in "234567"]
POSITION = "1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. e3 O-O 5. Bd3 d5 6. Nf3 c5 7. O-O Nc6"
RUNS = 5


def sentence(number: int, chance: random.Random) -> str:
    """Of every ten, two define a term, one is a valuation and seven are maxims."""
    man, other, square = chance.choice(MEN), chance.choice(MEN), chance.choice(SQUARES)
    term = "".join("bdfgklmnpr"[int(digit)] + "o" for digit in f"{number // 10:03}")
    quality = chance.choice(["that is attacked", "that is not defended", f"that attacks an enemy {other}"])
    match number % 10:
        case 0:
            return f"A {term} man is a man {quality} and that is within 3 squares of {square}."
        case 1:
            return f"A {term} post is a square that is next to {square} and that is defended by a friendly {man}."
        case 2:
            return f"A {term} {man} is an asset, depending on its rank."
    condition = chance.choice(
        [f"your opponent has a {term} {man}", f"you have a {term} {man}", f"there is a {man} on a {term} post"]
    )
    advice = chance.choice(
        [
            f"move a {other} toward it safely",
            f"try not to move a {other} to {square}",
            f"attack {square} with a {other}",
        ]
    )
    return f"Maxim {number}: If {condition}, {advice}."


def measure(folder: str, *arguments: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "marla", *arguments, "-r", f"{folder}/big.maxims"]
    environment = os.environ | {"XDG_CACHE_HOME": folder}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report(size: int) -> None:
    chance = random.Random(size)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "big.maxims").write_text("\n".join(sentence(number, chance) for number in range(size)))
        runs = {"first reading": [measure(folder, "why", POSITION)], "teach": [], "why after teach": [], "why": []}
        for run in range(RUNS):
            runs["teach"].append(measure(folder, "teach", sentence(10 * run + 3, chance).replace("Maxim", "New")))
            runs["why after teach"].append(measure(folder, "why", POSITION))
            runs["why"].append(measure(folder, "why", POSITION))
    for name, figures in runs.items():
        seconds, megabytes = map(statistics.median, zip(*figures, strict=True))
        print(f"{size:>6,} sentences, {name + ':':<17}{seconds:6.2f} s {megabytes:5.0f} MB", flush=True)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (700, 7000)):
        report(size)
