import random

from tests.fuzz import commands, files, rulebooks, tables

# Each target, with the number of its cases that the ordinary tests run.
TARGETS = {
    "pgn": (files.pgn, 1000),
    "archives": (files.archives, 400),
    "fen": (files.fen, 400),
    "book": (files.book, 100),
    "uci": (commands.uci, 20),
    "language": (rulebooks.language, 40),
    "weights": (rulebooks.weights, 100),
    "caches": (rulebooks.caches, 8),
    "tables": (tables.tables, 300),
    "rulebooks": (rulebooks.rulebooks, 6),
    "commands": (commands.commands, 4),
}


def run_case(name, seed, folder):
    target, _ = TARGETS[name]
    target(random.Random(f"{name} {seed}"), folder)
