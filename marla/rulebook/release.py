"""What the first release shipped. A stored rulebook may count on any of it, and knows nothing of what came later."""

import json
from collections.abc import Iterable
from functools import cache, cached_property

from marla.language.syntax.sentences import Sentence
from marla.rulebook.cache import digest
from marla.rulebook.includes import SourceFile
from marla.rulebook.locations import shipped_folder

RECORD = "released.json"  # for each shipped file, the key and the wording of each of its sentences. It never changes


def wording(sentence: Sentence) -> str:
    """The same for two sentences that differ only in their names, reasons, spacing and capitals."""
    return digest(*sentence.text[sentence.body : sentence.body_end].lower().split())[:8]


class Release:
    """The sentences that a rulebook of these files had then, by their keys."""

    def __init__(self, files: Iterable[SourceFile]) -> None:
        self._files = files

    def had(self, key: tuple[str, str] | None) -> bool:
        return key in self._wordings

    def had_among_terms(self, key: tuple[str, str]) -> bool:
        """Whether `Include the standard terms.` brought it."""
        return key[1] in _record()["terms"].get(key[0], ())

    def had_as_it_is(self, key: tuple[str, str] | None, sentence: Sentence) -> bool:
        return key in self._wordings and self._wordings[key] == wording(sentence)

    def had_otherwise(self, key: tuple[str, str] | None, sentence: Sentence) -> bool:
        return self.had(key) and not self.had_as_it_is(key, sentence)

    @cached_property
    def _wordings(self) -> dict[tuple[str, str] | None, str]:
        return {
            (kind, name): words
            for file in self._files
            for kind, names in _record().get(file.shipped_as.removesuffix(".maxims"), {}).items()
            for name, words in names.items()
        }


@cache
def _record() -> dict[str, dict[str, dict[str, str]]]:
    record: dict[str, dict[str, dict[str, str]]] = json.loads((shipped_folder() / RECORD).read_bytes())
    return record
