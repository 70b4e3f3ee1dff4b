import random

import pytest

from marla import LanguageError, Rulebook
from marla.language.reader import Reader
from marla.rulebook import cache
from marla.rulebook.cache import cache_folder
from tests.rulebook.helpers import FREE_FILE, ROOKS, signed, write

TEXT = f"{FREE_FILE}A good file is a free file.\nSeize: Move a rook to a good file.\nStay: Don't move your king.\n"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def read(monkeypatch):
    """The sentences that have been read."""
    texts, original = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda self, sentence: texts.append(sentence.text) or original(self, sentence))
    return texts


def test_an_unchanged_rulebook_is_not_read_again(read):
    first = signed(Rulebook.load(write("mine.maxims", TEXT)), ROOKS)
    read.clear()
    assert signed(Rulebook.load(write("mine.maxims", f"# A new comment\n{TEXT}")), ROOKS) == first
    assert read == []


def test_a_changed_term_has_only_its_users_read_again(read):
    Rulebook.load(write("mine.maxims", TEXT)).valuation_program  # noqa: B018
    read.clear()
    book = Rulebook.load(write("mine.maxims", TEXT.replace("a file with no pawn on it", "the b-file")))
    assert "Seize: Move a rook to a good file." in read
    assert signed(book, ROOKS)["Seize"] == {"Rb1"}


SENTENCES = [
    ["A free file is a file with no pawn on it.", "A free file is the b-file."],
    ["A good file is a free file.", "A good file is the g-file."],
    ["A loose man is a man that is not defended.", "A man is loose when it is on the a-file."],
    ["A loose rook is a rook on the h-file.", ""],
    ["A friendly rook is a rook on the a-file.", "", ""],
    ["To lift something, advance it.", "To lift something, move it to the b-file."],
    ["You are calm when you are not in check.", "You are calm when you have a queen."],
    ["One: Move a rook to a good file."],
    ["Two: Move a loose rook."],
    ["Three: Avoid lifting a pawn.", "Three: Lift a friendly rook."],
    ["Four: If your opponent is calm, castle."],
]


def outcome(read_book):
    try:
        book = read_book()
    except LanguageError as error:
        return [(problem.line, problem.message) for problem in error.problems]
    return signed(book, ROOKS), [entry.note for entry in book.contents.entries]


def test_after_any_edits_the_cache_gives_what_a_fresh_reading_does(monkeypatch):
    chance = random.Random(1)
    lines = [choices[0] for choices in SENTENCES]
    for _ in range(30):
        number = chance.randrange(len(lines))
        lines[number] = chance.choice([*SENTENCES[number] * 4, ""])
        path = write("mine.maxims", "\n".join(lines))
        cached = outcome(lambda path=path: Rulebook.load(path))
        with monkeypatch.context() as patch:
            patch.setattr(cache, "copies", lambda name: iter(()))
            assert cached == outcome(lambda path=path: Rulebook.parse(path.read_text())), lines


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"1", b"2")])
def test_a_damaged_cache_is_rebuilt(read, damage):
    path = write("mine.maxims", TEXT)
    expected = signed(Rulebook.load(path), ROOKS)
    files = list((cache_folder() / "rulebooks").iterdir())
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert signed(Rulebook.load(path), ROOKS) == expected
    read.clear()
    assert signed(Rulebook.load(path), ROOKS) == expected and read == []


def test_another_version_does_not_trust_the_cache(read, monkeypatch):
    Rulebook.load(write("mine.maxims", TEXT))
    read.clear()
    monkeypatch.setattr(cache, "code_version", lambda: "a later one")
    Rulebook.load("mine.maxims")
    assert len(set(read)) == 4
