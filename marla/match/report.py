"""A match's result, as text, as JSON and as PGN."""

import datetime
import math
import textwrap
from collections import Counter
from typing import Any

import chess

from marla.games.pgn.writing import as_pgn
from marla.games.words import line_sans
from marla.match.contestant import Reply
from marla.match.game import TIME_FORFEIT, PlayedGame
from marla.match.match import FIRST_ENTRANTS_COLORS
from marla.match.statistics import SPRT_BOUND, Tally
from marla.player.limits import Limits

LONGEST_REASON = 70


class Report:
    def __init__(
        self, first: str, second: str, limits: Limits, sprt: tuple[float, float] | None, *, keeps_games: bool
    ) -> None:
        self.tally = Tally()
        self._names = first, second
        self._limits = limits
        self._sprt = sprt
        self._endings: Counter[str] = Counter()
        self._time_losses = [0, 0]
        self._games: list[str] | None = [] if keeps_games else None

    def add(self, pair: list[PlayedGame]) -> None:
        games = list(zip(pair, FIRST_ENTRANTS_COLORS, strict=False))
        self.tally.add_pair([game.points(color) for game, color in games])
        for game, color in games:
            self._endings[game.reason] += 1
            self._time_losses[game.board.turn != color] += game.reason == TIME_FORFEIT
            if self._games is not None:
                self._games.append(self._game_text(game, color, len(self._games) + 1))

    def verdict(self) -> str | None:
        return self.tally.verdict(*self._sprt) if self._sprt else None

    def standing(self) -> str:
        tally, (low, high) = self.tally, self.tally.elo_interval()
        return (
            f"{tally.games} games: +{tally.wins} ={tally.draws} -{tally.losses}, {tally.score:.1%}, "
            f"Elo {tally.elo:+.0f} ({low:+.0f} to {high:+.0f})"
        )

    def summary(self) -> str:
        if not self.tally.games:
            return "No game was finished."
        lines = [
            " against ".join(self._names),
            self.standing(),
            "Endings: " + ", ".join(f"{reason} {count}" for reason, count in self._endings.most_common()),
            *(f"{name} ran out of time in {n}." for name, n in zip(self._names, self._time_losses, strict=True) if n),
        ]
        if self._sprt:
            elo0, elo1 = self._sprt
            finding = {"H1": f"{elo1:+g} Elo is accepted", "H0": f"{elo0:+g} Elo is accepted", None: "undecided"}
            ratio = self.tally.log_likelihood_ratio(elo0, elo1)
            lines.append(f"SPRT: {finding[self.verdict()]} (LLR {ratio:.2f}, bounds +/-{SPRT_BOUND:.2f})")
        return "\n".join(lines)

    def as_json(self) -> dict[str, Any]:
        """JSON has no infinity, so an Elo that is unbounded is null."""
        tally = self.tally
        elo, low, high = (elo if math.isfinite(elo) else None for elo in (tally.elo, *tally.elo_interval()))
        sprt = self._sprt and {"llr": tally.log_likelihood_ratio(*self._sprt), "verdict": self.verdict()}
        return {
            "players": self._names,
            "games": tally.games,
            "wins": tally.wins,
            "draws": tally.draws,
            "losses": tally.losses,
            "score": tally.score,
            "elo": elo,
            "elo_interval": [low, high],
            "endings": self._endings,
            "time_losses": self._time_losses,
            "sprt": sprt,
        }

    def pgn(self) -> str:
        return "".join(self._games or ())

    def _game_text(self, played: PlayedGame, first_color: chess.Color, number: int) -> str:
        start, moves = played.board.root(), played.board.move_stack
        white, black = self._names if first_color == chess.WHITE else reversed(self._names)
        clock = self._limits.clock
        tags = {
            "Event": "MARLA match",
            "Date": f"{datetime.date.today():%Y.%m.%d}",
            "Round": str(number),
            "White": _printable(white),
            "Black": _printable(black),
            "Result": played.result,
            "TimeControl": f"{clock.remaining:g}+{clock.increment:g}" if clock else "-",
            "Termination": played.termination,
        }
        if start != chess.Board():
            tags |= {"FEN": start.fen(), "SetUp": "1"}
        notes = {
            ply: [f"{{ {_commands(reply, start.turn == ply % 2)} }}"]
            for ply, reply in enumerate(played.replies, len(moves) - len(played.replies) + 1)
        }
        reason = textwrap.shorten(played.reason, LONGEST_REASON, placeholder="...").replace("}", "")
        notes.setdefault(len(moves), []).append(f"{{ {_printable(reason)} }}")
        return as_pgn(tags, line_sans(start, moves), start.ply(), notes, {})


def _commands(reply: Reply, mover: chess.Color) -> str:
    """The score after the move, for White, and the time that it took, as other programs read them."""
    minutes, milliseconds = divmod(round(1000 * reply.seconds), 60_000)
    elapsed = f"[%emt {minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}]"
    sign = 1 if mover == chess.WHITE else -1
    if reply.centipawns is None or reply.mate in (0, 1):
        return elapsed
    if reply.mate is None:
        return f"[%eval {sign * reply.centipawns / 100:.2f}] {elapsed}"
    return f"[%eval #{sign * (reply.mate - (reply.mate > 0))}] {elapsed}"


def _printable(value: str) -> str:
    return "".join(character if character.isprintable() else " " for character in value)
