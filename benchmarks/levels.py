"""Each level against the one below, and how often each leaves a piece to be taken.

python benchmarks/levels.py [--levels 2 3 4] [--games 40]
"""

import argparse
import random

from marla.kernel.record import Record
from marla.language.meaning import STRENGTH
from marla.match.entrants import Entrant
from marla.match.game import PlayedGame
from marla.match.match import FIRST_ENTRANTS_COLORS, play_match
from marla.match.openings import deal, read_openings
from marla.match.report import Report
from marla.player.limits import Limits

FULL_STRENGTH_NODES = 250_000
"""For level 10, which has no limit of its own."""
A_PIECE = 2
"""In pawns: a minor piece for a pawn."""


def pieces_left(game: PlayedGame, color: bool) -> int:
    """How many of a side's moves let the opponent win a piece more than they took."""
    board, record, count = game.board.root(), Record(game.board.root()), 0
    for move in game.board.move_stack:
        is_ours, loss = board.turn == color, A_PIECE + STRENGTH.get(board.piece_type_at(move.to_square), 0)
        board.push(move)
        record.push(move)
        count += is_ours and any(record.exchange_at_least(reply, loss) for reply in board.generate_legal_captures())
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--levels", type=int, nargs="+", default=range(2, 11))
    parser.add_argument("--games", type=int, default=40)
    options = parser.parse_args()
    limits, chance = Limits(nodes=FULL_STRENGTH_NODES), random.Random(0)
    openings = read_openings(None, options.games, chance, print)
    for level in options.levels:
        upper, lower = (f"standard,Hash=2,Skill Level={number}" for number in (level, level - 1))
        report, left = Report(upper, lower, limits, None, keeps_games=False), 0
        boards = deal(openings, chance, 0, paired=True)
        for pair in play_match((Entrant(upper), Entrant(lower)), boards, options.games, limits, adjudicate=level > 5):
            report.add(pair)
            left += sum(pieces_left(game, not color) for game, color in zip(pair, FIRST_ENTRANTS_COLORS, strict=False))
        mistakes = f"level {level - 1} leaves {left / options.games:.1f} pieces a game"
        print(f"level {level}: {report.standing()}; {mistakes}", flush=True)


if __name__ == "__main__":
    main()
