"""An opening repertoire: the moves of some games and their variations, which MARLA plays whatever they cost."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from marla.errors import InputError
from marla.games.book import OpeningBook
from marla.games.book.building import build_book
from marla.games.pgn import Game

MOST_PLIES = 200


@contextmanager
def opened_repertoire(games: Iterable[Game]) -> Iterator[tuple[OpeningBook, int]]:
    """Gives the book, and the number of variations that could not be read to their end."""
    built = build_book(games, MOST_PLIES, min_games=1, min_extended=1)
    if not built.moves:
        raise InputError("The repertoire has no moves.")
    with TemporaryDirectory() as folder:
        path = Path(folder, "repertoire.bin")
        path.write_bytes(built.content)
        with closing(OpeningBook(path)) as book:
            yield book, built.unread_variations
