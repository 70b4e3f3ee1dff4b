"""Saying why words cannot be read: what is wrong, what could have come next, and what may have been meant."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from marla.language.earley import grammar
from marla.language.grammar import keywords
from marla.language.lexer import Token, tokens_of
from marla.language.parser import Parser
from marla.language.problems import Mistake
from marla.language.vocabulary import Vocabulary
from marla.language.words import Word, gerund, listed, stems

NAMED_CLASSES = ("NOUN", "ADJECTIVE", "FUNCTION", "VERB", "GERUND", "CLAUSE", "PHASE")
# The words that could come next are summed up by these, in this order. Each needs all the classes that it lists.
SUMMARIES = [
    ({"VERB"}, 'a verb such as "move" or "capture"'),
    ({"GERUND"}, 'a verb in -ing such as "moving"'),
    ({"CLAUSE"}, 'a condition such as "you have a rook"'),
    ({"NOUN"}, 'a man or a place such as "knight" or "e4"'),
    ({"ADJECTIVE"}, 'an adjective such as "pinned"'),
    ({"is", "attack", "can"}, 'a verb such as "is", "attacks" or "can"'),
    ({"that", "next"}, 'a description such as "that is attacked" or "next to ..."'),
    ({"behind", "next"}, 'a position such as "on ..." or "behind ..."'),
    ({"safely"}, 'how to move, such as "to ...", "with ..." or "safely"'),
    ({"SAN"}, 'a move such as "e4" or "Nf3"'),
    ({"PHASE"}, 'a phase such as "the endgame"'),
]
WORTH_NAMING = ("asset", "liability", "worth", ",", ")", "unless", "than", "then")
MOST_WORDS_LISTED = 8
CLOSE_ENOUGH = 0.72
OFF_THE_BOARD = re.compile(r"[a-z]\d\d?")
PAST_THE_EIGHTH = re.compile(r"ninth|tenth|eleventh|twelfth|zeroth|\d+(st|nd|rd|th)")


def unreadable(text: str, words: Sequence[Word], rule: str, parser: Parser, end: int) -> Mistake:
    tokens = tokens_of(words, parser.vocabulary)
    stuck = grammar(parser.cache).stuck([token.classes for token in tokens], rule)
    following = f"What could come next is {in_plain_words(stuck.expected)}" if stuck.expected else "It could end there"
    if stuck.at >= len(tokens):
        what = "there is nothing here to read" if not tokens else "the sentence stops too soon"
        if rule == "statement" and tokens and words[0].text in ("if", "when", "whenever") and "," in stuck.expected:
            what = "the condition has no advice after it"
        return Mistake(f"{what}. {following}.", end)
    token = tokens[stuck.at]
    unknown = next((later for later in tokens[stuck.at :] if not later.classes), None)
    shown = _shown(text, token.words)
    if unknown is token:
        return Mistake(f"{_unknown(text, words, token, stuck.expected, parser.vocabulary)} {following}.", token.start)
    message = f"{shown} cannot come here. {following}."
    if unknown:
        message += f" Further on, {_unknown(text, words, unknown, frozenset(), parser.vocabulary)}"
    elif nearest := _nearest(words, token, stuck.expected, parser.vocabulary, anything=False):
        message += f' Did you mean "{nearest[1]}"?'
    return Mistake(message, token.start)


def in_plain_words(expected: frozenset[str]) -> str:
    options = [words for needed, words in SUMMARIES if needed <= expected]
    own = sorted(keywords()[word] for word in expected if word in keywords())
    if "NUMBER" in expected and "NOUN" not in expected and len(own) < MOST_WORDS_LISTED:
        options.append("a number")
    if options and len(own) > MOST_WORDS_LISTED:
        own = [word for word in WORTH_NAMING if word in expected]
    elif len(own) > 2 * MOST_WORDS_LISTED:
        own = own[: 2 * MOST_WORDS_LISTED]
    options = options[:4] + ["a comma" if word == "," else f'"{word}"' for word in own]
    return (
        listed(options, "or")
        if len(options) < 3 or " or " not in "".join(options)
        else "; ".join(options[:-1]) + f"; or {options[-1]}"
    )


def _shown(text: str, words: Sequence[Word]) -> str:
    spelled = " ".join(text[words[0].start : words[-1].end].split())[:60]
    return '"' + "".join(char if char.isprintable() else ascii(char)[1:-1] for char in spelled) + '"'


def _unknown(text: str, words: Sequence[Word], token: Token, expected: frozenset[str], vocabulary: Vocabulary) -> str:
    shown, word = _shown(text, token.words), token.words[0].text
    if OFF_THE_BOARD.fullmatch(word):
        return f"there is no square {shown}: they run from a1 to h8."
    if PAST_THE_EIGHTH.fullmatch(word):
        return f"there is no {shown} rank: they run from the first to the eighth."
    if nearest := _nearest(words, token, expected, vocabulary, anything=True):
        return f'{_shown(text, nearest[0])}: did you mean "{nearest[1]}"?'
    if not word[0].isalnum():
        return f"{shown} has no meaning in a sentence."
    return f"{shown} is not a known word. If it is a chess idea, define it first."


def _nearest(
    words: Sequence[Word], token: Token, expected: frozenset[str], vocabulary: Vocabulary, anything: bool
) -> tuple[Sequence[Word], str] | None:
    """The words round the token that are most like a known name, and that name."""
    best, found = CLOSE_ENOUGH if anything else 0.8, None
    own = " ".join(word.text for word in token.words)
    for name, fits in _known_names(expected, vocabulary):
        parts = name.replace("-", " ").split()
        for offset, part in enumerate(parts if fits or anything else ()):
            start = token.position - offset
            around = words[max(start, 0) : start + len(parts)]
            others = [word.stem for index, word in enumerate(around) if index != offset]
            if (
                start < 0
                or part == own
                or (parts[1:] and others != list(stems(" ".join(parts[:offset] + parts[offset + 1 :]))))
            ):
                continue
            likeness = _likeness(own, part) + 0.05 * fits + 0.04 * (len(parts) - 1)
            if likeness > best + 0.05 * (not anything):
                best, found = likeness, (around, name)
    return found


def _likeness(word: str, known: str) -> float:
    if abs(len(word) - len(known)) > 3 or not known.isalpha():
        return 0
    ratio = SequenceMatcher(None, word, known).ratio()
    return max(ratio, 0.85) if len(word) > 2 and sorted(word) == sorted(known) and ratio > 0.6 else ratio


def _known_names(expected: frozenset[str], vocabulary: Vocabulary) -> Iterable[tuple[str, bool]]:
    """Each name, and whether it could come here."""
    for word_class in NAMED_CLASSES:
        for name in vocabulary.names(word_class):
            yield gerund(name) if word_class == "GERUND" else name, word_class in expected
    yield from ((word, stem in expected) for stem, word in keywords().items())
