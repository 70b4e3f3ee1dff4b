"""The elementary mates, from random positions, against perfect defence and with no tablebases for the attacker.

python benchmarks/endings.py SYZYGY_FOLDER [--positions 10] [--player toga2]
"""

import argparse
import contextlib
import random

import chess

from marla.games.tablebases import Tablebases
from marla.match.contestant import Contestant
from marla.match.entrants import Entrant
from marla.player.limits import Limits

FORCES = ("Q", "R", "BB", "BN")


def won_position(force: str, tables: Tablebases, chance: random.Random) -> chess.Board:
    while True:
        board = chess.Board(None)
        for symbol, square in zip(f"Kk{force}", chance.sample(chess.SQUARES, 2 + len(force)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid() and (verdict := tables.probe(board)) and verdict.outcome == "win":
            return board if chance.random() < 0.5 else board.mirror()


def best_defence(board: chess.Board, tables: Tablebases) -> chess.Move:
    """The slowest loss, whatever the fifty-move clock says: the attacker may still go wrong."""
    timeless = board.copy(stack=False)
    timeless.halfmove_clock = 0
    return tables.probe(timeless).moves[0]


def moves_to_mate(attacker: Contestant, board: chess.Board, tables: Tablebases, nodes: int) -> int | None:
    attacker.new_game()
    side = board.turn
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        ours = board.turn == side
        board.push(attacker.play(board, Limits(nodes=nodes), None).move if ours else best_defence(board, tables))
    return (len(board.move_stack) + 1) // 2 if board.is_checkmate() else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("syzygy")
    parser.add_argument("--player", default="standard", help="as for marla match")
    parser.add_argument("--positions", type=int, default=10)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--forces", nargs="+", default=FORCES)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tables = Tablebases(options.syzygy)
    with contextlib.closing(Entrant(options.player).enter()) as attacker:
        for force in options.forces:
            chance = random.Random(options.seed)
            boards = [won_position(force, tables, chance) for _ in range(options.positions)]
            lengths = [moves_to_mate(attacker, board, tables, options.nodes) for board in boards]
            mated = sum(length is not None for length in lengths)
            print(
                f"K{force} v K: {mated} of {len(lengths)}; moves:", *(length or "-" for length in lengths), flush=True
            )


if __name__ == "__main__":
    main()
