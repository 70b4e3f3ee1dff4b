from pathlib import Path

import chess
import pytest

from marla import Rulebook
from marla.errors import InputError
from tests.rulebook.helpers import FREE_FILE, ROOKS, problems_of, signed, write

BASE = f"{FREE_FILE}Seize: Move a rook to a free file.\nStay: Don't move your king.\n"


def on_base(text):
    write("base.maxims", BASE)
    return write("top.maxims", f'Include "base.maxims".\n{text}')


def test_a_replaced_definition_reaches_inside_included_maxims():
    assert signed(Rulebook.load(on_base("")), ROOKS)["Seize"] == {"Rc1", "Rd1"}
    assert signed(Rulebook.load(on_base("A free file is the b-file.")), ROOKS)["Seize"] == {"Rb1"}
    assert signed(Rulebook.load("base.maxims"), ROOKS)["Seize"] == {"Rc1", "Rd1"}


def test_a_maxim_of_the_same_name_replaces_the_included_one_wherever_the_include_stands():
    write("base.maxims", BASE)
    book = Rulebook.load(write("top.maxims", 'SEIZE: Advance the a-pawn.\nInclude "base.maxims".'))
    assert [maxim.name for maxim in book.maxims] == ["Stay", "SEIZE"]


def test_forget_removes_a_maxim_with_its_examples():
    write("base.maxims", f'{BASE}Seize starts at weight 3.\nExample: In "{ROOKS}", Seize advises Rc1.')
    book = Rulebook.load(write("top.maxims", 'Include "base.maxims". Forget seize.'))
    assert [maxim.name for maxim in book.maxims] == ["Stay"] and not book.contents.remarks


def test_forgetting_a_term_that_is_needed_is_blamed_on_the_forget():
    first = problems_of(on_base("Forget free file."))[0]
    assert (first.file, first.line) == ("top.maxims", 2) and "Seize" in first.message


def test_an_unknown_name_gets_the_nearest():
    for sentence in ("Forget Sieze.", "Sieze starts at weight 2.", f'Example: In "{ROOKS}", Sieze advises Rc1.'):
        [problem] = problems_of(on_base(sentence))
        assert problem.line == 2 and 'did you mean "Seize"' in problem.message


def test_a_worth_said_again_replaces_the_included_one():
    write("base.maxims", "A rook is worth 5 pawns.")
    book = Rulebook.load(write("top.maxims", 'Include "base.maxims". Rooks are worth 4 pawns.'))
    assert book.evaluate(chess.Board(ROOKS)).centipawns == 400


def test_a_file_included_twice_counts_once_and_paths_are_from_the_including_file():
    write("books/parts/base.maxims", "Advance the a-pawn.")
    write("books/parts/left.maxims", 'Include "base.maxims".')
    path = write("books/top.maxims", 'Include "parts\\left.maxims". Include "parts/base".')
    assert len(Rulebook.load(path).maxims) == 1


def test_mistakes_in_every_file_come_in_one_run():
    write("base.maxims", "Castle.\nMove a teapot.")
    path = write("top.maxims", 'Include "base.maxims".\nInclude "absent.maxims".\nInclude the moon.\nFly.')
    places = [(problem.file, problem.line) for problem in problems_of(path)]
    assert places == [("top.maxims", 2), ("top.maxims", 3), ("top.maxims", 4), ("base.maxims", 2)]


def test_files_that_include_each_other():
    write("b.maxims", 'Include "a.maxims".')
    [problem] = problems_of(write("a.maxims", 'Include "b.maxims".'))
    assert "a.maxims includes b.maxims includes a.maxims" in problem.message


def test_includes_nest_50_deep_and_no_deeper():
    for depth in range(51):
        write(f"{depth}.maxims", f'Include "{depth + 1}.maxims".')
    write("51.maxims", "Castle.")
    assert len(Rulebook.load("1.maxims").maxims) == 1
    assert "50" in problems_of(Path("0.maxims"))[0].message


def test_the_limits_on_size_count_all_the_files():
    write("half.maxims", "Fly.\n" * 10_001)
    [problem] = problems_of(write("top.maxims", 'Include "half.maxims".\n' + "Fly.\n" * 10_001))
    assert "20,000" in problem.message
    comment = f"#{'x' * 5_000_000}\nFly."
    write("half.maxims", comment)
    [problem] = problems_of(write("top.maxims", f'Include "half.maxims".\n{comment}'))
    assert "8 MB" in problem.message
    with pytest.raises(InputError, match="8 MB"):
        Rulebook.load(write("top.maxims", comment * 2))


def test_the_default_rulebook(monkeypatch):
    assert Rulebook.load().maxims == Rulebook.standard().maxims
    assert not Path("data").exists()
    monkeypatch.setenv("MARLA_RULEBOOK", str(write("base.maxims", BASE)))
    assert len(Rulebook.load().maxims) == 2


def test_a_rulebook_that_is_not_there():
    with pytest.raises(InputError, match=r"no rulebook absent\.maxims.*standard"):
        Rulebook.load("absent.maxims")
    with pytest.raises(InputError, match="directory"):
        Rulebook.load(".")
