"""How often MARLA, as `marla play` sets it up, follows a hint that is taught on top of the standard rulebook.

python -m benchmarks.hints [--levels 3 5 7] [--positions 40] [--trust 30]

A position counts if the hint tells its moves apart. The same positions are also played untaught.
"""

import argparse
import random
from itertools import islice
from pathlib import Path

import chess

from marla import Player, Rulebook, read_games
from marla.interactive.opponent import USUAL_OBEY

GAMES = Path(__file__).parents[1] / "training" / "sample.pgn.zst"
HINTS = (
    "Advance your h-pawn.",
    "Move a knight.",
    "Move a rook to an open file.",
    "Give check.",
    "Attack the enemy queen.",
    "Don't capture.",
    "Don't move a pawn.",
)


def sample(count: int) -> list[chess.Board]:
    chance, boards = random.Random(0), []
    for game in islice(read_games(GAMES), count):
        board = game.start
        for move in game.moves[: chance.randrange(len(game.moves) or 1)]:
            board.push(move)
        boards.append(board)
    return boards


def following(book: Rulebook, board: chess.Board) -> set[chess.Move]:
    """The moves that follow the last maxim, or none if it does not tell them apart."""
    hint, legal = book.maxims[-1], set(board.legal_moves)
    signed = set(book.verdicts(hint, board))
    if not signed or signed == legal:
        return set()
    return signed if hint.note.advice[0].sign > 0 else legal - signed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--levels", type=int, nargs="+", default=[3, 5, 7])
    parser.add_argument("--positions", type=int, default=40, help="for each hint")
    parser.add_argument("--trust", type=int, default=30)
    options = parser.parse_args()
    standard, boards = Rulebook.standard(), sample(10 * options.positions)
    followed = {(level, is_taught): 0 for level in options.levels for is_taught in (False, True)}
    total = 0
    for hint in HINTS:
        book = standard.with_sentences(hint)
        cases = [(board, moves) for board in boards if (moves := following(book, board))][: options.positions]
        total += len(cases)
        for level, is_taught in followed:
            settings = {"level": level, "trust": options.trust, "obey": USUAL_OBEY, "hash_megabytes": 1}
            player = Player(book if is_taught else standard, **settings)
            followed[level, is_taught] += sum(player.choose(board, seconds=2).move in moves for board, moves in cases)
    for level in options.levels:
        untaught, taught = (followed[level, is_taught] / total for is_taught in (False, True))
        print(f"level {level}: {untaught:.0%} untaught, {taught:.0%} taught, of {total} positions")


if __name__ == "__main__":
    main()
