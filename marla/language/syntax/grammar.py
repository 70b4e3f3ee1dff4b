"""The text of the grammars, and what can be known of them without Lark."""

import re
import zlib
from functools import cache

from marla.language.syntax.words import stem
from marla.resources import shipped

FILES = ("features.lark", "strategies.lark", "maxims.lark", "sequences.lark", "idioms.lark")


@cache
def grammar_text(idioms: bool = True) -> str:
    text = "\n".join(
        (shipped("grammars") / name).read_text(encoding="utf-8") for name in FILES[: None if idioms else -1]
    )
    return re.sub(r"//.*", "", text)


@cache
def grammar_version() -> str:
    return f"{zlib.crc32(grammar_text().encode()):08x}"


@cache
def keywords(idioms: bool = True) -> dict[str, str]:
    """The grammars' own words, by stem."""
    return {stem(word): word for word in reversed(re.findall(r'"([^"]+)"', grammar_text(idioms)))}
