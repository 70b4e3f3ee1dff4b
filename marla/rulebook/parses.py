"""The parser's cache on disk. It goes by the shapes of sentences, so one serves every rulebook."""

import json
from collections import UserDict
from functools import cache
from itertools import islice
from typing import Any

from marla.language.syntax.grammar import grammar_version
from marla.rulebook import cache as store

MOST_PARSES_KEPT = 10_000


class Parses(UserDict[str, Any]):
    """A run needs few of the parses, so each stays text until it is asked for."""

    def __init__(self) -> None:
        super().__init__()
        self._name = f"parses-{store.digest(grammar_version())}"
        for stored in store.copies(self._name):
            self.data |= store.from_json(stored)
        self._saved = len(self.data)

    def __getitem__(self, key: str) -> Any:
        return json.loads(self.data[key])

    def __setitem__(self, key: str, parse: Any) -> None:
        self.data[key] = store.to_json(parse).decode()

    def save(self) -> None:
        if len(self.data) > self._saved:
            self._saved = len(self.data)
            newest = islice(self.data.items(), max(0, self._saved - MOST_PARSES_KEPT), None)
            store.keep(self._name, store.to_json(dict(newest)))


@cache
def shared_parses() -> Parses:
    return Parses()
