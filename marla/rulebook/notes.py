"""What a rulebook needs to know of a sentence in order to weigh it, list it and find its tables: plain data."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["term", "maxim", "valuation", "drawishness"]


class Axis(NamedTuple):
    """One measure of a `depending on`."""

    measure: str  # the lower-case name of a `Trait`, or "distance", or "count"
    cases: int
    direction: int


class Advice(NamedTuple):
    """A piece of advice, or what a valuation says: something with one weight, or one for each case."""

    sign: int  # -1 for a warning or a liability, and 0 for a dead draw, which has no weight to train
    axes: tuple[Axis, ...] = ()
    grade: int = 0  # a `Grade`, which only maxims have
    worth: float | None = None
    words: str = ""
    gist: str = ""  # shared by advice about the same thing, which so repeat or contradict each other
    strategy: str = ""  # of advice: like the gist, but whatever its cases, and a warning's is not the advice's


class Note(NamedTuple):
    kind: Kind
    paraphrase: str
    terms: tuple[str, ...]  # the keys of those that it uses directly
    fingerprint: str = ""
    topic: str = ""  # the fingerprint, but for how much something is worth
    crux_words: tuple[str, ...] = ()
    advice: tuple[Advice, ...] = ()
    listens: bool = False  # it asks what other maxims advise
    doubtful: bool = False  # its reading has warnings
    settles: bool = False  # its crux, which maxims of a lower grade then leave alone

    @classmethod
    def from_json(cls, stored: list[Any]) -> Note:
        kind, paraphrase, terms, fingerprint, topic, crux_words, advice, *flags = stored
        advice = tuple(Advice(sign, tuple(Axis(*axis) for axis in axes), *rest) for sign, axes, *rest in advice)
        return cls(kind, paraphrase, tuple(terms), fingerprint, topic, tuple(crux_words), advice, *flags)
