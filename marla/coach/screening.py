"""A small fixed search for a game's clear mistakes. A player and the peers get the same one, so that they compare."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import chess

from marla.coach.assessment import Assessment, careful_player, is_drawn, is_in_the_book, leading_to
from marla.games.pgn import Game
from marla.games.words import after
from marla.player.choice import Variation
from marla.player.limits import Limits
from marla.probability import winning_chances
from marla.rulebook.book import Rulebook
from marla.rulebook.locations import shipped_path

# maxims/peers.json holds what these give. After changing one, run training/peers.py again.
FIRST_NODES, SECOND_NODES = 1_000, 6_000
SUSPECT_LOSS, CLEAR_LOSS = 0.1, 0.15  # in winning chances. A knight given away in the opening loses about 0.2
CENTIPAWNS_PER_LOGIT = 270

HISTORY = 100  # plies that a board keeps: enough for the fifty-move rule, while a long game takes linear time


@dataclass(frozen=True)
class ScreenedGame:
    game: Game
    centipawns: list[int]  # for the mover, before each move
    mistakes: dict[int, Assessment]  # by the plies played before the move


@cache
def standard_valuations() -> Rulebook:
    return Rulebook.load(shipped_path("valuations"))


class Screener:
    """Searches by the standard valuations alone, whatever the user's rulebook is."""

    def __init__(self) -> None:
        self._player = careful_player(standard_valuations())

    def screened(self, game: Game, colors: Sequence[chess.Color] = chess.COLORS) -> ScreenedGame:
        """A side's mistakes are the same whether or not the other side's are asked for."""
        self._player.new_game()
        firsts = [self._player.think(board, Limits(nodes=FIRST_NODES)) for _, board, _ in turns(game)]
        mistakes = {}
        for ply, board, move in turns(game):
            if ply + 1 < len(firsts) and _loss(firsts[ply], leading_to(move, firsts[ply + 1])) < SUSPECT_LOSS:
                continue
            if board.turn in colors and (mistake := self._mistake(board, move)):
                mistakes[ply] = mistake
        return ScreenedGame(game, [first.centipawns for first in firsts], mistakes)

    def _mistake(self, board: chess.Board, move: chess.Move) -> Assessment | None:
        later, limits = after(board, [move]), Limits(nodes=SECOND_NODES)
        if later.is_checkmate():
            return None
        self._player.new_game()
        found = self._player.think(board, limits)
        if found.move == move:
            return None
        best = Variation(found.line, found.centipawns, found.mate, found.depth)
        is_over = is_drawn(later)
        played = Variation([move], 0, None, 1) if is_over else leading_to(move, self._player.think(later, limits))
        is_clear = _loss(best, played) >= CLEAR_LOSS and not is_in_the_book(board, played)
        return Assessment(best, played) if is_clear else None


def turns(game: Game) -> Iterator[tuple[int, chess.Board, chess.Move]]:
    """Yields each move's ply, the board before it, and the move. The board is reused."""
    board = game.start
    for ply, move in enumerate(game.moves):
        yield ply, board, move
        board.push(move)
        if len(board.move_stack) >= 2 * HISTORY:
            board = board.copy(stack=HISTORY)


def _loss(best: Variation, played: Variation) -> float:
    before, later = (winning_chances(line.centipawns, CENTIPAWNS_PER_LOGIT) for line in (best, played))
    return before - later
