"""How many of the moves that Stockfish calls blunders `marla annotate` marks, and how many of its marks are deserved.

python benchmarks/marks.py GAMES.pgn [GAMES [ANNOTATED.json]]

ANNOTATED.json is what `marla annotate GAMES.pgn --json` printed, and then every mark is checked too. Without it,
only Stockfish's blunders are annotated, each as a game of one move, which is much quicker and no easier.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.engine

import marla

THROWN_AWAY = 300
STILL_OPEN = 300
"""A game is open while neither side is this many centipawns ahead."""
DESERVED = 50
QUICK, CAREFUL = chess.engine.Limit(depth=9), chess.engine.Limit(depth=14)

Turn = tuple[int, int, chess.Board, chess.Move]


def turns(path: str, games: int) -> Iterator[Turn]:
    for number, game in enumerate(islice(marla.read_games(path), games), 1):
        board = game.start
        for ply, move in enumerate(game.moves, 1):
            yield number, ply, board.copy(), move
            board.push(move)


class Judge:
    def __init__(self, engine: chess.engine.SimpleEngine) -> None:
        self._engine = engine
        self._scores: dict[tuple[str, int | None], int] = {}

    def score(self, board: chess.Board, limit: chess.engine.Limit) -> int:
        key = board.fen(), limit.depth
        if key not in self._scores:
            self._scores[key] = self._engine.analyse(board, limit)["score"].relative.score(mate_score=10_000)
        return self._scores[key]

    def loss(self, board: chess.Board, move: chess.Move, limit: chess.engine.Limit) -> int:
        later = board.copy()
        later.push(move)
        return self.score(board, limit) + self.score(later, limit)

    def is_blunder(self, board: chess.Board, move: chess.Move) -> bool:
        if abs(self.score(board, QUICK)) > 2 * STILL_OPEN or self.loss(board, move, QUICK) < THROWN_AWAY * 2 // 3:
            return False
        return abs(self.score(board, CAREFUL)) < STILL_OPEN and self.loss(board, move, CAREFUL) >= THROWN_AWAY


def marks_in(report: str) -> dict[tuple[int, int], str]:
    notes = ((game["game"], note) for game in json.loads(report)["games"] for note in game["notes"])
    return {(game, note["ply"]): note["mark"] for game, note in notes if note["mark"]}


def annotated_alone(blunders: list[Turn]) -> dict[tuple[int, int], str]:
    pgn = "".join(f'[FEN "{board.fen()}"]\n\n{board.variation_san([move])} *\n\n' for *_, board, move in blunders)
    command = [sys.executable, "-m", "marla", "annotate", "-", "-r", "standard", "--json"]
    report = subprocess.run(command, input=pgn, capture_output=True, text=True, check=True).stdout
    return {blunders[game - 1][:2]: mark for (game, _), mark in marks_in(report).items()}


def main(path: str, games: str = "10", annotated: str | None = None) -> None:
    with chess.engine.SimpleEngine.popen_uci(shutil.which("stockfish") or "/usr/games/stockfish") as engine:
        judge, played = Judge(engine), list(turns(path, int(games)))
        blunders = [turn for turn in played if judge.is_blunder(*turn[2:])]
        marks = marks_in(Path(annotated).read_text()) if annotated else annotated_alone(blunders)
        missed = [turn for turn in blunders if turn[:2] not in marks]
        for game, _, board, move in missed:
            print(f"not marked: game {game}, {board.variation_san([move])} in {board.fen()}")
        print(f"marked {len(blunders) - len(missed)} of {len(blunders)} blunders, in {len(played):,} moves")
        for mark in ("??", "?", "?!") if annotated else ():
            losses = [judge.loss(*turn[2:], CAREFUL) for turn in played if marks.get(turn[:2]) == mark]
            print(f"{mark}: half a pawn is lost in {sum(loss >= DESERVED for loss in losses)} of {len(losses)}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3, 4) else sys.exit(__doc__)
