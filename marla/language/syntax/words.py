"""Text to words, with letter case, number, contractions and British spelling evened out."""

import re
from functools import lru_cache
from typing import NamedTuple

APOSTROPHES = str.maketrans("’‘ʼ´`‐‑‒–−", "'''''-----")
WORD = re.compile(
    r"""
      [a-h][1-8]-[a-h][1-8]\b
    | \b[a-h]-(?:files?\b|pawns?\b|(?=[\s,]))
    | \b[o0]-[o0](?:-[o0])?\b
    | \d*\.\d+
    | [^\W_]+(?:'[^\W_]+|=[qrbn]\b)*
    | (?<![^\W_])-|-(?![^\W_])
    | [^\s\-\u200b\ufeff]
    """,
    re.VERBOSE | re.IGNORECASE,
)
CONTRACTIONS = {"cannot": ("can", "not"), "can't": ("can", "not"), "won't": ("will", "not")}
ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'m": "am"}
SHORT_FOR_IS = {"it's", "that's", "there's", "he's", "she's"}
IRREGULAR = {
    "an": "a",
    "the": "a",
    "are": "is",
    "am": "is",
    "were": "was",
    "have": "has",
    "does": "do",
    "goes": "go",
    "men": "man",
    "defence": "defense",
    "defences": "defense",
    "offence": "offense",
    "grey": "gray",
}
IRREGULAR_PARTICIPLES = {
    "take": "taken",
    "give": "given",
    "drive": "driven",
    "break": "broken",
    "withdraw": "withdrawn",
    "win": "won",
    "bring": "brought",
    "make": "made",
    "keep": "kept",
    "get": "got",
    "send": "sent",
    "lose": "lost",
    "put": "put",
    "hit": "hit",
    "cut": "cut",
    "run": "run",
    "hold": "held",
    "hang": "hung",
    "build": "built",
}
NOT_PLURAL = re.compile(r".?.s|.*(ss|us)|this")
BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in [
        (r"(?<=...)our", "or"),
        (r"(?<=..[tv])re$", "er"),
        (r"(?<=....)is(?=e$|ed$|ing$|ation$)", "iz"),
        (r"oeu", "eu"),
        (r"(?<=...e)ll(?=ed$|ing$)", "l"),
    ]
]


class Word(NamedTuple):
    text: str  # in lower case
    stem: str
    start: int
    end: int
    is_capital: bool = False


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """The form that a word shares with its plural and its other spellings."""
    if word in IRREGULAR:
        return IRREGULAR[word]
    if word.endswith("s") and not NOT_PLURAL.fullmatch(word):
        word = word[:-1]
    # Both "boxes" and "box", both "niches" and "niche", must end up alike.
    word = re.sub(r"(?<=..)ie$", "y", re.sub(r"(ss|us|ch|sh|x|o)e$", r"\1", word))
    for pattern, american in BRITISH:
        word = pattern.sub(american, word)
    return word


@lru_cache(maxsize=4096)
def _spelled_out(word: str) -> tuple[str, ...]:
    if word in CONTRACTIONS:
        return CONTRACTIONS[word]
    if word.endswith("'s"):
        return word[:-2], "is" if word in SHORT_FOR_IS else "'s"
    for ending, full in ENDINGS.items():
        if word.endswith(ending) and word != ending:
            return word.removesuffix(ending), full
    return (word,)


def scan(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    """A hyphen between words counts as a space. Every other mark is a word of its own, so that none is skipped."""
    plain = text if text.isascii() and "`" not in text else text.translate(APOSTROPHES)
    return [
        Word(part, stem(part), *match.span(), match[0][0].isupper())
        for match in WORD.finditer(plain, start, len(text) if end is None else end)
        for part in _spelled_out(match[0].casefold())
    ]


def stems(text: str) -> tuple[str, ...]:
    return tuple(word.stem for word in scan(text))


def gerunds(verb: str) -> set[str]:
    """Every way in which a verb's -ing form might be spelled."""
    return {verb + "ing", verb + verb[-1] + "ing", verb.removesuffix("e") + "ing", verb.removesuffix("ie") + "ying"}


def gerund(verb: str) -> str:
    """The usual spelling of the -ing form of a verb, which may be several words."""
    first, space, rest = verb.partition(" ")
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]|.*trol", first):
        first += first[-1]
    elif re.fullmatch(r".+[^eio]e", first):
        first = first[:-1]
    return f"{first}ing{space}{rest}"


def participles(verb: str) -> set[str]:
    """Every way in which a verb's past participle might be spelled."""
    if verb in IRREGULAR_PARTICIPLES:
        return {IRREGULAR_PARTICIPLES[verb]}
    return {verb.removesuffix("e") + "ed", verb + verb[-1] + "ed", verb.removesuffix("y") + "ied"}


def with_article(words: str) -> str:
    return f"{'an' if re.match(r'(?!one|uni|use)[aeiou]|[fh]-', words, re.IGNORECASE) else 'a'} {words}"


def plural(noun: str) -> str:
    if re.search(r"\bman$", noun):
        return noun[:-3] + "men"
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    if re.search(r"(ss|us|ch|sh|x)$", noun):
        return noun + "es"
    return noun if noun.endswith("s") else noun + "s"
