import random

from tests.fuzz import files

# Each target, with the number of its cases that the ordinary tests run.
TARGETS = {
    "pgn": (files.pgn, 1000),
    "archives": (files.archives, 400),
    "fen": (files.fen, 400),
    "book": (files.book, 100),
}


def run_case(name, seed, folder):
    target, _ = TARGETS[name]
    target(random.Random(f"{name} {seed}"), folder)
