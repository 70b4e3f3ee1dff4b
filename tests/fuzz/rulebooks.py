"""Targets for sentences, the rulebooks that they make, and what is stored about them."""

import math
import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from unittest import mock

import chess

from marla import LanguageError, Player, Rulebook
from marla.errors import InputError
from marla.files import unify_line_ends
from marla.language.syntax.grammar import keywords
from marla.language.syntax.sentences import split
from marla.rulebook.cache import shared_parses
from marla.rulebook.weights_file import format_weights, parse_weights
from tests.fuzz.boards import STARTS, random_board
from tests.fuzz.mutations import flip_bits, mutate, mutate_words
from tests.language.generators import derived, well_formed

CASES = Path(__file__).parents[1] / "language" / "cases"
TERMS = (CASES / "terms.maxims").read_text()
SMALL = """\
An open file is a file with no pawn on it.
Seize: If there is an open file, move a rook to that file, and keep at it.
Take: Always capture a man at a profit, depending on the kind of man captured, and that settles it.
Follow: If you are advised to move a rook, prefer to give check.
Don't move a man at a loss.
A pawn is an asset, depending on its rank.
A knight is worth 3 pawns.
Scope: A bishop is an asset, the more squares it attacks the better.
Bare: It is drawish when there are no pawns.
"""
DIRECTIVES = [
    "Seize starts at weight 2.",
    "Forget Seize.",
    "Forget loose man.",
    f'Example: In "{STARTS[1]}", Seize advises Rb1.',
    'Include "other.maxims".',
]
WEIGHT_WORDS = [*'"=\\#,\n', "end", "advice 1", "factor", "format", "100", "1e-320", "1_0", "\\ud800", '"Seize"']


@cache
def sample_sentences():
    return [sentence.text for sentence in split((CASES / "coach.maxims").read_text() + TERMS + SMALL)]


@cache
def sentence_words():
    return [*sorted(keywords().values()), *'(),.:#"', "pawn", "square", "file", "e4", "attack", "loose", "center"]


def random_sentence(chance):
    """Mostly one that can be read."""
    seed = chance.getrandbits(32)
    return derived(seed) if chance.random() < 0.2 else well_formed(seed, depth=chance.choice([0, 1, 2]))


def spoiled(chance, text):
    return chance.choice([mutate, mutate_words, mutate_words])(chance, text, sentence_words())


@cache
def terms_only():
    return Rulebook.parse(TERMS + "Seize: Move a rook to an open file.")


def language(chance, _folder):
    """Any text is read, or refused at a place in it."""
    book, board = terms_only(), random_board(chance)
    sample = chance.choice([random_sentence(chance), chance.choice(sample_sentences()), chance.choice(DIRECTIVES)])
    text = spoiled(chance, sample)
    book.contents.notebook.reader.complete(text[: chance.randint(0, len(text))])
    try:
        taught = book.with_sentences(text)
    except LanguageError as error:
        assert error.problems and all(problem.message and problem.column >= 1 for problem in error.problems), text
        own = [problem for problem in error.problems if problem.source_line not in TERMS]
        assert all(1 <= problem.line <= unify_line_ends(text).count("\n") + 1 for problem in own), text
    else:
        for entry in taught.contents.entries:
            reading = taught.contents.reading(entry) if entry.own else None
            assert reading is None or (reading.paraphrase and all(doubt.message for doubt in reading.warnings)), text
        consult(taught, board)
    ask, form = chance.choice([(book.squares, "thing"), (book.holds, "condition"), (book.moves, "strategy")])
    with suppress(LanguageError, InputError):
        ask(spoiled(chance, well_formed(chance.getrandbits(32), form, 1)), board)


def readable_sentences(chance, count):
    sentences = []
    for number in range(count):
        sentence = chance.choice(["", f"Idea {number}: "]) + random_sentence(chance)
        with suppress(LanguageError):
            terms_only().with_sentences(sentence)
            sentences.append(sentence)
    return "\n".join(sentences)


def rulebooks(chance, _folder):
    """Whatever has been taught, the advice adds up and the search plays legal chess."""
    book = terms_only().with_sentences(readable_sentences(chance, chance.choice([1, 3, 6])))
    entries = book.maxims + book.contents.of_kind("valuation")
    scale = chance.choice([0, 1, 1, 100])
    book = book.with_weights(entries, [scale * chance.random() for _ in book.weights.flat(entries)])
    settings = {"width": chance.choice([0, 0, 1, 3]), "lines": chance.choice([1, 1, 4]), "level": chance.randint(1, 10)}
    player = Player(book, hash_megabytes=1, threads=chance.choice([1, 1, 2]), trust=chance.choice([0, 500]), **settings)
    for _ in range(4):
        board = random_board(chance)
        consult(book, board)
        search(player, board, chance.choice([1, 30, 1000]))


def consult(book, board):
    try:
        advice, evaluation = book.advise(board), book.evaluate(board)
    except InputError as error:
        assert "too long to judge" in str(error)
        return
    assert sorted(each.move.uci() for each in advice) == sorted(move.uci() for move in board.legal_moves)
    assert not advice or math.isclose(sum(each.probability for each in advice), 1)
    for each in advice:
        assert math.isclose(each.weight, sum(reason.amount for reason in each.reasons), abs_tol=1e-6)
    assert all(math.isfinite(term.centipawns) for term in evaluation.terms)


def search(player, board, nodes):
    if any(board.legal_moves):
        for variation in player.choose(board, nodes=nodes, seconds=0.3).variations:
            assert variation.line
            board.variation_san(variation.line)  # raises if a move is illegal


@cache
def weights_sample():
    book = Rulebook.parse(SMALL)
    return format_weights(book.weights.merged_into({}, book.maxims + book.valuations))


def weights(chance, folder):
    """Weights are refused by name, or else they work, and can be written and read again."""
    text = chance.choice([mutate, mutate_words])(chance, weights_sample(), WEIGHT_WORDS)
    data = text.encode(chance.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "replace")
    (folder / "weighed.maxims").write_text(SMALL)
    (folder / "weighed.weights").write_bytes(flip_bits(chance, data) if chance.random() < 0.2 else data)
    try:
        book = Rulebook.load(folder / "weighed.maxims")
    except InputError as error:
        assert "weighed.weights" in str(error)
        return
    board = random_board(chance)
    consult(book, board)
    search(Player(book, hash_megabytes=1), board, 100)
    written = format_weights(book.weights.merged_into({}, book.maxims + book.valuations))
    assert format_weights(parse_weights(written, "again")) == written


def caches(chance, folder):
    """Whatever happens to the cache, the answers stay the same."""
    path, board = folder / "cached.maxims", chess.Board(STARTS[1])
    path.write_text(SMALL)

    def answers():
        shared_parses.cache_clear()
        book = Rulebook.load(path)
        return [(each.move, each.weight) for each in book.advise(board)], book.evaluate(board).centipawns

    with mock.patch.dict(os.environ, XDG_CACHE_HOME=str(folder / "spoiled")):
        expected = answers()
        files = sorted(file for file in (folder / "spoiled").rglob("*") if file.is_file())
        for file in chance.sample(files, chance.randint(1, len(files))):
            data = chance.choice([file, file, file, chance.choice(files)]).read_bytes()
            file.write_bytes(chance.choice([flip_bits, mutate])(chance, data))
        if chance.random() < 0.1:
            shutil.rmtree(files[0].parent)
        assert answers() == expected
