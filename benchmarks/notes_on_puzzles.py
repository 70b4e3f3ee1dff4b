"""How often a note names the motif of a Lichess puzzle, whose first move is the mistake. Tuned on the even rows.

python benchmarks/notes_on_puzzles.py PUZZLES.csv even|odd COUNT [OPTION OF ANNOTATE ...]
"""

import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import chess
from motifs import HALVES, THEMES

GAMES_AT_FULL_EFFORT = 1_000


def game_of(puzzle: dict[str, str]) -> str:
    board = chess.Board(puzzle["FEN"])
    mistake = chess.Move.from_uci(puzzle["Moves"].split()[0])
    return f'[FEN "{puzzle["FEN"]}"]\n[SetUp "1"]\n[Result "*"]\n\n{board.variation_san([mistake])} *\n\n'


def motifs_of(puzzle: dict[str, str]) -> set[str]:
    return {name for name, theme in THEMES.items() if theme in puzzle["Themes"].split()}


def main(path: str, half: str, count: str, *options: str) -> None:
    rows = list(csv.DictReader(Path(path).read_text().splitlines()))[HALVES.index(half) :: 2]
    puzzles = list(filter(motifs_of, rows))[: min(int(count), GAMES_AT_FULL_EFFORT)]
    command = [sys.executable, "-m", "marla", "annotate", "-", "--json", *options]
    output = subprocess.run(
        command, input="".join(map(game_of, puzzles)), text=True, stdout=subprocess.PIPE, check=True
    )
    tally = Counter[str]()
    for puzzle, game in zip(puzzles, json.loads(output.stdout)["games"], strict=True):
        note = next(iter(game["notes"]), {"mark": "", "motifs": [], "text": ""})
        tally["marked"] += "?" in note["mark"]
        tally["name the motif"] += any(name in note["text"] for name in motifs_of(puzzle) & set(note["motifs"]))
        tally["name more than two"] += len(note["motifs"]) > 2
    for what, number in tally.items():
        print(f"{what}: {number} of {len(puzzles)} ({number / len(puzzles):.0%})")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) >= 4 and sys.argv[2] in HALVES else sys.exit(__doc__)
