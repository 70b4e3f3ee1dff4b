"""The positions that a match's games start from."""

import itertools
import random
from array import array
from collections.abc import Callable, Iterator

import chess

from marla.errors import InputError
from marla.games.epd import read_suite
from marla.games.pgn import read_games
from marla.games.replay import unpack_moves
from marla.games.words import after
from marla.resources import shipped

MASTER_PLIES = 10
"""With no file of openings, a match takes so many plies of the sample games."""
MOST_READ = 100_000


def read_openings(
    path: str | None, count: int, rng: random.Random, on_skip: Callable[[object], object]
) -> list[chess.Board]:
    """Up to `count` different openings, in a shuffled order."""
    if path and path.lower().endswith((".epd", ".fen")):
        positions = [position.board for position in read_suite(path, on_skip)]
        boards = iter(rng.sample(positions, len(positions)))
    else:
        games = itertools.islice(read_games(path or shipped("training") / "sample.pgn.zst", on_skip=on_skip), MOST_READ)
        plies = None if path else MASTER_PLIES
        lines = ((game.start_fen or chess.STARTING_FEN, game.packed_moves[:plies].tobytes()) for game in games)
        distinct = list(dict.fromkeys(lines))
        shuffled = rng.sample(distinct, len(distinct))
        boards = (after(chess.Board(fen), unpack_moves(array("H", moves))) for fen, moves in shuffled)
    openings = list(itertools.islice((board for board in boards if not board.is_game_over()), count))
    if not openings:
        raise InputError(f"{path} has no opening that a game could go on from.")
    return openings


def deal(openings: list[chess.Board], rng: random.Random, random_plies: int, paired: bool) -> Iterator[chess.Board]:
    """An opening for each game, without end."""
    for opening in itertools.cycle(openings):
        board = opening.copy()
        for _ in range(random_plies):
            board.push(rng.choice(list(board.legal_moves)))
            if board.is_game_over():
                board.pop()
        yield from [board] * (2 if paired else 1)
