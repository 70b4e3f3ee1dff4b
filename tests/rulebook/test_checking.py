import json

import pytest

from marla.rulebook import locations
from tests.rulebook.helpers import FREE_FILE, ROOKS, write


@pytest.fixture
def check(run):
    def check(text, status=0):
        write("mine.maxims", text)
        run("check", "-r", "mine.maxims", status=status)
        return json.loads(run("check", "-r", "mine.maxims", "--json", status=status))

    return check


def messages(problems):
    return [(problem["line"], problem["message"]) for problem in problems]


def test_every_mistake_is_reported_in_one_run(check):
    report = check('Fly.\nGo: Castle.\nMove a teapot.\nExample: In "8/8 w", Go advises e4.', status=1)
    assert [mistake["line"] for mistake in report["mistakes"]] == [1, 3, 4]


@pytest.mark.parametrize(
    ("verdict", "holds"),
    [
        ("advises Rc1", True),
        ("advises Rc1 and Rd1", True),
        ("warns against Kd1", True),
        ("ignores Rb1", True),
        ("advises Rb1", False),
        ("advises Kd1", False),
        ("warns against Rc1", False),
        ("ignores Kd1", False),
        ("ignores Qh5", False),
    ],
)
def test_examples_are_run_whatever_the_weight(check, verdict, holds):
    maxim = "Both: Move a rook to a free file and don't move your king.\nBoth starts at weight 0.\n"
    report = check(f'{FREE_FILE}{maxim}Example: In "{ROOKS}", Both {verdict}.', status=0 if holds else 1)
    assert report["examples"] == 1
    assert [mistake["line"] for mistake in report["mistakes"]] == ([] if holds else [4])


@pytest.mark.parametrize(
    ("first", "second", "verb"),
    [
        ("Castle.", "Prefer to castle.", "repeats"),
        ("Castle.", "Never castle.", "contradicts"),
        ("Castle and advance a pawn.", "Don't advance a pawn.", "contradicts"),
        ("If you are White and you are in check, capture.", "Take if you are in check and you are White.", "repeats"),
        ("A pinned knight is a liability.", "A knight that is pinned is an asset.", "contradicts"),
        ("Castle.", "If you have no queen, don't castle.", None),
        ("Move a knight.", "Move a knight, depending on the square it lands on.", None),
    ],
)
def test_repeats_and_contradictions(check, run, first, second, verb):
    expected = [(2, f'this {verb} "First"')] if verb else []
    assert messages(check(f"First: {first}\nSecond: {second}")["warnings"]) == expected
    write("mine.maxims", f"First: {first}\n")
    assert (
        messages(json.loads(run("teach", "-r", "mine.maxims", "--json", f"Second: {second}"))["warnings"]) == expected
    )


@pytest.mark.parametrize(
    "maxim",
    [
        "If you have a pawn on the first rank, advance it.",
        "Retreat a pawn.",
        "If you are in check, castle.",
        "If you have a queen and you have no queen, advance a pawn.",
        "Capture the enemy king.",
    ],
)
def test_a_maxim_that_never_fires(check, maxim):
    [(line, message)] = messages(check(f"Castle.\n{maxim}")["warnings"])
    assert line == 2 and "fire" in message


def test_circles_of_advice(check):
    report = check("""
        Hen: If you are advised to move a knight, move a bishop.
        Egg: If you are advised to move a bishop, move a knight.
        Outsider: If you are advised to move a knight, advance a pawn.
    """)
    assert report["circles"] == [["Hen", "Egg"]]


def test_unused_terms_and_weights_are_only_the_users_own(check):
    write("mine.weights", '# MARLA weights, format 1\n"Gone" advice 1 = 2\nend\n')
    report = check(f"Include the standard terms.\n{FREE_FILE}A steed is a knight.\nMove a steed.")
    assert (report["unused_terms"], report["unused_weights"]) == (["free file"], ["Gone"])


@pytest.mark.parametrize("name", locations.shipped_rulebooks())
def test_the_shipped_rulebooks_have_no_mistakes(run, name):
    assert json.loads(run("check", "-r", name, "--json"))["mistakes"] == []
