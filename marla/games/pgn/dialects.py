"""Piece letters other than English capitals. A game is taken only if every dialect that fits gives the same moves."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import chess

from marla.games.replay import Replay

ENGLISH = "KQRBN"
ANY_CASE = "English in any letter case"
NULL_MOVES = {"--", "Z0", "0000", "@@@@", "<>", "null", "pass"}
# King, queen, rook, bishop and knight.
_PIECE_LETTERS = {
    "German": "KDTLS",  # and Scandinavian and Croatian
    "Dutch": "KDTLP",
    "French": "RDTFC",
    "Spanish": "RDTAC",  # and Italian and Catalan
    "Portuguese": "RDTBC",
    "Romanian": "RDTNC",
    "Polish": "KHWGS",
    "Czech": "KDVSJ",
    "Hungarian": "KVBFH",
    "Finnish": "KDTLR",
    "Icelandic": "KDHBR",
}


@dataclass(frozen=True)
class Reading:
    dialect: str
    words: list[str]
    any_case: bool
    replay: Replay


def read_as(dialect: str, start: chess.Board | None, words: list[str]) -> Reading:
    any_case = dialect == ANY_CASE
    return Reading(dialect, words, any_case, Replay(start, words, any_case))


def translations(words: list[str], expected: Container[str]) -> Iterator[tuple[str, list[str]]]:
    """Each other dialect that the words could be in, with the words in English. `expected` are the file's so far."""
    capitals = {letter for word in words for letter in word if letter.isupper()} - {"O"}
    for language, letters in _PIECE_LETTERS.items():
        # An English game's illegal rook move must not pass as a French king's.
        if capitals <= set(letters) and (language in expected or not capitals <= set(ENGLISH)):
            table = str.maketrans(letters, ENGLISH)
            yield language, [word.translate(table) for word in words]
    if "P" in capitals and capitals <= {*ENGLISH, "P"}:
        yield "English with P for pawns", [word.removeprefix("P") for word in words]
    if any(word.startswith("Np") for word in words):
        # The scanner has turned Cyrillic letters into English ones, a letter at a time.
        yield "Russian", [word.replace("Np", "K") for word in words]
    if _ignores_case(words, capitals):
        yield ANY_CASE, words


def _ignores_case(words: list[str], capitals: set[str]) -> bool:
    if not any(word[0] in ENGLISH for word in words):
        return capitals <= set(ENGLISH + "ABCDEFGHX")
    # Word and phones put a capital after a move number's full stop: "1. E4 e5".
    return any(
        word[0] in "kqrn" or (word[0] in "ABCDEFGH" and word[1:2].isdigit() and word.isupper()) for word in words
    )
