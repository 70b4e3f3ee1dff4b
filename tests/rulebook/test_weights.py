from pathlib import Path

import pytest

from marla import Rulebook
from marla.errors import InputError
from marla.rulebook.editing import Destination, save_weights
from tests.rulebook.helpers import FREE_FILE, weights_of, write

TEXT = f"{FREE_FILE}Seize: Move a rook to a free file.\nDon't move your king.\nA rook is worth 5 pawns.\n"
WEIGHTS = """\
# MARLA weights, format 1
"A rook is worth 5 pawns." endgame = 5.5
"A rook is worth 5 pawns." middlegame = 4.5
"Don't move your king." advice 1 = 0.25
"Seize" advice 1 = 2.5
end
"""


@pytest.fixture
def path():
    write("mine.weights", WEIGHTS)
    return write("mine.maxims", TEXT)


def test_saving_writes_format_1():
    book = Rulebook.load(write("mine.maxims", TEXT))
    entries = book.maxims + book.valuations
    save_weights(book.with_weights(entries, [2.5, 0.25, 4.5, 5.5]), entries, Destination.choose(book.path))
    assert Path("mine.weights").read_text() == WEIGHTS


def test_the_names_of_cases_are_part_of_the_format():
    text = """
        Out: Move a knight, depending on the square it lands on.
        Take: Capture, depending on the kind of man that moves and the kind of man captured.
        Run: A pawn is an asset, depending on its rank.
    """
    parts = ['"Out" advice 1, to c3', '"Take" advice 1, knight moves, takes pawn', '"Run" endgame, rank 7']
    write("mine.weights", "\n".join(["# MARLA weights, format 1", *(f"{part} = 7" for part in parts), "end"]))
    weights = weights_of(Rulebook.load(write("mine.maxims", text)))
    assert {name: values.index(7) for name, values in weights.items()} == {"Out": 18, "Take": 7, "Run": 13}


def test_a_name_keeps_its_weight_when_its_sentence_changes(path):
    write(path, "Castle.\nSEIZE: Move a queen.\n")
    assert weights_of(Rulebook.load(path)) == {"Castle.": [1.5], "SEIZE": [2.5]}


@pytest.mark.parametrize(
    "wording", ["Do not move\n  your king.", "Avoid moving my king.", "Stay: Don't move your king."]
)
def test_a_nameless_maxim_is_found_by_its_meaning(path, wording):
    write(path, wording)
    assert list(weights_of(Rulebook.load(path)).values()) == [[0.25]]


def test_another_meaning_does_not_take_the_weight(path):
    write(path, "Don't move your queen.")
    assert list(weights_of(Rulebook.load(path)).values()) == [[1.5]]


def test_the_including_files_weights_override_and_the_rest_are_brought(path):
    write("top.weights", '# MARLA weights, format 1\n"Seize" advice 1 = 0.5\nend\n')
    book = Rulebook.load(write("top.maxims", 'Include "mine.maxims".'))
    assert list(weights_of(book).values()) == [[0.5], [0.25], [4.5, 5.5]]
    assert [slot.start for slot in book.weights.slots(book.maxims)] == [2.5, 0.25]


def test_a_replacing_maxim_does_not_inherit_a_weight(path):
    book = Rulebook.load(write("top.maxims", 'Include "mine.maxims". Seize: Castle.'))
    assert weights_of(book)["Seize"] == [1.5]


def test_saving_some_weights_leaves_the_others(path):
    book = Rulebook.load(path)
    save_weights(book.with_weights(book.maxims[:1], [3]), book.maxims[:1], Destination.choose(path))
    assert Path("mine.weights").read_text() == WEIGHTS.replace("2.5", "3")


def test_weights_saved_to_a_new_rulebook_leave_the_old_alone(path):
    book = Rulebook.load(path)
    save_weights(book.with_weights(book.maxims, [3, 1]), book.maxims, Destination.choose(path, "new.maxims"))
    assert list(weights_of(Rulebook.load("new.maxims")).values()) == [[3], [1], [4.5, 5.5]]
    assert Path("mine.weights").read_text() == WEIGHTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cut short"),
        (WEIGHTS[:10], "cut short"),
        (WEIGHTS.removesuffix("end\n"), "cut short"),
        (WEIGHTS[:-7], "cut short"),
        (WEIGHTS.replace("2.5", "nan"), "weights:5.*nan"),
        (WEIGHTS.replace("2.5", "inf"), "weights:5.*inf"),
        (WEIGHTS.replace("2.5", "-1"), "weights:5.*between"),
        (WEIGHTS.replace("2.5", "heavy"), "weights:5.*not a number"),
        (WEIGHTS.replace("endgame", "middlegame"), "weights:3.*second weight"),
        (WEIGHTS.replace("format 1", "format 2"), "later version"),
    ],
)
def test_damaged_weights_are_refused_and_never_overwritten(path, run, text, cause):
    book = Rulebook.load(path)
    weights = write("mine.weights", text)
    with pytest.raises(InputError, match=cause):
        Rulebook.load(path)
    with pytest.raises(InputError, match=cause):
        save_weights(book, book.maxims, Destination.choose(path))
    run("teach", "-r", "mine.maxims", "Castle.", status=1)
    assert (weights.read_text(), path.read_text()) == (text, TEXT)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_weights_as_word_saves_them(path, encoding):
    clean = weights_of(Rulebook.load(path))
    text = WEIGHTS.replace('\n"', "\n“").replace('" ', "”\xa0").replace("'", "’").replace("\n", "\r\n")
    Path("mine.weights").write_bytes(text.encode(encoding))
    assert weights_of(Rulebook.load(path)) == clean


def test_a_rulebook_saved_with_separate_accents_and_a_suffix_in_capitals_keeps_its_weights():
    write("club.weights", '# MARLA weights, format 1\n"Caf\xe9" advice 1 = 2.5\nend\n')
    book = Rulebook.load(write("club.MAXIMS", "Cafe\u0301: Castle."))
    assert list(book.weights.of(book.maxims[0])) == [2.5]
