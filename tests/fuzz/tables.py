"""A target for the kernel's own checks: tables that no compiler would make."""

import copy
from contextlib import suppress
from functools import cache

from marla import Rulebook
from marla.compiler import TooCostly, compile_advice, compile_query, compile_valuations
from marla.errors import InputError
from marla.kernel.evaluation import Evaluator
from marla.kernel.productions import Adviser
from marla.kernel.program import Program
from marla.kernel.questions import Question
from marla.kernel.record import Record
from marla.kernel.search.searcher import Control, HashTable, Searcher
from marla.kernel.tables import Tables
from tests.compiler.random_meanings import Meanings
from tests.fuzz.boards import random_board
from tests.fuzz.rulebooks import SMALL

EDGES = [-1, 0, 1, 2, 5, 6, 7, 8, 25, 26, 63, 64, 255, 256, 65535, 2**31 - 1, -(2**31), 2**63, 2**64 - 1, 2**64]
SAMPLES = 400


@cache
def sample(sort, seed):
    meanings, plain = Meanings(seed), seed % 3 == 0
    with suppress(TooCostly):
        if sort == "advice":
            return compile_advice([meanings.production() for _ in range(2)], plain=plain, traced=seed % 2 == 0)
        if sort == "valuations":
            return compile_valuations([meanings.valuation() for _ in range(2)], plain=plain)
        return compile_query(meanings.query(), plain=plain)
    return Tables()


@cache
def small_book():
    return Rulebook.parse(SMALL)


def damaged(chance, sound):
    parts = copy.deepcopy(vars(sound))
    for _ in range(chance.choice([0, 1, 1, 2, 6])):
        holder, key = parts, chance.choice([*parts, *["rows", "batches", "masks", "numbers"] * 5])
        while isinstance(holder[key], list) and holder[key] and chance.random() < 0.97:
            holder, key = holder[key], chance.randrange(len(holder[key]))
        if isinstance(holder[key], int) and chance.random() < 0.97:
            near = [holder[key] + 1, holder[key] - 1, chance.randrange(90), chance.getrandbits(64)]
            holder[key] = chance.choice([*near, *near, *chance.choices(EDGES, k=4)])
        else:
            holder[key] = chance.choice([[], None, "1", 0.5, [[1]], 3])
    return Tables(**parts)


def tables(chance, _folder):
    """Tables are refused with ValueError, or else the kernel runs them within its own memory."""
    sort = chance.choice(["advice", "advice", "valuations", "query"])
    seeds = range(chance.choice([4, SAMPLES]) if chance.random() < 0.2 else 4)
    units = [damaged(chance, sample(sort, seed)) for seed in chance.choices(seeds, k=chance.choice([1, 1, 1, 2]))]
    try:
        program = Program(units)
        machine = {"advice": Adviser, "valuations": Evaluator, "query": Question}[sort](program)
    except ValueError:
        return
    record = Record(random_board(chance))
    with suppress(InputError):
        if sort == "query":
            machine.squares(record)
            with suppress(ValueError):
                assert machine.moves(record) <= set(record.legal_moves())
        elif sort == "valuations":
            machine.centipawns(record), machine.terms(record)
            _search(record, program, small_book().advice_program)
        else:
            assert set(machine.signatures(record)) == set(record.legal_moves())
            _search(record, small_book().valuation_program, program)


def _search(record, valuations, advice):
    searcher, control = Searcher(HashTable(1), valuations, (advice, advice, advice), {}), Control()
    control.stop_after(60)
    control.stop_at(0.2)
    if moves := searcher.set_position(record, control, 3, None):
        searcher.set_root_moves(dict.fromkeys(moves, 0))
        searcher.deepen(4, 1)
        assert searcher.variations(1)[0][0][0] in moves
