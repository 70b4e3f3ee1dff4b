"""What a maxim says, whatever its name, its grade and its cases."""

from dataclasses import replace

from marla.language.meaning import Grade, Production
from marla.rulebook.fingerprint import Fingerprints


def gists_of(meaning: object) -> set[str]:
    """One for each piece of advice."""
    if not isinstance(meaning, Production):
        return set()
    pieces = (replace(advice, grade=Grade.HINT, cases=()) for advice in meaning.advice)
    return {Fingerprints().of(Production(meaning.crux, meaning.condition, (piece,))) for piece in pieces}
