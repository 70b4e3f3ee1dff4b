"""`marla find` against `pgn-extract -s -r`, on the clock and in CPU time, and its count against python-chess's.

python benchmarks/find.py GAMES.pgn [GAMES_TO_CHECK]
"""

import json
import resource
import shutil
import subprocess
import sys
import time

import chess
import chess.pgn

CONDITION = "you have a rook on an open file"
FIND = [sys.executable, "-m", "marla", "find", "-r", "standard", CONDITION]
RUNS = 3


def seconds(command: list[str]) -> tuple[float, float]:
    """On the clock, and of CPU time."""
    started, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.monotonic() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def holds(board: chess.Board) -> bool:
    rooks = board.pieces(chess.ROOK, board.turn)
    return any(not board.pawns & chess.BB_FILES[chess.square_file(rook)] for rook in rooks)


def count_by_python_chess(path: str, games: int) -> int:
    count = 0
    with open(path, encoding="utf-8", errors="replace") as file:
        for _ in range(games):
            if (game := chess.pgn.read_game(file)) is None:
                break
            board = game.board()
            count += holds(board)
            for move in game.mainline_moves():
                board.push(move)
                count += holds(board)
    return count


def main(path: str, games_to_check: str = "2000") -> None:
    peer = [shutil.which("pgn-extract") or "/usr/games/pgn-extract", "-s", "-r", path]
    commands = {"pgn-extract": peer, "find": [*FIND, path], "find --json": [*FIND, path, "--json"]}
    runs = [{name: seconds(command) for name, command in commands.items()} for _ in range(RUNS)]
    best = {name: min(run[name] for run in runs) for name in commands}
    found = json.loads(subprocess.run(commands["find --json"], capture_output=True, check=True).stdout)
    print(f"{found['games']:,} games, {found['positions']:,} positions, {len(found['matches']):,} matches")
    for name, (clock, cpu) in best.items():
        print(f"{name}: {clock:.2f} s on the clock, {cpu:.2f} s of CPU time")
    games = int(games_to_check)
    ours = sum(match["game"] <= games for match in found["matches"])
    print(f"in the first {games:,} games: MARLA {ours:,}, python-chess {count_by_python_chess(path, games):,}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
