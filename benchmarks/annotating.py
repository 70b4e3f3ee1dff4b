"""How the CPU time and peak memory of `annotate` grow with the number of games, and with the length of one game.

python benchmarks/annotating.py [GAMES [PLIES [NODES]]]

Each size is run beside a quarter of itself. Time is linear if the two cost the same for each ply, start-up aside.
"""

import os
import random
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import chess

from marla.rulebook.illustration import master_games

PLIES_BEFORE_PROGRESS = 70


def long_game(plies: int) -> chess.Board:
    """Random moves, with a capture or a pawn's move only when the fifty-move rule comes near."""
    chance, board = random.Random(1), chess.Board()
    while len(board.move_stack) < plies:
        is_due = board.halfmove_clock >= PLIES_BEFORE_PROGRESS
        for move in sorted(board.legal_moves, key=lambda move: (board.is_zeroing(move) != is_due, chance.random())):
            board.push(move)
            if any(board.legal_moves):
                break
            board.pop()
    return board


def measure(games: list[str], nodes: int, folder: Path) -> tuple[float, float]:
    """CPU seconds and megabytes, for the page and the JSON together."""
    (folder / "games.pgn").write_text("\n\n".join(games), encoding="utf-8")
    options = ["games.pgn", "-o", "notes.html", "--json", "--nodes", str(nodes), "--jobs", "2"]
    command = [sys.executable, "-m", "marla", "annotate", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("annotate failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(games: int = 1000, plies: int = 2000, nodes: int = 50) -> None:
    jobs = {}
    for count in (games // 4, games):
        sample = list(islice(cycle(master_games()), count))
        jobs[f"{count} games"] = [game.text for game in sample], sum(len(game.packed_moves) for game in sample)
    for length in (plies // 4, plies):
        jobs[f"one game of {length} plies"] = [f"{chess.Board().variation_san(long_game(length).move_stack)} *"], length
    with tempfile.TemporaryDirectory() as folder:
        start_up, megabytes = measure(["1. e4 *"], nodes, Path(folder))
        print(f"start-up: {start_up:.1f} s, {megabytes:.0f} MB")
        for name, (texts, size) in jobs.items():
            if size:
                seconds, megabytes = measure(texts, nodes, Path(folder))
                each = 1000 * (seconds - start_up) / size
                print(f"{name}: {seconds:.1f} s, {each:.2f} ms a ply, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
