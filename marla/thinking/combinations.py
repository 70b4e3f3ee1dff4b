"""The search for a mating combination, and its proof."""

import contextlib
import math
from dataclasses import dataclass

import chess

from marla.errors import InputError
from marla.kernel.productions import Adviser
from marla.kernel.program import Program
from marla.player.choice import GameOverError
from marla.thinking.mating import MatingSearch, Step

RULEBOOK = "mater"
MOST_REPLIES = 4  # Baylor and Simon's limit
MOST_MOVES = 12
LONGEST_MATE = 100  # which bounds the recursion
POSITIONS = 10_000
MOST_POSITIONS = 2_000_000  # the whole tree is kept, and this is a few hundred megabytes


@dataclass(frozen=True)
class Combination:
    attempts: list[Step]
    """The first moves that were played, each with what was tried after it."""
    proof: Step | None
    """The first move of a mate, with an answer to every reply."""
    positions: int
    exhausted: bool
    """There is no mate, and nothing left to try."""

    @property
    def line(self) -> list[chess.Move]:
        """The mate against the defense that lasts longest."""
        line, attack = [], self.proof
        while attack:
            line.append(attack.move)
            if not attack.steps:
                break
            reply = max(attack.steps, key=lambda reply: moves_to_mate(answer_to(reply)))
            line.append(reply.move)
            attack = answer_to(reply)
        return line


def answer_to(reply: Step) -> Step:
    return next(attack for attack in reply.steps if attack.proved)


def moves_to_mate(attack: Step) -> int:
    return 1 + max((moves_to_mate(answer_to(reply)) for reply in attack.steps), default=0)


class Mater:
    def __init__(self, advice: Program, width: int = MOST_REPLIES, moves: int = MOST_MOVES) -> None:
        """A `width` of 0 allows the defender any number of replies."""
        self._adviser = Adviser(advice)
        self._width = width or 255
        self._moves = min(moves, LONGEST_MATE)

    def search(
        self, board: chess.Board, positions: int = POSITIONS, seconds: float = math.inf, *, interruptible: bool = False
    ) -> Combination:
        """Stops at the first mate that is proved, which need not be the shortest."""
        if positions > MOST_POSITIONS:
            raise InputError(f"The mating search can keep at most {MOST_POSITIONS:,} positions.")
        search = MatingSearch(board, self._adviser, self._width, self._moves)
        if not any(board.legal_moves):
            raise GameOverError(board.is_check())
        with contextlib.suppress(KeyboardInterrupt) if interruptible else contextlib.nullcontext():
            search.run(positions, seconds)
        root = search.root
        attempts = [attempt for attempt in root.steps if attempt.examined]
        return Combination(attempts, answer_to(root) if root.proved else None, search.positions, root.failed)
