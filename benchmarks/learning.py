"""Figures of training, for docs/figures.md.

python -m benchmarks.learning FOLDER [matching] [speed] [scale] [discovery] [evidence] [styles]

The folder is the recipe's, with `validation.pgn` too.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import marla
from marla.games.pgn import Game
from marla.learning.recipe import STYLES, style_games


class Run(NamedTuple):
    output: bytes
    seconds: float
    cpu_seconds: float
    megabytes: float

    @property
    def report(self) -> Any:
        return json.loads(self.output)

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU-s, {self.megabytes:.0f} MB"


def run(*command: object) -> Run:
    start = time.monotonic()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return Run(output, time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_marla(*arguments: object) -> Run:
    return run(sys.executable, "-m", "marla", *arguments, "--json")


def written(games: Iterable[Game], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{game.text}\n\n" for game in games)
    return path


def masters(folder: Path) -> list[Path]:
    return sorted(folder.glob("masters*.pgn*"))


def scored(games: Path, rulebook: object, *options: object) -> str:
    report = run_marla("score", games, "-r", rulebook, *options).report
    return "top-1 {top1:.2%}, top-3 {top3:.2%}, loss {loss:.4f}, in {positions:,} positions".format(**report)


def matching(folder: Path, scratch: Path) -> None:
    print(f"standard, {len(marla.Rulebook.standard().maxims)} maxims: {scored(folder / 'validation.pgn', 'standard')}")


def against_pgn_extract(files: list[Path], scratch: Path) -> None:
    plain = written(marla.read_games(files[0]), scratch / "plain.pgn")
    peer = min(run(shutil.which("pgn-extract") or "/usr/games/pgn-extract", "-s", "-r", plain) for _ in range(3))
    ours = run_marla("train", *files, "-r", "standard", "--all", "-o", scratch / f"{len(files)}.maxims")
    print(f"pgn-extract on {files[0].name}: {peer}")
    print("train --all on {games:,} games, {positions:,} positions:".format(**ours.report), ours)
    print(f"{ours.seconds / peer.seconds:.0f} times as long, {ours.cpu_seconds / peer.cpu_seconds:.0f} times in CPU")


def speed(folder: Path, scratch: Path) -> None:
    against_pgn_extract(masters(folder)[:1], scratch)


def scale(folder: Path, scratch: Path) -> None:
    against_pgn_extract(masters(folder), scratch)


def discovery(folder: Path, scratch: Path) -> None:
    games, book = (
        written(islice(marla.read_games(masters(folder)[0]), 1_700), scratch / "few.pgn"),
        scratch / "one.maxims",
    )
    book.write_text("Include the standard terms.\nDon't move a man at a loss.\n")
    found = run_marla("discover", games, "-r", book, "--count", 30, "--adopt")
    print(*(f"{maxim['gain']:.4f} {maxim['sentence']}" for maxim in found.report["maxims"]), sep="\n")
    print(f"{len(found.report['maxims'])} maxims in {found}: {scored(folder / 'validation.pgn', book)}")


def evidence(folder: Path, scratch: Path) -> None:
    games = written(islice(marla.read_games(folder / "validation.pgn"), 0, None, 8), scratch / "some.pgn")
    for sentence in ("Recapture.", "Move a knight to a1 or h1."):
        report = run_marla("evidence", sentence, games, "-r", "standard").report
        print(sentence, "followed {followed:.2%}, expected {expected:.2%}, weight {weight:.2f}".format(**report))


def styles(folder: Path, scratch: Path) -> None:
    for name, player in STYLES.items():
        games = written(style_games(folder / f"{name}.pgn", kept_back=True), scratch / f"{name}.pgn")
        for book in (*STYLES, "standard"):
            print(f"{player}'s moves by {book}: {scored(games, book, '--player', player)}")


FIGURES = {figure.__name__: figure for figure in (matching, speed, scale, discovery, evidence, styles)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not FIGURES.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        for name in sys.argv[2:] or FIGURES:
            FIGURES[name](Path(sys.argv[1]), Path(temporary))
