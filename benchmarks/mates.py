"""The mating search beside the full search, on suites of mates. Every claim of the first is checked by python-chess.

python -m benchmarks.mates SUITE.epd...
"""

import sys
from statistics import median

import chess

from marla.games.epd import read_suite
from marla.player.limits import Limits
from marla.player.player import Player
from marla.rulebook.book import Rulebook
from marla.thinking.combinations import POSITIONS, RULEBOOK, Mater, moves_to_mate
from tests.thinking.proofs import proved_length

LASKER_THOMAS = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 7 11"
ANY_MATE = 50  # moves: like the mating search, the full one stops at the first that it finds


def by_combination(mater: Mater, board: chess.Board) -> int | None:
    found = mater.search(board)
    if found.proof and proved_length(board, found.proof) != moves_to_mate(found.proof):
        sys.exit(f"A false claim in {board.fen()}")
    return found.positions if found.proof else None


def by_full_search(player: Player, board: chess.Board, nodes: int = POSITIONS) -> int | None:
    player.new_game()
    choice = player.think(board, Limits(nodes=nodes, mate=ANY_MATE))
    return choice.nodes if (choice.mate or 0) > 0 else None


def summary(counts: list[int | None]) -> str:
    solved = [count for count in counts if count is not None]
    return f"{len(solved) / len(counts):6.1%} solved, median {median(solved or [0]):6,.0f}"


def main(suites: list[str]) -> None:
    mater, player = Mater(Rulebook.load(RULEBOOK).advice_program), Player(Rulebook.standard(), hash_megabytes=1)
    board = chess.Board(LASKER_THOMAS)
    print(f"Lasker-Thomas: mate {by_combination(mater, board)}, full {by_full_search(player, board, 10_000_000)}")
    print(f"With {POSITIONS:,} positions for each, and the median over those solved:")
    for suite in suites:
        boards = [case.board for case in read_suite(suite)]
        ours = summary([by_combination(mater, board) for board in boards])
        full = summary([by_full_search(player, board) for board in boards])
        print(f"{suite} ({len(boards):,})  mate: {ours}  full: {full}")


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
