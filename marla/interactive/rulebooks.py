"""How a saved game names its rulebook without naming the user's folders, and finds it again."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from marla.errors import InputError
from marla.files import data_folder, write_bytes
from marla.interactive.game import Game
from marla.rulebook import locations

_KEY = re.compile(r"[0-9a-f]{12}")


def name_rulebook(game: Game, path: Path) -> None:
    game.rulebook = game.rulebook_key = None
    if locations.is_shipped(path):
        game.rulebook = path.stem
    elif path != locations.own_rulebook():
        place = os.fsencode(path.parent.resolve() / path.name)
        game.rulebook, game.rulebook_key = path.name, hashlib.blake2b(place, digest_size=6).hexdigest()
        # Without the note, the game is still resumed from the rulebook's folder, or with -r.
        with suppress(InputError, OSError):
            _notes_folder().mkdir(parents=True, exist_ok=True)
            write_bytes(_notes_folder() / game.rulebook_key, place)


def rulebook_of(game: Game, game_file: str | None) -> Path:
    """A file is sought where it was, then beside the game, then in the working folder."""
    name, key = game.rulebook, game.rulebook_key
    if not name or (not key and name.lower() in locations.shipped_names()):
        return locations.locate(name or None)
    places = [Path(game_file or "").parent / name, Path(name)]
    if key and _KEY.fullmatch(key):
        with suppress(OSError):
            places.insert(0, Path(os.fsdecode((_notes_folder() / key).read_bytes())))
    for path in map(locations.locate, places):
        if os.path.isfile(path):
            return path
    raise InputError(f"This game was played with the rulebook {name}, which cannot be found. Say where it is with -r.")


def _notes_folder() -> Path:
    return data_folder() / "games" / "rulebooks"
