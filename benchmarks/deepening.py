"""Progressive deepening against advice alone: how often each plays the master's move, and what it loses by Stockfish.

python benchmarks/deepening.py GAMES.pgn [--positions N] [--judged N]

Ctrl-C reports the positions done so far.
"""

import argparse
import random
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import sqrt
from statistics import mean, stdev

import chess
import chess.engine

import marla
from marla.rulebook.book import Rulebook
from marla.thinking.deepening import Thinker

FIRST_PLY = 10
STOCKFISH_DEPTH = 10
MOST_CENTIPAWNS = 1000


def sample(path: str, count: int) -> Iterator[tuple[chess.Board, chess.Move]]:
    """Positions from ply 11 on that have a choice of moves, drawn evenly from all the games."""
    games = list(marla.read_games(path))
    places = [(game, ply) for game in games for ply in range(FIRST_PLY, len(game.packed_moves))]
    random.Random(0).shuffle(places)
    for game, ply in places:
        board = game.start
        for move in game.moves[:ply]:
            board.push(move)
        if board.legal_moves.count() > 1:
            yield board, game.moves[ply]
            if not (count := count - 1):
                return


def losses(stockfish: chess.engine.SimpleEngine, board: chess.Board, moves: list[chess.Move]) -> list[int]:
    """Against the best of these moves and Stockfish's own, each searched alone and afresh."""
    limit = chess.engine.Limit(depth=STOCKFISH_DEPTH)
    worths = {}
    for move in {*moves, stockfish.analyse(board, limit, game=object())["pv"][0]}:
        score = stockfish.analyse(board, limit, root_moves=[move], game=object())["score"].relative
        worths[move] = max(-MOST_CENTIPAWNS, min(MOST_CENTIPAWNS, score.score(mate_score=100_000)))
    return [max(worths.values()) - worths[move] for move in moves]


def with_error(values: list[float], scale: float = 1) -> str:
    return f"{scale * mean(values):.1f} ± {scale * stdev(values) / sqrt(len(values)):.1f}"


def compare(title: str, pairs: list[list[float]], scale: float = 1) -> None:
    human, advice = ([pair[side] for pair in pairs] for side in (0, 1))
    difference = with_error([ours - theirs for ours, theirs in pairs], scale)
    print(f"{title}, {len(pairs):,} positions: human {with_error(human, scale)}, ", end="")
    print(f"advice alone {with_error(advice, scale)}, difference {difference}")


def main(games: str, positions: int, judged: int, rulebook: str) -> None:
    thinker, matches, lost, efforts, rules = Thinker(Rulebook.load(rulebook)), [], [], [], Counter()
    peer = shutil.which("stockfish") or "/usr/games/stockfish"
    with chess.engine.SimpleEngine.popen_uci(peer, setpgrp=True) as stockfish, suppress(KeyboardInterrupt):
        stockfish.configure({"Hash": 1})
        for board, played in sample(games, positions):
            decision = thinker.decide(board)
            best_advised = decision.episodes[0].line[0]
            moves = [decision.move, best_advised]
            matches.append([float(move == played) for move in moves])
            efforts.append((decision.positions, len(decision.episodes), len(decision.verdicts)))
            rules.update(episode.aim.rule for episode in decision.episodes)
            if len(lost) < judged:
                lost.append(losses(stockfish, board, moves))
    compare("The master's move, in percent", matches, 100)
    if lost:
        compare(f"Centipawns lost at depth {STOCKFISH_DEPTH}", lost)
    for name, counts in zip(("positions", "episodes", "base moves"), zip(*efforts, strict=True), strict=True):
        print(f"{name}: mean {mean(counts):.1f}, most {max(counts)}")
    print("episodes by rule:", ", ".join(f"R{rule} {rules[rule] / rules.total():.0%}" for rule in sorted(rules)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games")
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--judged", type=int, default=1_500, help="how many of them Stockfish judges")
    parser.add_argument("--rulebook", default="standard")
    main(**vars(parser.parse_args()))
