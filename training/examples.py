"""For a rulebook's authors: an `Example:` for each maxim that has none, from the sample games.

    python -m training.examples [-r RULEBOOK]

It picks the position where the maxim does most for the master's move, or against a tempting one that he avoided. A FEN
has no last move, so a maxim about one gets no example.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

import chess
import click

from marla import Rulebook, read_games
from marla.language.syntax.sentences import Example
from marla.resources import shipped
from marla.rulebook.entry import Entry

FIRST_PLY = 10
PLIES_APART = 7
FORCING_WORDS = re.compile("capture|trade|check|mate|promote", re.IGNORECASE)


def positions(games: int) -> Iterator[tuple[chess.Board, chess.Move]]:
    for game in itertools.islice(read_games(str(shipped("training") / "sample.pgn.zst")), games):
        board = game.start.copy()
        for ply, move in enumerate(game.moves):
            if ply >= FIRST_PLY and ply % PLIES_APART == 0:
                yield chess.Board(board.fen()), move
            board.push(move)


def clarity(board: chess.Board, move: chess.Move, maxim: Entry) -> float:
    """A forcing move is a poor example of a quiet idea."""
    forcing = board.is_capture(move) or board.gives_check(move) or board.is_check()
    return 0.001 if forcing and not FORCING_WORDS.search(maxim.sentence) else 1.0


def candidates(book: Rulebook, board: chess.Board, played: chess.Move) -> Iterator[tuple[Entry, float, str]]:
    """Each maxim that speaks here, how tellingly, and what it says."""
    ranked = book.advise(board)
    usual: dict[Entry, float] = defaultdict(float)
    for advice in ranked:
        for reason in advice.reasons:
            usual[reason.maxim] += reason.amount / len(ranked)
    chosen = next(advice for advice in ranked if advice.move == played)
    for reason in chosen.reasons:
        if not reason.warns:
            merit = (reason.amount - usual[reason.maxim]) * chosen.probability * clarity(board, played, reason.maxim)
            yield reason.maxim, merit, f"advises {board.san(played)}"
    spoken_of = {reason.maxim for reason in chosen.reasons}
    for advice in ranked:
        for reason in advice.reasons:
            if reason.warns and reason.maxim not in spoken_of:
                merit = -reason.amount * advice.probability * clarity(board, advice.move, reason.maxim)
                yield reason.maxim, merit, f"warns against {board.san(advice.move)}"


@click.command(help=__doc__)
@click.option("-r", "--rulebook", default="standard", show_default=True)
@click.option("--games", default=400, show_default=True)
def main(rulebook: str, games: int) -> None:
    book = Rulebook.load(rulebook)
    shown = {maxim for remark, maxim in book.contents.remarks if isinstance(remark.sentence.directive, Example)}
    best: dict[Entry, tuple[float, str]] = {}
    for board, played in positions(games):
        for maxim, merit, verdict in candidates(book, board, played):
            if merit > best.get(maxim, (0.0, ""))[0]:
                best[maxim] = merit, f'Example: In "{board.fen()}", {maxim.name} {verdict}.'
    for maxim in book.maxims:
        if maxim.name and maxim in best and maxim not in shown:
            click.echo(best[maxim][1])


if __name__ == "__main__":
    main()
