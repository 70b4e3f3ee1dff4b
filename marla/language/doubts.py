"""Readings that are probably not the ones meant."""

from marla.language.lowering.statements import Meaning
from marla.language.tree import Statement
from marla.language.vocabulary import Term


def doubts(source: Statement | Term, meaning: Meaning | None) -> list[tuple[str, int]]:
    return []
