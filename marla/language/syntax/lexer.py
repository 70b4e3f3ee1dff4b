"""Words to tokens, by the longest name that the vocabulary knows."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from marla.language.syntax.grammar import keywords
from marla.language.syntax.lexicon import PARTICLES
from marla.language.syntax.numbers import leading_number
from marla.language.syntax.vocabulary import Senses, Vocabulary
from marla.language.syntax.words import Word

SAN = re.compile(r"[kqrbn]?[a-h]?[1-8]?x?[a-h][1-8](=?[qrbn])?|[o0]-[o0](-[o0])?")
LETTERS = re.compile(r"(?:[a-h]-|[b-h])(?: (?:, or|, and|,|or|and) [a-h]-?)+[ -]?(file|pawn)\b")
NO_SENSES: Senses = {}


class Token(NamedTuple):
    classes: frozenset[str]  # its word classes, and its stem if that is one of the grammar's own words
    senses: Senses
    words: Sequence[Word]
    position: int  # the index of its first word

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
        if not senses and (whole := _with_shared_ending(stems, index)):
            senses = vocabulary.senses[whole,]
        if length == 1 and (number := leading_number([word.text for word in words[index : index + 2]])):
            length, senses = number[1], senses | {"NUMBER": number[0]}
        elif length == 1 and not text.isalpha() and SAN.fullmatch(text):
            senses = senses | {"SAN": _as_a_move(words[index])}
        if "VERB" in senses and text.endswith("s") and not stems[index].endswith("s"):
            # "attacks" says what a man does, and is never advice.
            senses = {"DOES" if word_class == "VERB" else word_class: sense for word_class, sense in senses.items()}
        classes = frozenset([*senses, stems[index]] if length == 1 and stems[index] in own_words else senses)
        tokens.append(Token(classes, senses, words[index : index + length], index))
        index += length
    return tokens


def _with_shared_ending(stems: tuple[str, ...], index: int) -> str:
    """For the "c-" of "the c- or d-file", "c-file"."""
    series = LETTERS.match(" ".join(stems[index : index + 18]))
    return f"{stems[index][0]}-{series[1]}" if series else ""


def _as_a_move(word: Word) -> str:
    """Letter case matters only here: Bxc3 is a bishop's move, and bxc3 a pawn's."""
    text = word.text
    if text[0] in "o0":
        return text.replace("0", "o").upper()
    is_pawns = re.fullmatch(r"b[1-8].?.?|bx?[ac][1-8].?.?", text) and not (word.is_capital and not text[1].isdigit())
    is_pawns = is_pawns and not re.fullmatch(r"b[1-8]x?[a-h][1-8]", text)
    return re.sub(
        r"(?<=[18=])[qrbn]$",
        lambda man: man[0].upper(),
        text.capitalize() if text[0] in "kqrbn" and not is_pawns else text,
    )


def _longest_name(
    stems: tuple[str, ...], index: int, vocabulary: Vocabulary, barred: Container[tuple[int, int]]
) -> tuple[int, Senses]:
    for length in range(min(vocabulary.longest.get(stems[index], 0), len(stems) - index), 0, -1):
        senses = vocabulary.senses.get(stems[index : index + length])
        if senses and (index, length) not in barred and not _takes_too_much(stems, index + length, senses, vocabulary):
            return length, senses
    return 1, NO_SENSES


def _takes_too_much(stems: tuple[str, ...], end: int, senses: Senses, vocabulary: Vocabulary) -> bool:
    """Whether a verb's particle belongs to what follows: "move away from", "push forward pawns"."""
    pair = stems[end - 1 : end + 1]
    if pair[0] not in PARTICLES or len(pair) < 2 or senses.keys().isdisjoint(("VERB", "GERUND", "PARTICIPLE")):
        return False
    return pair in (("away", "from"), ("out", "of")) or pair in vocabulary.senses
