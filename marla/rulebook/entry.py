"""A sentence of a rulebook that is in force."""

from dataclasses import dataclass, field

from marla.language.syntax.sentences import Sentence
from marla.rulebook.includes import SourceFile
from marla.rulebook.notes import Note


@dataclass(frozen=True)
class Entry:
    """A maxim, valuation, term or motif. `sentence` is the whole of it on one line, with its name if it has one."""

    name: str | None
    sentence: str
    own: bool = field(repr=False, compare=False)  # it is in the rulebook's own file, and not an included one
    source: Sentence = field(repr=False, compare=False)
    file: SourceFile = field(repr=False, compare=False)
    note: Note = field(repr=False, compare=False)
    copy: int = field(default=0, repr=False)  # tells apart the very same sentence, said twice

    @property
    def because(self) -> str | None:
        return self.source.because

    @property
    def title(self) -> str:
        return self.name or self.sentence
