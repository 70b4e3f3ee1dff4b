"""The standard motifs against the themes of Lichess's puzzles. The definitions were tuned on the even rows.

python benchmarks/motifs.py PUZZLES.csv even|odd
"""

import csv
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import chess

from marla import Rulebook

THEMES = {
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discovered attack": "discoveredAttack",
    "double check": "doubleCheck",
    "hanging piece": "hangingPiece",
    "trapped piece": "trappedPiece",
    "deflection": "deflection",
    "decoy": "attraction",
    "removing the defender": "capturingDefender",
    "interference": "interference",
    "in-between move": "intermezzo",
    "back-rank mate": "backRankMate",
    "smothered mate": "smotheredMate",
}
HALVES = ("even", "odd")


def main(path: str, half: str) -> None:
    book = Rulebook.load("terms")
    book.motifs(chess.Board(), [])  # compiles them, which is not to be timed
    puzzles = list(csv.DictReader(Path(path).read_text().splitlines()))[HALVES.index(half) :: 2]
    named, tagged, both = Counter[str](), Counter[str](), Counter[str]()
    seconds = 0.0
    for puzzle in puzzles:
        board = chess.Board(puzzle["FEN"])
        mistake, *solution = map(chess.Move.from_uci, puzzle["Moves"].split())
        board.push(mistake)
        start = time.process_time()
        found = {motif.name for motif in book.motifs(board, solution)}
        seconds += time.process_time() - start
        expected = {name for name, theme in THEMES.items() if theme in puzzle["Themes"].split()}
        named.update(found)
        tagged.update(expected)
        both.update(found & expected)
    scores = {name: 2 * both[name] / (named[name] + tagged[name]) for name in THEMES if tagged[name]}
    print("motif                  tagged  named   both    F1")
    for name, score in scores.items():
        print(f"{name:22} {tagged[name]:6} {named[name]:6} {both[name]:6} {score:5.2f}")
    print(
        f"mean F1 {mean(scores.values()):.3f} on {len(puzzles):,} puzzles, {1000 * seconds / len(puzzles):.2f} ms each"
    )


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 and sys.argv[2] in HALVES else sys.exit(__doc__)
