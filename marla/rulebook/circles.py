"""Maxims that can set each other off in a circle. The rounds still end, but a circle is seldom what was meant."""

from itertools import islice
from typing import NamedTuple

from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.language import meaning as m
from marla.language.meaning import nodes_of
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry
from marla.rulebook.fingerprint import Fingerprints
from marla.rulebook.illustration import master_games
from marla.rulebook.listening import SIGNS, listens
from marla.rulebook.programs import question_program

GAMES_SAMPLED = 12


class _Talk(NamedTuple):
    """Moves that a maxim speaks of or listens for. Two such can meet if they share one of their marks."""

    sign: int
    grade: int
    marks: frozenset[object]


def circles(book: Rulebook) -> list[list[Entry]]:
    """Each group of maxims in which every one can trigger every other, directly or not."""
    listeners = [maxim for maxim in book.maxims if maxim.note.listens]
    if len(listeners) < 2:
        return []
    spoken, heard = {}, {}
    for maxim in listeners:
        production = book.contents.reading(maxim).meaning
        assert isinstance(production, m.Production)
        spoken[maxim], heard[maxim] = _spoken(production), _heard(production)
    triggers = {
        speaker: {other for other in listeners if other != speaker and _meet(spoken[speaker], heard[other])}
        for speaker in listeners
    }
    reach = {maxim: _reachable(maxim, triggers) for maxim in listeners}
    groups = (
        tuple(other for other in listeners if other in reach[maxim] and maxim in reach[other]) for maxim in listeners
    )
    return [list(group) for group in dict.fromkeys(groups) if group]


def _spoken(production: m.Production) -> list[_Talk]:
    return [_Talk(-1 if advice.warns else 1, advice.grade, _marks(advice.strategy)) for advice in production.advice]


def _heard(production: m.Production) -> list[_Talk]:
    grade = max(advice.grade for advice in production.advice)
    return [
        _Talk(SIGNS[part.relation], grade, _marks(select))
        for select in nodes_of(production)
        if isinstance(select, m.Select)
        for part in nodes_of(select.test)
        if isinstance(part, m.Related) and part.relation in SIGNS and part.variables == (select.variable,)
    ]


def _meet(spoken: list[_Talk], heard: list[_Talk]) -> bool:
    # A maxim has finished firing before any of a lower grade starts.
    return any(
        said.sign == asked.sign and said.grade <= asked.grade and not said.marks.isdisjoint(asked.marks)
        for said in spoken
        for asked in heard
    )


def _marks(strategy: m.Select) -> frozenset[object]:
    """The strategy's own fingerprint, and the moves that carry it out in a few master games."""
    strategy = _widened(strategy)
    marks: set[object] = {Fingerprints().of(strategy)}
    question = Question(question_program(strategy))
    for number, game in enumerate(islice(master_games(), GAMES_SAMPLED)):
        record = Record(game.start)
        for ply, played in enumerate(game.moves):
            marks.update((number, ply, move) for move in question.moves(record))
            record.push(played)
    return frozenset(marks)


def _widened(strategy: m.Select) -> m.Select:
    """The strategy without the parts that need its maxim's crux or other advice."""
    parts = [part for part in _conjuncts(strategy.test) if not listens(part) and _free(part) <= {strategy.variable}]
    return m.Select(strategy.variable, m.And(tuple(parts)))


def _conjuncts(test: m.Test) -> list[m.Test]:
    return [leaf for part in test.parts for leaf in _conjuncts(part)] if isinstance(test, m.And) else [test]


def _free(test: m.Test) -> set[m.Variable]:
    nodes = list(nodes_of(test))
    bound = {node.variable for node in nodes if isinstance(node, m.Select)}
    return {node for node in nodes if isinstance(node, m.Variable)} - bound


def _reachable(start: Entry, triggers: dict[Entry, set[Entry]]) -> set[Entry]:
    reached: set[Entry] = set()
    frontier = triggers[start]
    while frontier:
        reached |= frontier
        frontier = {after for maxim in frontier for after in triggers[maxim]} - reached
    return reached
