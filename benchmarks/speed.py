"""Move generation, search speed and the gain from a second thread, each beside Stockfish's in the same run.

    python benchmarks/speed.py [perft] [search] [threads] [start] [--rounds 3]

One-thread figures are in CPU time. `threads` needs two idle cores.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import chess
import chess.engine

from marla.kernel.record import Record
from marla.player.bench import BENCH_POSITIONS
from marla.player.player import Player
from marla.rulebook.book import Rulebook

PERFTS = {chess.STARTING_FEN: 6, "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1": 5}
SECONDS = 0.15
"""For each position of the bench."""


def cpu_seconds_of(action: Callable[[], int]) -> tuple[int, float]:
    """What the action counted, and the time that it took in this process and in those that it waited for."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    started = used()
    return action(), used() - started


def stockfish_perft(perfts: dict[str, int]) -> int:
    commands = "".join(f"position fen {fen}\ngo perft {depth}\nucinewgame\n" for fen, depth in perfts.items())
    output = subprocess.run("stockfish", input=f"setoption name Use NNUE value false\n{commands}", **CAPTURED).stdout
    return sum(int(line.split()[-1]) for line in output.splitlines() if line.startswith("Nodes searched"))


def stockfish_nodes(positions: tuple[str, ...], threads: int) -> int:
    with chess.engine.SimpleEngine.popen_uci("stockfish") as engine:
        engine.configure({"Use NNUE": False, "Hash": 32, "Threads": threads})
        limit = chess.engine.Limit(time=SECONDS)
        nodes = sum(engine.analyse(chess.Board(fen), limit)["nodes"] for fen in positions)
        engine.quit()
    return nodes


def marla_nodes(player: Player) -> int:
    return sum(player.choose(chess.Board(fen), seconds=SECONDS).nodes for fen in BENCH_POSITIONS)


def net_speed(action: Callable[[], int], start_up: Callable[[], int] = int) -> float:
    count, seconds = cpu_seconds_of(action)
    return count / (seconds - cpu_seconds_of(start_up)[1])


def perft() -> tuple[float, float]:
    """Million leaves a second."""
    ours = net_speed(lambda: sum(Record(chess.Board(fen)).perft(depth) for fen, depth in PERFTS.items()))
    return ours / 1e6, net_speed(lambda: stockfish_perft(PERFTS), lambda: stockfish_perft({})) / 1e6


def search() -> tuple[float, float]:
    """Million nodes a second."""
    player = Player(Rulebook.standard(), hash_megabytes=32)
    theirs = net_speed(lambda: stockfish_nodes(BENCH_POSITIONS, 1), lambda: stockfish_nodes((), 1))
    return net_speed(lambda: marla_nodes(player)) / 1e6, theirs / 1e6


def threads() -> tuple[float, float]:
    """Nodes on two threads over nodes on one."""
    one, two = (marla_nodes(Player(Rulebook.standard(), hash_megabytes=32, threads=count)) for count in (1, 2))
    return two / one, stockfish_nodes(BENCH_POSITIONS, 2) / stockfish_nodes(BENCH_POSITIONS, 1)


def start() -> tuple[float, float]:
    """Seconds until `readyok`."""

    def wait_for(command: list[str]) -> float:
        started = time.monotonic()
        with chess.engine.SimpleEngine.popen_uci(command) as engine:
            engine.ping()
            return time.monotonic() - started

    return wait_for([sys.executable, "-m", "marla", "uci", "-r", "standard"]), wait_for(["stockfish"])


CAPTURED = {"capture_output": True, "text": True, "check": True}
MEASURES = {measure.__name__: measure for measure in (perft, search, threads, start)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", default=list(MEASURES))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for name in options.measures:
        rounds = [MEASURES[name]() for _ in range(options.rounds)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        ratios = sorted(mine / peer for mine, peer in rounds)
        print(
            f"{name}: {MEASURES[name].__doc__} MARLA {ours:.2f}, Stockfish {theirs:.2f}; "
            f"ratio {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})",
            flush=True,
        )


if __name__ == "__main__":
    main()
