"""Sentences that begin like one of the fixed templates, and then do not fit it."""

import re

from marla.language.limits import MOST_CHARACTERS
from marla.language.problems import Mistake
from marla.language.syntax.directives import MOST_PHASE_COUNT, Definition, Motif, directive_of, name_key
from marla.language.syntax.sentences import Sentence
from marla.language.syntax.words import scan

OPENINGS = {
    "include": 'write it as: Include the standard terms. or: Include "mine.maxims".',
    "forget": "write it as: Forget NAME.",
    "to": "a verb is defined like this: To blockade something, move a piece to the square directly ahead of it.",
}
EXAMPLE = 'write it as: Example: In "FEN", NAME advises MOVE. Or "warns against", or "ignores".'
WEIGHT = "write it as: NAME starts at weight 2. A weight is a number, and never negative."
NEAR_MISSES = {
    r"^\s*(the\s+)?search\s+asks\b": "write it as: The search asks NAME.",
    r"\bcounts?\s.*\btowards?\s+the\s+(middle|end)": (
        "write it as: A rook counts 2 toward the middlegame. The man is a pawn or a piece, and the count a whole "
        f"number from 0 to {MOST_PHASE_COUNT}."
    ),
    r"\baccept\s+(a\s+draw|draws)\b": (
        'write it as: After move 30, accept a draw when you stand at most 0.2 pawns better. Or "at least 1 pawn '
        'worse", or: Never accept a draw.'
    ),
}


def check_template(sentence: Sentence) -> None:
    if len(sentence.text) > MOST_CHARACTERS:
        return
    text, words = sentence.text[sentence.body : sentence.body_end], scan(sentence.text, sentence.body)
    if sentence.name and name_key(sentence.name) in ("example", "examples"):
        raise Mistake(EXAMPLE, words[0].start if words else 0)
    if not words:
        return
    if sentence.name and words[0].text in ("to", "a", "an") and isinstance(directive_of(text, None), Definition):
        raise Mistake("a definition is known by its term, and takes no name before it", 0)
    if sentence.name and isinstance(directive_of(text, None), Motif):
        raise Mistake("a combination is known by its own name, and takes no other before it", 0)
    if words[0].text in OPENINGS:
        raise Mistake(OPENINGS[words[0].text], words[0].start)
    for pattern, message in NEAR_MISSES.items():
        if re.search(pattern, text, re.IGNORECASE | re.DOTALL):
            raise Mistake(message, words[0].start)
    if weight := re.search(r"\bstarts?\s+(at|with)\s.*weight", sentence.text[: sentence.body_end], re.IGNORECASE):
        raise Mistake(WEIGHT, weight.start())
