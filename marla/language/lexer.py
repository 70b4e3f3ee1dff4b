"""Words to tokens, by the longest name that the vocabulary knows."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from marla.language.grammar import keywords
from marla.language.numbers import leading_number
from marla.language.vocabulary import Senses, Vocabulary
from marla.language.words import Word

SAN = re.compile(r"[kqrbn]?[a-h]?[1-8]?x?[a-h][1-8](=?[qrbn])?|[o0]-[o0](-[o0])?")
NO_SENSES: Senses = {}


class Token(NamedTuple):
    classes: frozenset[str]  # its word classes, and its stem if that is one of the grammar's own words
    senses: Senses
    words: Sequence[Word]
    position: int  # of its first word

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end


def tokens_of(words: Sequence[Word], vocabulary: Vocabulary, barred: Container[tuple[int, int]] = ()) -> list[Token]:
    """`barred` has the index and length of each name that is not to be taken whole."""
    stems = tuple(word.stem for word in words)
    own_words = keywords()
    tokens = []
    index = 0
    while index < len(words):
        length, senses = _longest_name(stems, index, vocabulary, barred)
        text = words[index].text
        if length == 1 and (number := leading_number([word.text for word in words[index : index + 2]])):
            length, senses = number[1], senses | {"NUMBER": number[0]}
        elif length == 1 and not text.isalpha() and SAN.fullmatch(text):
            senses = senses | {"SAN": text}
        if "VERB" in senses and text.endswith("s") and not stems[index].endswith("s"):
            # "attacks" says what a man does, and is never advice.
            senses = {word_class: sense for word_class, sense in senses.items() if word_class != "VERB"}
        classes = frozenset([*senses, stems[index]] if length == 1 and stems[index] in own_words else senses)
        tokens.append(Token(classes, senses, words[index : index + length], index))
        index += length
    return tokens


def _longest_name(
    stems: tuple[str, ...], index: int, vocabulary: Vocabulary, barred: Container[tuple[int, int]]
) -> tuple[int, Senses]:
    for length in range(min(vocabulary.longest.get(stems[index], 0), len(stems) - index), 0, -1):
        senses = vocabulary.senses.get(stems[index : index + length])
        if senses and (index, length) not in barred:
            return length, senses
    return 1, NO_SENSES
