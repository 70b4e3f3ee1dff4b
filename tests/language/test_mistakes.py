import json

import pytest

from marla import LanguageError, Rulebook
from marla.language.limits import MOST_NESTING, MOST_WORDS
from tests.language.helpers import CASES, read, standard_reader


def problems_of(text):
    with pytest.raises(LanguageError) as refusal:
        Rulebook.parse(text)
    return refusal.value.problems


@pytest.mark.parametrize("case", json.loads((CASES / "mistakes.json").read_text()), ids=lambda case: case["why"])
def test_every_bad_sentence_is_reported_on_its_line(case):
    problems = problems_of(case["text"])
    if case["lines"]:
        assert sorted(problem.line for problem in problems) == case["lines"]
    messages = " ".join(problem.message for problem in problems).casefold()
    assert [word for word in case["mentions"] if word not in messages] == []


@pytest.mark.parametrize(
    ("marked", "says"),
    [
        ("Advance a ^pased pawn.", '"pased pawn": did you mean "passed pawn"?'),
        ("Advance a passed ^pwan.", 'did you mean "passed pawn"?'),
        ("Move a ^pwan to h3.", 'did you mean "pawn"?'),
        ("^Atack a pawn.", 'did you mean "attack"?'),
        ("If you have a rook, move it ^safly.", 'did you mean "safely"?'),
        ("Move a rook to an open ^flie.", 'did you mean "open file"?'),
        ("Move a rook to^.", 'What could come next is a verb such as "move" or "capture"; or a man or a place'),
        ("Move a rook ^gracefully.", "is not a known word"),
        ("Move a knight to ^e9.", "there is no square"),
        ("Castle early ^Never move your king.", "Is a full stop missing"),
        ("Move a rook ^& a bishop.", "has no meaning"),
        ("Move a rook ^\x1b[31m.", '"\\x1b"'),
        ("If your queen is attacked^.", "no advice"),
        ("If a file ^attacks your king, castle.", '"attacks" is said of a man, and not of a file'),
        ("Attack a square that is attacked by ^a file.", "needs a man"),
        ("Move ^the e-file.", "only a man can be moved"),
        ("^Develop the e-file.", 'in "develop", only a man can be moved'),
        ("Move a ^passed rook.", '"passed" is not said of a rook'),
        ("If e4 is attacked, defend ^it.", "named place"),
        ("If you have no queen, move ^that queen.", "no queen has been named"),
        ("If you have more pawns than your opponent, advance ^it.", "nothing here"),
        ("If you have a rook or you are in check, move ^it.", "nothing here"),
        ("If you control the center, defend ^it.", "nothing here"),
        ("If you have a rook, move your king toward ^its promotion square.", "said of a pawn"),
        ("Threaten to threaten to ^threaten to capture.", "more than two moves ahead"),
        ("Castle unless ^you are advised to capture.", "advised"),
        ("If ^you are not warned not to castle, castle.", "warned"),
        ("It is an asset when ^you are advised to castle.", "advised"),
        ("A rook is an asset, depending on ^the square it lands on.", "no move is made"),
        ("A rook is an asset, depending on its rank and its file and ^its square.", "at most two"),
        ("Castle ^a rook.", "takes no object"),
        ("^Attack.", "say what to attack"),
        ("^Put a rook.", "say where"),
        ("Promote to ^a king.", "a pawn promotes to"),
        ("If you have ^2.5 pawns, castle.", "whole number"),
        ("Castle^", "full stop"),
        ("Move ^(a rook.", "never closed"),
        ("Example: ^castling is fine.", 'In "FEN"'),
        ("Rush ^starts at weight -2.", "never negative"),
    ],
)
def test_a_mistake_is_named_and_pointed_at(marked, says):
    with pytest.raises(LanguageError) as refusal:
        read(marked.replace("^", ""))
    (problem,) = refusal.value.problems
    before = marked.partition("^")[0].split("\n")
    assert says in problem.message
    assert (problem.line, problem.column) == (len(before), len(before[-1]) + 1)
    assert str(problem).endswith(f"\n    {' ' * len(before[-1])}^")


def test_a_bad_term_is_reported_once_and_not_where_it_is_used():
    text = "A runner is a pawn that gallops.\nAdvance a runner.\nA runner is an asset.\n"
    assert [problem.line for problem in problems_of(text)] == [1]


def chain_of_terms(length):
    names = [f"kind{'abcdefghij'[number // 10]}{'abcdefghij'[number % 10]}x" for number in range(length)]
    definitions = [
        f"A {name} is a {simpler} that is defended." for simpler, name in zip(["pawn", *names], names, strict=False)
    ]
    return "\n".join([f"Advance a {names[-1]}.", *definitions])


def doubling_conditions(length):
    steps = "".join(f"It is day {n + 1} when it is day {n} and it is day {n}.\n" for n in range(length))
    return f"It is day 0 when you are in check.\n{steps}"


def test_nesting_up_to_the_limit_reads():
    assert Rulebook.parse(chain_of_terms(MOST_NESTING)).maxims
    assert read(f"Move {'(' * MOST_NESTING}a rook{')' * MOST_NESTING}.").paraphrase == "Move a rook."


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (f"Move {'(' * 51}a rook{')' * 51}.", "at most 50 deep"),
        (f"Move {'(' * 100_000}a rook.", "at most 10,000 characters"),
        (f"Attack a rook{' next to a pawn' * 60}.", "at most 50 deep"),
        (f"Move a rook{' safely' * MOST_WORDS}.", "at most 400 words"),
        (f"If {'it is not the case that ' * 60}you are in check, castle.", "at most 50 deep"),
        ("A knight that can reach e4 in 99 moves is an asset.", "no more than 16"),
        (chain_of_terms(MOST_NESTING + 20), "at most 50 deep"),
        (doubling_conditions(40), "written out"),
        ("A decoy is a man that can threaten to capture.\nThreaten to threaten to capture a decoy.", "two moves ahead"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_past_a_limit_is_refused(text, says):
    assert says in problems_of(text)[0].message


@pytest.mark.parametrize("ask", ["phrase", "condition", "strategy"])
@pytest.mark.parametrize("text", ["", " ", ".", "(", "a b c", "\0", "it"])
def test_a_bad_question_is_a_language_error(ask, text):
    with pytest.raises(LanguageError):
        getattr(standard_reader(), ask)(text)
