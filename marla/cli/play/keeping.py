"""Keeping a game safe: in the user's data folder, and in any file that they name."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import chess

from marla.cli.output import note
from marla.errors import InputError
from marla.interactive.contest import Contest
from marla.interactive.saved_games import Scoresheet, games_folder, last_game_in, last_game_path, new_game_path


class Keeper:
    def __init__(self, save: str | None, own: Scoresheet | None = None, written: str = "") -> None:
        """`written` is the game's text as it was last saved. A file that cannot take it is refused now."""
        self._own = own or Scoresheet(new_game_path())
        self._named: dict[Path, Scoresheet] = {}
        self._failed: set[Scoresheet] = set()
        self._is_begun = own is not None
        if save is not None:
            self.add(save, written)

    @classmethod
    def resuming(cls, file: str | None, save: str | None) -> tuple[Contest, Keeper]:
        path = file or last_game_path()
        game = last_game_in(path)
        contest = Contest.resumed(game)
        if ending := contest.ending:
            raise InputError(f"There is nothing to resume in {path}. {ending.cause}: {ending.result}.")
        return contest, cls(save, None if file else Scoresheet(path, game.text), game.text)

    @property
    def path(self) -> Path | None:
        """Where the game is safe, if anywhere. A file that the user named comes first."""
        sheets = [*reversed(self._named.values()), self._own]
        return next((sheet.path for sheet in sheets if sheet not in self._failed and sheet.path.is_file()), None)

    @property
    def can_be_resumed(self) -> bool:
        """Without naming a file."""
        return self._is_begun and self._own not in self._failed

    def add(self, file: str, written: str = "") -> Scoresheet:
        sheet = Scoresheet("/dev/stdout" if file == "-" else file, written)
        sheet.check()
        return self._named.setdefault(sheet.path.resolve(), sheet)

    def keep(self, contest: Contest, *, for_good: bool = False, asked: bool = False) -> None:
        """A file that cannot be written is reported once, and the game goes on."""
        # A game that was opened and left at once must not hide the last real one.
        is_blank = contest.board == chess.Board() and any(games_folder().glob("*.pgn"))
        self._is_begun = self._is_begun or asked or not is_blank
        sheets = [sheet for sheet in self._named.values() if for_good or not sheet.is_stream]
        if self._is_begun:
            with suppress(OSError):
                games_folder().mkdir(parents=True, exist_ok=True)
            sheets.insert(0, self._own)
        pgn = contest.pgn()
        for sheet in sheets:
            try:
                sheet.write(pgn)
                self._failed.discard(sheet)
            except (InputError, OSError) as error:
                if sheet not in self._failed:
                    self._failed.add(sheet)
                    note(f"Warning: {error}")
