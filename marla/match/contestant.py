"""What a match needs of each side, and MARLA as one."""

from dataclasses import dataclass
from typing import Protocol

import chess

from marla.player.limits import Clock, Limits
from marla.player.player import Player

HASH_MEGABYTES = 32


class Forfeit(Exception):
    """A contestant crashed, hung or played an illegal move."""


@dataclass(frozen=True)
class Reply:
    move: chess.Move
    centipawns: int | None
    seconds: float
    mate: int | None = None


class Contestant(Protocol):
    def new_game(self) -> None: ...

    def play(self, board: chess.Board, limits: Limits, their_clock: Clock | None) -> Reply: ...

    def close(self) -> None: ...


class MarlaContestant:
    def __init__(self, player: Player) -> None:
        self._player = player

    def new_game(self) -> None:
        self._player.new_game()

    def play(self, board: chess.Board, limits: Limits, their_clock: Clock | None) -> Reply:
        choice = self._player.think(board, limits)
        return Reply(choice.move, choice.centipawns if choice.depth else None, choice.seconds, choice.mate)

    def close(self) -> None:
        self._player.stop()
