"""Matches motifs against a line of moves. The kernel judges each step, and this links one step to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import chess

from marla.kernel.matcher import Matcher, followed
from marla.kernel.program import Program
from marla.kernel.record import Record
from marla.kernel.tables import Tables
from marla.rulebook.entry import Entry

Crux: TypeAlias = tuple[int, ...]  # a bitboard for each man or square


class PlayedStep(NamedTuple):
    ply: int
    crux: Crux  # as it stands before the move


@dataclass(frozen=True)
class Motif:
    """One occurrence of a motif in a line. Plies are counted from 0, the line's first move."""

    name: str
    ply: int  # of its first step
    squares: chess.SquareSet  # the men and squares that its first step is about, as they stand before it
    definition: Entry = field(repr=False, compare=False)
    steps: tuple[PlayedStep, ...] = field(repr=False, compare=False)


# For each step that is awaited, with the crux that it is given: the steps played so far, by the ply that began them.
_Awaited: TypeAlias = dict[tuple[int, Crux], dict[int, tuple[PlayedStep, ...]]]


class MotifMatcher:
    def __init__(self, motifs: Sequence[Entry], tables: list[Tables]) -> None:
        self._matcher = Matcher(Program(tables))
        self._steps = [(motif, step) for motif in motifs for step in motif.note.steps]
        self._openings = {
            (is_yours, is_early): [
                (number, ())
                for number, (_, step) in enumerate(self._steps)
                if step.is_first and step.is_yours == is_yours and (is_early or not step.at_once)
            ]
            for is_yours in (True, False)
            for is_early in (True, False)
        }

    def find(self, record: Record, start: int, stop: int, *, at_start: bool = False) -> list[Motif]:
        """Those of the side to move at `start`, before ply `stop`. `at_start` keeps those that begin with that move."""
        awaited: _Awaited = {}
        squares: dict[tuple[int, int], int] = {}  # by the number of a first step, and its ply
        found: dict[tuple[Entry, int], Motif] = {}
        for ply in range(start, stop):
            is_yours = (ply - start) % 2 == 0
            due = {key: lines for key, lines in awaited.items() if self._steps[key[0]][1].is_yours == is_yours}
            awaited = {key: lines for key, lines in awaited.items() if key not in due or self._steps[key[0]][1].later}
            if ply == start or not at_start:
                due |= {key: {ply: ()} for key in self._openings[is_yours, ply < start + 2]}
            elif not (due or awaited):
                break
            matches = self._matcher.carried_out(record, ply, is_yours, list(due)) if due else []
            for number, crux in matches:
                if self._steps[number][1].is_first:
                    squares[number, ply] = squares.get((number, ply), 0) | sum(set(crux))
            for number, crux in matches:
                motif, step = self._steps[number]
                lines = {
                    began: (*played, PlayedStep(ply - start, crux))
                    for began, played in due[number, crux[: len(step.given_men)]].items()
                }
                if step.passed_on is not None:
                    key = number + 1, tuple(crux[place] for place in step.passed_on)
                    awaited[key] = lines | awaited.get(key, {})
                    continue
                for began, played in lines.items():
                    about = chess.SquareSet(squares[number + 1 - len(played), began])
                    found.setdefault((motif, began), Motif(motif.title, began - start, about, motif, played))
            awaited = self._after_move(awaited, record, ply)
        return sorted(found.values(), key=lambda motif: motif.ply)

    def _after_move(self, awaited: _Awaited, record: Record, ply: int) -> _Awaited:
        """A combination lapses when a man that it still needs is captured."""
        after: _Awaited = {}
        for (number, crux), lines in awaited.items():
            items = zip(crux, self._steps[number][1].given_men, strict=True)
            moved = tuple(followed(record, ply, item) if is_man else item for item, is_man in items)
            if all(moved):
                after[number, moved] = lines | after.get((number, moved), {})
        return after
