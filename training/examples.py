"""For a rulebook's authors: an `Example:` for each maxim that has none, from the sample games.

    python -m training.examples [-r RULEBOOK] [--engine PATH]

It looks for a position where the maxim singles out the master's move, or warns against a tempting one that he avoided.
An engine must agree that the move is good, or that it is a mistake. Train the rulebook first.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import chess
import chess.engine
import click
import numpy as np

from marla import Rulebook, read_games
from marla.language.syntax.sentences import Example
from marla.learning.dataset import Batch, Dataset
from marla.learning.decisions import MoveModel, log_probabilities
from marla.learning.selection import Selection
from marla.resources import shipped
from marla.rulebook.entry import Entry

FORCING_WORDS = re.compile("captur|trade|check|mate|promote|sacrifice|isolated|doubled pawn|island", re.IGNORECASE)
DANGER_WORDS = re.compile("profit|loss|threatened|mate|promote|poison|fork|two |target|guard", re.IGNORECASE)
LEAST_WEIGHT = 0.1  # a maxim that earns nothing still needs its example
TRIES = 25
GOOD, MISTAKE, BLUNDER, DECIDED = 25, 40, 200, 400  # centipawns
MOST_LAST_MOVES = 4


class Candidate(NamedTuple):
    merit: float
    batch: Batch
    place: int


def candidates(book: Rulebook, dataset: Dataset) -> dict[Entry, list[Candidate]]:
    """For each maxim, the positions where it tells most for the move played, or against a likely one."""
    model, found = MoveModel(book, book.maxims), defaultdict(list)
    weights = np.array(book.weights.flat(book.maxims))
    owners = np.repeat(np.arange(len(book.maxims)), [len(book.weights.of(maxim)) for maxim in book.maxims])
    for batch in dataset:
        shard = model.collect_unsampled(batch)
        likelihoods = np.exp(log_probabilities(model.logits(shard, weights), shard.sizes))
        moves = np.repeat(np.arange(len(shard.lengths)), shard.lengths)
        positions = np.repeat(np.arange(len(shard.sizes)), shard.sizes)[moves]
        played = moves == (shard.firsts + shard.played)[positions]
        # A verdict is all that one maxim says in one position.
        verdicts = positions * len(book.maxims) + owners[shard.columns]
        amounts = np.maximum(weights, LEAST_WEIGHT)[shard.columns]
        shares = amounts / np.bincount(verdicts, amounts)[verdicts]
        heeded = np.bincount(verdicts, played)[verdicts] == 0
        telling = np.where(model.signs[shard.columns] > 0, played, heeded)
        merits = np.bincount(verdicts, telling * shares * likelihoods[moves], len(shard.sizes) * len(book.maxims))
        for maxim, column in zip(book.maxims, merits.reshape(len(shard.sizes), -1).T, strict=True):
            best = np.argpartition(-column, min(TRIES, len(column) - 1))[:TRIES]
            found[maxim] += [Candidate(column[at], batch, shard.places[at]) for at in best if column[at]]
    return {maxim: best_first(found[maxim]) for maxim in book.maxims}


def best_first(found: list[Candidate]) -> list[Candidate]:
    """An example should come from the stage of the game at which the maxim usually speaks."""
    if not found:
        return []
    plies = np.array([candidate.batch.plies[candidate.place] for candidate in found])
    merits = np.array([candidate.merit for candidate in found]) / (1 + (np.log(plies / np.median(plies)) / 0.3) ** 2)
    return [found[place] for place in np.argsort(-merits)]


def is_forcing(board: chess.Board, move: chess.Move) -> bool:
    return board.is_capture(move) or board.gives_check(move) or board.is_check()


def trials(
    book: Rulebook, maxim: Entry, found: Sequence[Candidate]
) -> Iterator[tuple[chess.Board, chess.Move, chess.Move, str]]:
    """The board, the master's move, the move to show, and the game. A forcing move is no example of a quiet idea."""
    advice = maxim.sentence.partition(", because")[0]
    may_force = FORCING_WORDS.search(re.sub(r"without \w+", "", advice))
    for candidate in found:
        board, played = candidate.batch.position(candidate.place)
        move = played
        if maxim.note.advice[0].sign < 0:
            warned = book.verdicts(maxim, board)
            move = next(ranked.move for ranked in book.advise(board) if ranked.move in warned)
        if move.promotion and "promote" not in advice.lower():
            continue
        if may_force or not (is_forcing(board, move) or is_forcing(board, played)):
            yield board, played, move, candidate.batch.labels[int(candidate.batch.game_at(np.asarray(candidate.place)))]


def engine_agrees(
    engine: chess.engine.SimpleEngine,
    nodes: int,
    maxim: Entry,
    board: chess.Board,
    played: chess.Move,
    move: chess.Move,
) -> bool:
    def score(only: chess.Move | None) -> tuple[int, chess.Move]:
        found = engine.analyse(board, chess.engine.Limit(nodes=nodes), root_moves=[only] if only else None)
        return found["score"].relative.score(mate_score=10_000), found["pv"][0]

    is_sharp = bool(DANGER_WORDS.search(maxim.sentence.partition(", because")[0]))
    best, choice = score(None if move == played else played)
    if abs(best) > DECIDED and not is_sharp:
        return False
    if move == played:
        return choice == move or best - score(move)[0] <= GOOD
    loss = best - score(move)[0]
    return loss >= BLUNDER // 2 if is_sharp else MISTAKE <= loss <= BLUNDER  # a blunder would hide a quiet point


def setting(book: Rulebook, maxim: Entry, board: chess.Board) -> str | None:
    """A FEN, with as many of the last moves as the maxim needs to say what it said in the game."""
    said = book.verdicts(maxim, board)
    for plies in range(MOST_LAST_MOVES + 1):
        short = board.copy(stack=plies)
        start = chess.Board(short.root().fen())
        fen, words = start.fen(), [start.san_and_push(move) for move in short.move_stack]
        if book.verdicts(maxim, start) == said:
            return f'"{fen}"' + f" after {' '.join(words)}" * bool(words)
    return None


def example(
    book: Rulebook, maxim: Entry, found: Sequence[Candidate], engine: chess.engine.SimpleEngine, nodes: int
) -> str | None:
    for board, played, move, game in itertools.islice(trials(book, maxim, found), TRIES):
        if (position := setting(book, maxim, board)) and engine_agrees(engine, nodes, maxim, board, played, move):
            source = re.sub(r",(?! \d{4}$).*?(?= - |, \d{4}$|$)", "", game)  # surnames are enough
            verdict = f"{maxim.name} {'advises' if move == played else 'warns against'} {board.san(move)}."
            opening = f"Example: In {position},"
            gap = " " if len(opening) + len(verdict) < 120 else "\n    "
            return f"# {source}\n{opening}{gap}{verdict}"
    return None


@click.command(help=__doc__)
@click.option("-r", "--rulebook", default="primer", show_default=True)
@click.option("--games", default=600, show_default=True)
@click.option("--engine", default="stockfish", show_default=True, help="A UCI engine.")
@click.option("--nodes", default=30_000, show_default=True)
def main(rulebook: str, games: int, engine: str, nodes: int) -> None:
    book = Rulebook.load(rulebook)
    shown = {maxim for remark, maxim in book.contents.remarks if isinstance(remark.sentence.directive, Example)}
    sample = Selection().examples(read_games(str(shipped("training") / "sample.pgn.zst")))
    found = candidates(book, Dataset.of(itertools.islice(sample, games), plies_per_batch=4_000))
    with chess.engine.SimpleEngine.popen_uci(engine) as judge:
        for maxim in book.maxims:
            if maxim.name and maxim not in shown:
                click.echo(example(book, maxim, found[maxim], judge, nodes) or f"# None was found for {maxim.name}.")


if __name__ == "__main__":
    main()
