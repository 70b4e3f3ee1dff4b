"""Chooses among the strict sentences that a plain one could mean."""

from dataclasses import dataclass

from marla.language.problems import LanguageError
from marla.language.reader import Reader
from marla.language.syntax.sentences import Sentence


@dataclass(frozen=True)
class Understanding:
    sentences: tuple[str, ...] = ()  # strict sentences that it is sure of; empty if the text is not taken
    remarks: tuple[str, ...] = ()  # what was kept as a reason or set aside
    candidates: tuple[str, ...] = ()  # whole strict sentences that read, best first, when it is unsure


def understand(text: str, reader: Reader) -> Understanding:
    """What one sentence of plain English says."""
    try:
        reading = reader.read(Sentence(text))
    except LanguageError:
        return Understanding()
    return Understanding(candidates=(text,)) if reading.warnings else Understanding((text,))


def understand_condition(text: str, reader: Reader) -> str | None:
    """The condition in words that the strict reader takes, if it is sure of any."""
    try:
        reader.condition(text)
    except LanguageError:
        return None
    return text
