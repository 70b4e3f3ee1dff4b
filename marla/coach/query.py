"""Takes a search apart: what holds in the position, and what "you" go on to play."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from marla.errors import InputError
from marla.language.problems import LanguageError
from marla.language.syntax.sentences import term_key
from marla.text import excerpt

if TYPE_CHECKING:
    from marla.rulebook.book import Rulebook

MOST_PARTS = 40
MOST_PARTS_OF_A_MOVE = 3  # "you fork a knight and a bishop" is two
_JOINT = re.compile(r"(,?\s+and\s+(?:then\s+(?=(?:you|I|we)\s))?)(?![^()]*\))", re.IGNORECASE)
_YOU = re.compile(r"(?:you|I|we)\s+((play\s+)?(.+))", re.IGNORECASE | re.DOTALL)


class Query(NamedTuple):
    condition: str
    strategies: list[str]  # the move played carries out each
    motifs: list[str]  # each begins with it


def read_query(text: str, book: "Rulebook") -> Query:
    """Each clause `you play ...` or `you STRATEGY` is taken out of the condition. A motif's name may stand alone."""
    reader, motifs = book.contents.notebook.reader, {term_key(each.title) for each in book.contents.of_kind("motif")}
    whole = text.strip().removesuffix(".")
    pieces = _JOINT.split(f"you play {whole}" if _motif_key(whole) in motifs else whole)
    if len(pieces) > 2 * MOST_PARTS:
        return Query(text, [], [])
    query, rest, start = Query(text, [], []), "", 0

    def take(clause: str) -> bool:
        if not (said := _YOU.fullmatch(clause)):
            return False
        if said[2] and _motif_key(said[3]) in motifs:
            query.motifs.append(_motif_key(said[3]))
            return True
        wordings = _ways_to_play(said[3]) if said[2] else [said[1]]
        strategy = next((wording for wording in wordings if _reads(reader.strategy, wording)), None)
        if strategy is None or (not said[2] and _reads(reader.condition, clause)):
            return False
        query.strategies.append(strategy)
        return True

    while start < len(pieces):
        stops = range(start + 1, min(start + 2 * MOST_PARTS_OF_A_MOVE, len(pieces) + 1), 2)
        stop = next((stop for stop in reversed(stops) if take("".join(pieces[start:stop]))), None)
        if stop is None:
            if (said := _YOU.fullmatch(pieces[start])) and said[2] and not _reads(reader.condition, pieces[start]):
                raise _unplayable(said[3], book)
            rest += (pieces[start - 1] if rest else "") + pieces[start]
        start = (stop or start + 1) + 1
    if not (query.strategies or query.motifs):
        return query
    if re.search(r"\bor\b", re.sub(r"\([^()]*\)", "", rest), re.IGNORECASE):
        raise InputError('Beside a move that you play, put each "or" with its two halves in parentheses.')
    return query._replace(condition=rest or "it is your move")


def _without_article(words: str) -> str:
    return re.sub(r"(?i)^(?:an?|the)\s+", "", words)


def _motif_key(words: str) -> str:
    return term_key(_without_article(words))


def _ways_to_play(words: str) -> Iterator[str]:
    """To play `d5`, `a pawn break`, `a check`, `a capture` or `a knight move`, each with its own verb."""
    bare = _without_article(words)
    yield from (f"play {words}", f"make {words}", f"give {bare}", bare)
    if of_a_man := re.fullmatch(r"(?i)(.+?)\s+move\b(.*)", words):
        yield f"move {of_a_man[1]}{of_a_man[2]}"


def _reads(read: Callable[[str], object], text: str) -> bool:
    with suppress(LanguageError):
        read(text)
        return True
    return False


def _unplayable(words: str, book: "Rulebook") -> InputError:
    message = f'{excerpt(words)} is not a move such as "d5", nor a kind of move such as "a check".'
    try:
        book.contents.motif(_without_article(words))
    except InputError as error:
        message += f" {error}"
    return InputError(message)
