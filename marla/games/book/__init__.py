"""Opening books in the Polyglot format."""

from marla.games.book.reading import OpeningBook

__all__ = ["OpeningBook"]
