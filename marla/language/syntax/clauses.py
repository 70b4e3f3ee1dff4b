"""The forms of a named condition: said of the opponent, and denied."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from marla.language.meaning import Side
from marla.language.syntax.words import plural

Stems: TypeAlias = tuple[str, ...]
YOU: list[Stems] = [("you",), ("i",), ("we",)]
OPPONENT: list[Stems] = [("your", "opponent"), ("my", "opponent"), ("a", "opponent"), ("a", "enemy")]
OPPONENT += [("he",), ("she",), ("they",)]
YOURS: list[Stems] = [("your",), ("my",), ("our",)]
THEIRS: list[Stems] = [(*words, "'s") for words in OPPONENT[:4]]
THEIRS += [("a", "enemy"), ("a", "opposing"), ("their",), ("his",), ("her",)]
AUXILIARIES = {"is", "can", "may", "must"}
# Each subject with its counterpart, those that begin another last.
SUBJECTS = [(THEIRS[:4], YOURS), (OPPONENT[:3], YOU), (THEIRS, YOURS), (YOU, OPPONENT), (YOURS, THEIRS)]


def clause_variants(clause: Stems) -> Iterator[tuple[Stems, Side, bool]]:
    """Each way to say the clause, with whose point of view it is then judged from, and whether it is denied."""
    for same, opposite in SUBJECTS:
        subject = next((words for words in same if clause[: len(words)] == words), None)
        if subject is None:
            continue
        rest = clause[len(subject) :]
        verb_first = subject in YOU + OPPONENT[:3]
        for side, subjects, predicates in ((Side.YOU, same, [rest]), (Side.THEM, opposite, _swapped(rest))):
            for predicate in predicates:
                for words, negated in _denials(predicate, verb_first):
                    yield from (((*each, *words), side, negated) for each in subjects)
        return
    for words, negated in _denials(clause, verb_first=False):
        yield words, Side.YOU, negated


def _swapped(words: Stems) -> list[Stems]:
    if "your" not in words:
        return [words]
    return [tuple(owner if word == "your" else word for word in words) for owner in ("their", "his", "her")]


def _denials(words: Stems, verb_first: bool) -> Iterator[tuple[Stems, bool]]:
    yield words, False
    auxiliary = next((at for at, word in enumerate(words) if word in AUXILIARIES), None)
    if auxiliary is not None and not (verb_first and auxiliary):
        yield (*words[: auxiliary + 1], "not", *words[auxiliary + 1 :]), True
    else:
        for verb in range(1 if verb_first else len(words)):
            yield (*words[:verb], "do", "not", *words[verb:]), True
    for copula in ("has", "is"):
        if copula in words[:2]:
            after = words.index(copula) + 1
            if copula == "has" and words[after:] and words[after].endswith("ed"):  # "you have not castled yet"
                yield from (((*words[:after], "not", *more), True) for more in _with_yet(words[after:]))
                yield (*words[:after], "already", *words[after:]), False
            yield (*words[:after], "no", *words[after + (words[after : after + 1] == ("a",)) :]), True


def _with_yet(words: Stems) -> list[Stems]:
    return [words, ("yet", *words), (*words, "yet")]


def said_of_the_opponent(clause: str) -> str:
    """For "you control the center", "your opponent controls the center"."""
    words = clause.replace("’", "'").replace("you're", "you are").split()
    if words[0] == "you":
        subject, rest = ["your", "opponent", _third_person(words[1])], words[2:]
    elif words[1] == "opponent":
        subject, rest = ["you", {"is": "are", "has": "have"}.get(words[2], words[2])], words[3:]
    elif words[1] in ("opponent's", "enemy's", "enemy", "opposing"):
        subject, rest = ["your"], words[2:]
    else:
        subject, rest = ["your opponent's"], words[1:]
    return " ".join([*subject, *("their" if word == "your" else word for word in rest)])


def denial_of(clause: str) -> str:
    """For "you are in check", "you are not in check". Nothing, where there is no such short way."""
    opening = re.match(r"(you|your opponent|it|material|the position|the center) (are|is|can|may still) ", clause)
    if not opening:
        return ""
    verb = {"can": "cannot", "may still": "may no longer"}.get(opening[2], f"{opening[2]} not")
    is_defined = opening[2] == "may still" and not clause[opening.end() :].startswith("castle")
    return "" if is_defined else f"{opening[1]} {verb} {clause[opening.end() :]}"


def _third_person(verb: str) -> str:
    if verb in AUXILIARIES or verb in ("still", "already", "just"):
        return verb
    return {"are": "is", "have": "has", "do": "does", "go": "goes"}.get(verb) or plural(verb)
