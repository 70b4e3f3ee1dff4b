"""Whole sentences to offer in place of one that was not taken: repairs of it, and the primer's nearest."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from marla.language.plain import understand
from marla.language.problems import LanguageError
from marla.language.reader import Reader
from marla.language.syntax.grammar import keywords
from marla.language.syntax.mistakes import NAMED_CLASSES
from marla.language.syntax.sentences import Sentence, split
from marla.language.syntax.words import stem
from marla.rulebook import locations
from marla.rulebook.includes import SourceFile, gather, rulebook_text
from marla.rulebook.names import one_line, words_key

MOST_OFFERS = 3
MOST_WORDS = 80  # a longer text is no one piece of advice
MOST_REPAIRS_TRIED = 3
MOST_PRIMER_TRIED = 8
RELATED = 0.38  # the least likeness of a primer sentence that is offered, where 1 is the same words
TELLING = 2.0  # the least rarity of the shared words: "move" or "piece" alone relates nothing
_FORBIDDING = re.compile(r"\b(?:never|(?:do|should|must|try)(?: not|n['’]?t)|(?<!to )avoid|beware)\b", re.IGNORECASE)
_WARNING = re.compile(r"(?:^|, )\s*(?:try not to|don't|do not|never|avoid)\b|\bliabilit", re.IGNORECASE)
_FAULT = re.compile(r"\b(?:bad|badly|weak|weakness|poor|poorly|dim|grim|wrong|mistake|risky)\b", re.IGNORECASE)
_CASES = re.compile(r", depending on [^,.]*")  # they say nothing until they are trained
_WORD = re.compile(r"[A-Za-z]+\d?")
_FILLER = """a about after all also always an and any are as at avoid be because before being best better but by can
could did do does don dont each else even ever every first for from generally get good had has have how i idea if
important in into is it its just
quickly least let ll make many may more most much must my never no not of off often on once one
only opponent or other our out own play player possible prefer re really remember s safely should so some soon t than
that the their them then there these they this those to too try unless until up use usually very want was we well were
what when whenever where which while who will with would you your friendly enemy man men chess game"""
_SYNONYMS = {
    "trade": "exchange exchanging exchanged swap swapping trading traded simplify",
    "center": "centre central centralise centralize centralized centralised middle",
    "develop": "development developing developed undeveloped",
    "castle": "castling castled",
    "endgame": "ending",
    "rim": "edge",
    "defend": "protect protected defended defending guard defense defence",
    "loose": "undefended unprotected",
    "advance": "push pushed pushing advancing advanced",
    "capture": "take taking grab capturing",
    "attack": "attacking attacked",
    "active": "activate activity",
    "ahead": "winning",
    "seventh": "7th",
    "passed": "passer",
    "pin": "pinned pinning",
    "double": "doubled doubling",
    "connect": "connected connecting",
    "move": "moving moved put place placed belong",
}
_FILLER_WORDS = frozenset(_FILLER.split())
_USUAL_WORD = {stem(word): stem(usual) for usual, words in _SYNONYMS.items() for word in words.split()}


class _Indexed(NamedTuple):
    sentence: Sentence
    name: frozenset[str]
    advice: frozenset[str]
    reason: frozenset[str]
    warns: bool


def offers_for(text: str, candidates: Iterable[str], reader: Reader, names: Container[str] = ()) -> list[str]:
    """Each reads with this reader. `names` are the keys of the rulebook's names, which no offer will take over."""
    if len(text.split()) > MOST_WORDS:
        return []
    seen: set[str] = set()
    offers = []
    repairs, guesses = list(islice(_respelled(text, reader), 1)), list(candidates)
    # The reader's guesses leave a misspelled word out. They never take the last place from the primer.
    first, others = (repairs + guesses[:1], []) if repairs else (guesses[:2], guesses[2:])
    for offer in map(one_line, chain(first, _from_the_primer(text, names), others)):
        if (meaning := _paraphrase(offer, reader)) and meaning not in seen:
            seen.add(meaning)
            offers.append(offer)
            if len(offers) == MOST_OFFERS:
                break
    return offers


def _paraphrase(text: str, reader: Reader) -> str | None:
    try:
        return " ".join(reader.read(sentence).paraphrase for sentence in split(text))
    except LanguageError:
        return None


def _respelled(text: str, reader: Reader) -> Iterator[str]:
    names = chain(keywords().values(), *map(reader.vocabulary.names, NAMED_CLASSES))
    known = sorted({word for name in names for word in _WORD.findall(name.lower())})
    stems = set(map(stem, known))
    body = split(text)[0].body if split(text) else 0
    repairs = {
        word: repair
        for word in _WORD.findall(text, body)
        if stem(word.lower()) not in stems and word.lower() not in _FILLER_WORDS and (repair := _spelling(word, known))
    }
    # A word that the strict reader lacks may be spelled rightly, so each repair is also tried alone.
    choices = [repairs] * bool(repairs) + [{word: repairs[word]} for word in repairs if len(repairs) > 1]
    for choice in choices[:MOST_REPAIRS_TRIED]:
        repaired = text[:body] + _replaced(text[body:], choice)
        if _paraphrase(repaired, reader):
            yield repaired
        elif sentences := understand(repaired, reader).sentences:
            yield " ".join(sentences)


def _replaced(text: str, words: dict[str, str]) -> str:
    return _WORD.sub(lambda word: words.get(word[0], word[0]), text)


def _spelling(word: str, known: Iterable[str]) -> str | None:
    """The known word that is a slip of the fingers away, in the same number and letter case."""
    if len(word) < 4:
        return None
    alike = [form for each in known if each[0] == word[0].lower() for form in (each, f"{each}s")]
    found = process.extract(word.lower(), alike, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8))
    if not found:
        return None
    best = min(found, key=lambda each: (each[1], sorted(each[0]) != sorted(word.lower())))[0]
    return best.capitalize() if word[0].isupper() else best


def _from_the_primer(text: str, names: Container[str]) -> Iterator[str]:
    for sentence in islice(_nearest(text), MOST_PRIMER_TRIED):
        # Under its own name it would replace the included one, and lose that one's trained weights.
        is_included = sentence.name is not None and words_key(sentence.name) in names
        yield _CASES.sub("", one_line(sentence.text[sentence.body * is_included :]))


def _nearest(text: str) -> list[Sentence]:
    """Rare words count for most, and a word in a name for more than one in a reason."""
    primer, rarity = _primer()
    words = {word if word in rarity or len(word) < 5 else _spelling(word, rarity) or word for word in _content(text)}
    forbids, finds_fault = bool(_FORBIDDING.search(text)), bool(_FAULT.search(text))
    unheard_of = math.log(len(primer)) / 2

    def weight(some: Iterable[str]) -> float:
        return math.fsum(rarity.get(word, unheard_of) for word in some)

    def likeness(each: _Indexed) -> float:
        in_name, in_advice = words & each.name, words & each.advice - each.name
        in_reason = words & each.reason - each.name - each.advice
        shared = in_name | in_advice
        if weight(shared) < TELLING or (len(shared) == 1 and each.name != shared and len(words) > 1):
            return 0
        said = (weight(in_name) + 0.8 * weight(in_advice) + 0.5 * weight(in_reason)) / weight(words)
        less, more = sorted(weight(words & part) / (weight(part) or 1) for part in (each.name, each.advice))
        meant = 0.6 * more + 0.4 * less
        if each.warns != forbids and not finds_fault:
            # In the very same words it is the opposite. In others it may be the remedy.
            return 0 if max(said, more) > 0.75 else 0.7 * math.sqrt(said * meant)
        return math.sqrt(said * meant)

    scored = sorted(((likeness(each), each.sentence) for each in primer), key=lambda pair: -pair[0])
    return [sentence for score, sentence in scored if score >= max(RELATED, 0.75 * scored[0][0])]


def _content(text: str) -> frozenset[str]:
    stems = (stem(word) for word in _WORD.findall(text.lower()) if word not in _FILLER_WORDS)
    return frozenset(_USUAL_WORD.get(each, each) for each in stems)


@cache
def _primer() -> tuple[list[_Indexed], dict[str, float]]:
    """Its maxims and valuations, and each word's inverse document frequency."""
    path = locations.shipped_path("primer")
    files, _ = gather(SourceFile(path, split(rulebook_text(path), str(path))))
    primer = []
    for sentence in (sentence for file in files for sentence in file.sentences if sentence.directive is None):
        advice = _CASES.sub("", one_line(sentence.text[sentence.body : sentence.body_end]))
        name, reason = _content(sentence.name or advice), _content(sentence.because or "")
        primer.append(_Indexed(sentence, name, _content(advice), reason, bool(_WARNING.search(advice))))
    counts = Counter(word for each in primer for word in each.name | each.advice | each.reason)
    return primer, {word: math.log(len(primer) / count) for word, count in counts.items()}
