"""Turning a maxim's phrase into something to say of the items that it found: "a pinned piece" to "is pinned"."""

from dataclasses import replace

from marla.language.paraphrase.sentences import Paraphraser
from marla.language.syntax.tree import SOME, Junction, Link, Phrase, Provided, Qualifier, Quality, Several, Term
from marla.language.syntax.words import plural, with_article
from marla.text import listed

_ADJECTIVE_ENDINGS = ("ed", "ing", "ward", "al")
_NOT_WORTH_SAYING = {"empty", "strongest", "weakest"}
_COMMONPLACE = {"attacked", "defended", *_NOT_WORTH_SAYING}


def predicates(phrase: Phrase, predicate: Junction | None = None, *, many: bool = False) -> list[str]:
    """All that the phrase says of an item, but for its kind, its side and its place on the board."""
    qualifiers = [*phrase.qualifiers, *(predicate.parts if predicate else [])]
    words, is_, said = Paraphraser(), "are" if many else "is", []
    names = [words.predicate(quality).removeprefix("is ") for quality in _qualities(phrase)]
    if (term := _term_of(phrase)) and not phrase.argument:
        names.append(_term_as_complement(phrase, term, many))
    if names:
        said.append(f"{is_} {listed(names, 'and')}")
    return said + [unbracketed(words.predicate(part, many)) for part in qualifiers if _is_worth_saying(part)]


def denial(phrase: Phrase, predicate: Junction | None = None, *, many: bool = False) -> str:
    """What is so of an item of the right kind that the phrase does not name."""
    words = Paraphraser()
    qualifiers = [*phrase.adjectives, *phrase.qualifiers, *(predicate.parts if predicate else [])]
    is_term = isinstance(phrase.head, Term)
    if len(qualifiers) == 1 and not is_term and not isinstance(qualifiers[0], Junction | Provided):
        return unbracketed(words.predicate(replace(qualifiers[0], negated=not qualifiers[0].negated), many))
    if isinstance(phrase.head, Term) and not qualifiers:
        return f"{'are' if many else 'is'} not {_term_as_complement(phrase, phrase.head, many)}"
    whole = replace(phrase, quantity=SOME, qualifiers=[*phrase.qualifiers, *(predicate.parts if predicate else [])])
    return f"{'are' if many else 'is'} not {unbracketed(words.phrase(whole, bare=many))}"


def unbracketed(words: str) -> str:
    """A paraphrase has parentheses so that it reads only one way. A remark is better without."""
    return words.replace("(", "").replace(")", "").strip()


def is_described(phrase: Phrase) -> bool:
    """Whether it says more than a kind and a side."""
    return bool(phrase.adjectives or phrase.qualifiers or _term_of(phrase)) and not isinstance(phrase.head, Several)


def is_feature(phrase: Phrase) -> bool:
    """Whether a term or an adjective names its items."""
    return bool(_term_of(phrase)) or any(not _is_one_of(adjective, _COMMONPLACE) for adjective in phrase.adjectives)


def is_noun(phrase: Phrase) -> bool:
    """Whether its predicates begin with a noun, as in "is an outpost"."""
    term = _term_of(phrase)
    return term is not None and not (phrase.argument or _qualities(phrase) or _as_adjective(term))


def _term_of(phrase: Phrase) -> Term | None:
    return phrase.head if isinstance(phrase.head, Term) and not phrase.category.named else None


def _qualities(phrase: Phrase) -> list[Qualifier]:
    return [adjective for adjective in phrase.adjectives if not _is_one_of(adjective, _NOT_WORTH_SAYING)]


def _as_adjective(term: Term) -> str:
    """The knight is "loose" and not "a loose man", but the pawn is "a base pawn" and not "base"."""
    *first, last = term.name.split()
    is_adjective = first and (last in ("man", "piece") or (last == "pawn" and first[-1].endswith(_ADJECTIVE_ENDINGS)))
    return " ".join(first) if is_adjective else ""


def _term_as_complement(phrase: Phrase, term: Term, many: bool) -> str:
    name = f"enemy {term.name}" if phrase.side and phrase.category.is_place else term.name
    return _as_adjective(term) or (plural(name) if many else with_article(name))


def _is_one_of(adjective: Qualifier, names: set[str]) -> bool:
    return isinstance(adjective, Quality) and adjective.adjective.name in names


def _is_worth_saying(qualifier: Qualifier) -> bool:
    is_address = isinstance(qualifier, Link) and qualifier.name == "on" and qualifier.operands[0].is_fixed
    return not (is_address or isinstance(qualifier, Provided))
