"""How many of the marks of `marla annotate` Stockfish finds false, and how many of its blunders go unmarked.

python benchmarks/marks.py GAMES.pgn FIRST LAST CACHE [OPTION...]

Games FIRST to LAST are annotated one at a time, with any further options. Stockfish's scores are kept in the file
CACHE. A mark is false if Stockfish sees under 3% of winning chances lost, unless it is for a mate that Stockfish sees
too. A blunder loses 20%.
"""

import json
import resource
import shelve
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chess
import chess.engine

import marla
from marla.coach.assessment import CENTIPAWNS_PER_LOGIT, MARKS
from marla.games.pgn import Game
from marla.games.words import after
from marla.probability import winning_chances

FALSE_LOSS = 0.03
MATE = 30_000
QUICK_DEPTH, CAREFUL_DEPTH = 9, 14
"""Every move gets the first. Marked moves get the second, and so do those that lose half of what a blunder does."""


class Stockfish:
    def __init__(self, engine: chess.engine.SimpleEngine, cache: "shelve.Shelf[tuple[int, str]]") -> None:
        self._engine, self._cache = engine, cache

    def best(self, board: chess.Board, depth: int) -> tuple[int, str]:
        key = f"{board.fen()} {depth}"
        if key not in self._cache:
            found = self._engine.analyse(board, chess.engine.Limit(depth=depth))
            line = found.get("pv") or [chess.Move.null()]
            self._cache[key] = found["score"].relative.score(mate_score=MATE), line[0].uci()
        return self._cache[key]

    def scores(self, board: chess.Board, move: chess.Move, depth: int) -> tuple[int, int]:
        """With the best move and with this one."""
        score, best = self.best(board, depth)
        return score, score if best == move.uci() else -self.best(after(board, [move]), depth)[0]

    def loss(self, board: chess.Board, move: chess.Move, depth: int = CAREFUL_DEPTH) -> float:
        best, played = (winning_chances(score, CENTIPAWNS_PER_LOGIT) for score in self.scores(board, move, depth))
        return best - played

    def is_blunder(self, board: chess.Board, move: chess.Move) -> bool:
        return self.loss(board, move, QUICK_DEPTH) >= MARKS["??"] / 2 and self.loss(board, move) >= MARKS["??"]

    def sees_a_mate_change(self, board: chess.Board, move: chess.Move) -> bool:
        best, played = self.scores(board, move, CAREFUL_DEPTH)
        return max(best, -played) > MATE - 100 and best > played + 1


def turns(game: Game) -> Iterator[tuple[int, chess.Board, chess.Move]]:
    board = game.start
    for ply, move in enumerate(game.moves, 1):
        yield ply, board, move
        board.push(move)


def annotated(game: Game, options: tuple[str, ...]) -> tuple[dict[int, str], float]:
    """The marks by ply, and the CPU time."""
    pgn = f'[FEN "{game.start.fen()}"]\n\n{game.start.variation_san(game.moves)} *\n'
    command = [sys.executable, "-m", "marla", "annotate", "-", "-r", "standard", "--json", *options]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    report = json.loads(subprocess.run(command, input=pgn, capture_output=True, text=True, check=True).stdout)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return {note["ply"]: note["mark"] for note in report["games"][0]["notes"]}, seconds


def compare(stockfish: Stockfish, number: int, game: Game, marks: dict[int, str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for ply, board, move in turns(game):
        mark, kinds = marks.get(ply, ""), ["moves"]
        if mark in MARKS:
            kinds.append("marks")
            if stockfish.loss(board, move) < FALSE_LOSS:
                kinds.append("for a mate" if stockfish.sees_a_mate_change(board, move) else "false")
        elif mark:
            kinds += ["praised"] + ["wrongly praised"] * (stockfish.loss(board, move) >= FALSE_LOSS)
        if stockfish.is_blunder(board, move):
            kinds += ["blunders"] + ["missed"] * (mark not in MARKS)
        counts.update(kinds)
        for kind in {"false", "missed", "wrongly praised"}.intersection(kinds):
            print(f"{kind}: game {number}, {board.variation_san([move])}{mark} in {board.fen()}", flush=True)
    return counts


def main(path: str, first: str, last: str, cache_path: str, *options: str) -> None:
    counts: Counter[str] = Counter()
    seconds = 0.0
    program = shutil.which("stockfish") or "/usr/games/stockfish"
    with chess.engine.SimpleEngine.popen_uci(program) as engine, shelve.open(cache_path) as cache:
        for number, game in islice(enumerate(marla.read_games(path), 1), int(first) - 1, int(last)):
            marks, taken = annotated(game, options)
            counts += compare(Stockfish(engine, cache), number, game, marks)
            seconds += taken
    print(f"false: {counts['false']} of {counts['marks']} marks; {counts['for a mate']} more are only for a mate")
    print(f"missed: {counts['missed']} of {counts['blunders']} blunders, in {counts['moves']:,} moves")
    print(f"!: {counts['praised']} moves, of which {counts['wrongly praised']} lose 3% or more")
    print(f"CPU-seconds for 40 moves by each side: {seconds * 80 / counts['moves']:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 4 else sys.exit(__doc__)
