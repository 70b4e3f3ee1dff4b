"""The memory experiment of de Groot, and of Chase and Simon: master positions against the same men at random."""

import random
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from marla.errors import InputError
from marla.games.pgn import Game
from marla.kernel.record import Record
from marla.thinking.diagrams import quiet_diagrams
from marla.thinking.memory import SPAN, Score, Stimulus, score
from marla.thinking.men import stacked
from marla.thinking.net import Net

FIRST_MOVE, TEST_MOVE, LAST_MOVE = 15, 21, 30  # of the middlegame
FEWEST_MEN_SHOWN = 20
FEWEST_GAMES = 50
STUDIED_EVERY = 3  # of a game's quiet positions, since neighbors are much alike
MOST_STUDIED = 100_000
MOST_TESTED = 2_000
TESTED_ONE_IN = 5  # of the games that are given both to learn from and to test on
CURVE = (10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)


@dataclass(frozen=True)
class Trial:
    chunks: int
    master: Score
    random: Score


class Experiment:
    """No game is both learned from and tested on. The same games and seed give the same result."""

    def __init__(self, studied_games: Iterable[Game], tests: Iterable[Game], chunks: int, seed: int = 0) -> None:
        self.games = 0
        self.games_in_both = 0
        rng = random.Random(seed)
        unseen = {game.packed_moves.tobytes(): shown for game in tests if (shown := _test_diagram(game))}
        if not unseen:
            raise InputError(
                f"No test game reaches a middlegame: a quiet position of at least {FEWEST_MEN_SHOWN} men, "
                f"between moves {TEST_MOVE} and {LAST_MOVE}."
            )
        studied = _reservoir_sample(self._study(studied_games, unseen), MOST_STUDIED, rng)
        if self.games < FEWEST_GAMES:
            raise InputError(
                f"Too few games to learn chunks from: {self.games} can be studied, and at least {FEWEST_GAMES} are "
                f"needed. A game counts if it has a quiet position between moves {FIRST_MOVE} and {LAST_MOVE}."
            )
        if not unseen:
            raise InputError("Every test game is among those learned from. Give --test some other games.")
        self.net = Net(stacked(studied), chunks)
        if not self.net.chunks:
            raise InputError("Too few games to learn chunks from: no two men stand together often enough in them.")
        self.masters = list(map(Stimulus, rng.sample(list(unseen.values()), min(len(unseen), MOST_TESTED))))
        self.randoms = [stimulus.shuffled(rng) for stimulus in self.masters]

    def trial(self, chunks: int, span: int = SPAN) -> Trial:
        """The result with only the first so many chunks learned."""
        return Trial(chunks, score(self.masters, self.net, chunks, span), score(self.randoms, self.net, chunks, span))

    def curve(self, span: int = SPAN) -> list[Trial]:
        """Trials with ever more chunks, the last with them all."""
        learned = len(self.net.chunks)
        return [self.trial(chunks, span) for chunks in (*(size for size in CURVE if size < learned), learned)]

    def _study(self, studied_games: Iterable[Game], unseen: dict[bytes, bytes]) -> Iterator[bytes]:
        """The diagrams to learn from. A game that is studied is taken out of `unseen`."""
        for game in studied_games:
            moves = game.packed_moves.tobytes()
            if moves in unseen:
                self.games_in_both += 1
                if zlib.crc32(moves) % TESTED_ONE_IN == 0:
                    continue
                del unseen[moves]
            diagrams = _middlegame(game, FIRST_MOVE)[::STUDIED_EVERY]
            self.games += bool(diagrams)
            yield from diagrams


def _reservoir_sample(diagrams: Iterator[bytes], count: int, rng: random.Random) -> list[bytes]:
    """An even sample of a stream of any length."""
    kept = list(islice(diagrams, count))
    for offered, diagram in enumerate(diagrams, count + 1):
        if (place := rng.randrange(offered)) < count:
            kept[place] = diagram
    return kept


def _middlegame(game: Game, first_move: int) -> list[bytes]:
    return quiet_diagrams(Record(game.start if game.start_fen else None), game.packed_moves, first_move, LAST_MOVE)


def _test_diagram(game: Game) -> bytes | None:
    diagrams = _middlegame(game, TEST_MOVE)
    return diagrams[0] if diagrams and 64 - diagrams[0].count(0) >= FEWEST_MEN_SHOWN else None
