"""The CPU time of three things that people wait for: `Rulebook.advise`, `marla check` and `marla evidence`.

python benchmarks/waiting.py [advise] [check] [evidence]

Each command is a first run, with an empty cache folder, and its start-up is included.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from marla import Rulebook
from marla.resources import shipped
from marla.rulebook.illustration import master_games

GAMES = 5
RUNS = 3
OWN_SENTENCES = {
    "the default rulebook": "",
    "with a maxim of one's own": "Pile on: If your opponent has a pinned piece, attack it with a pawn.",
    "with a term redefined": "An open file is a file with no friendly pawn on it.",
}
MAXIMS = ("Put a rook behind a passed pawn.", "Move a rook to an open file.")


def command_seconds(own_sentences: str, *arguments: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        rulebook = Path(folder, "mine.maxims")
        rulebook.write_text(f"Include the standard maxims.\n{own_sentences}\n")
        environment = os.environ | {"XDG_CACHE_HOME": folder, "MARLA_RULEBOOK": str(rulebook)}
        before = os.times()
        subprocess.run([sys.executable, "-m", "marla", *arguments], env=environment, capture_output=True, check=True)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def advise() -> None:
    book, boards = Rulebook.standard(), []
    for game in islice(master_games(), GAMES):
        board = game.start
        for move in game.moves:
            boards.append(board.copy())
            board.push(move)
    book.advise(boards[0])
    for name, moves in {"no reasons read": 0, "the best move's read": 1, "all read": None}.items():
        started = time.process_time()
        reasons = sum(len(advice.reasons) for board in boards for advice in book.advise(board)[:moves])
        milliseconds = 1000 * (time.process_time() - started) / len(boards)
        print(f"advise, {name}: {milliseconds:.2f} ms and {reasons / len(boards):,.0f} reasons a position")


def check() -> None:
    for name, sentences in OWN_SENTENCES.items():
        print(f"check, {name}: {statistics.median(command_seconds(sentences, 'check') for _ in range(RUNS)):.2f} s")


def evidence() -> None:
    games = str(shipped("training") / "sample.pgn.zst")
    for maxim in MAXIMS:
        print(f'evidence "{maxim}": {command_seconds("", "evidence", maxim, games):.1f} s')


if __name__ == "__main__":
    parts = {"advise": advise, "check": check, "evidence": evidence}
    for part in sys.argv[1:] or parts:
        parts[part]()
