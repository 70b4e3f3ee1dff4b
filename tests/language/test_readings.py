"""Paraphrases, warnings and completion."""

from contextlib import suppress

import pytest

from marla import LanguageError
from marla.language.syntax.sentences import Definition, split
from marla.rulebook.fingerprint import Fingerprints
from tests.language.helpers import CASES, read, reader_of, standard_reader, standard_terms


def meanings(text, reader):
    sentences = [sentence for sentence in split(text) if sentence.directive is None]
    return [Fingerprints().of(reader.read(sentence).meaning) for sentence in sentences]


def test_a_coachs_rulebook_reads_clean_and_means_what_its_paraphrase_does():
    text = (CASES / "coach.maxims").read_text()
    reader = reader_of(text)
    readings = [reader.read(sentence) for sentence in split(text)]
    assert len(readings) == 212
    assert [warning for reading in readings for warning in reading.warnings] == []
    retold = "\n".join(reading.paraphrase for reading in readings)
    assert meanings(retold, reader_of(retold)) == meanings(text, reader)


def test_the_paraphrase_of_a_standard_term_defines_it_again():
    sentences = split(standard_terms())
    retold = "\n".join(standard_reader().read(sentence).paraphrase for sentence in sentences)
    assert [each.directive.key for each in split(retold)] == [each.directive.key for each in sentences]
    again = reader_of(retold)
    assert "\n".join(again.read(sentence).paraphrase for sentence in split(retold)) == retold


@pytest.mark.parametrize(
    "alike",
    [
        ("Move a rook to the center.", "MOVE THE ROOKS\n TO THE CENTRE.", "Put a rook in the center."),
        ("If you have two bishops, don't trade.", "When you’ve 2 bishops then do not exchange."),
        ("A passed enemy pawn is a liability.", "Enemy passed pawns are liabilities."),
        ("Don't create a doubled pawn.", "Avoid doubled pawns.", "Doubled pawns should not be created."),
        ("Attack a pawn with a rook.", "Use a rook to attack a pawn.", "Attack a pawn using a rook."),
        ("Don't allow your opponent to give mate.", "Don't allow mate.", "Watch out for checkmates."),
    ],
)
def test_other_wordings_mean_the_same(alike):
    assert len(set(meanings("\n".join(alike), standard_reader()))) == 1


@pytest.mark.parametrize(
    ("sentence", "says"),
    [
        ("Attack a square next to your king that is attacked.", "about the king"),
        ("A pawn with no enemy pawn ahead of it that is defended is an asset.", 'begin it with "and that"'),
        ("Don't move the pawns in front of your king.", "where the pawns go"),
        ("Move a rook to an open file on the queenside.", "where the rook starts"),
        ("Sacrifice a bishop on h7.", "where the bishop starts"),
        ("Attack a passed pawn or a pawn that is pinned.", "whole choice"),
        ("Don't move your king and castle.", "not warned against"),
        ("Never trade a rook for a bishop.", "a trade is even"),
        ("If your king is castled and you have a loose knight, defend it.", '"it" is the king'),
        ("Never castle, and keep at it.", "does nothing"),
        ("Always castle, and that settles it.", "does nothing"),
        ("Capture your queen.", "never fire"),
        ("Capture the enemy king.", "never fire"),
        ("Capture two pawns.", "never fire"),
        ("Retreat a pawn.", "never fire"),
        ("Move a knight with a bishop.", "never fire"),
        ("Capture safely at a loss.", "never fire"),
        ("If you have a knight, attack it.", "never fire"),
        ("If you have a queen and you have no queen, castle.", "never fire"),
        ("If you have two kings, castle.", "never fire"),
        ("If it is before move 5 and it is after move 20, castle.", "never fire"),
        ("Attack a piece that is pinned and that is not pinned.", "never fire"),
        ("A pawn on the first rank is an asset.", "never fire"),
        ("A rook that defends an enemy pawn is an asset.", "never fire"),
        ("A king that can be won is a liability.", "never fire"),
        ("A ghost is a rook on the a-file that is on the h-file.", "nothing can ever be"),
    ],
)
def test_a_doubtful_sentence_reads_with_a_warning(sentence, says):
    assert any(says in warning.message for warning in read(sentence).warnings)


@pytest.mark.parametrize(
    "sentence",
    [
        "Attack a square next to your king and that is attacked.",
        "Attack a square next to (your king that is attacked).",
        "A rook on an open file that is attacked is a liability.",
        "Don't move the pawns that are in front of your king.",
        "Don't move your king, and castle.",
        "If you have a queen or you have no queen, castle.",
        "Pin a knight with a pawn.",
        "If you have a pawn, move so that that pawn is on the eighth rank.",
    ],
)
def test_a_clear_sentence_has_none(sentence):
    assert read(sentence).warnings == []


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("", "if, always, move, develop, include", "than"),
        ("Move a ro", "rook", "knight"),
        ("Run: Advance a passed ", "pawn", "when"),
        ("If your opponent ", "has, can, threatens", "rook"),
        ("If you control the ", "center", "move"),
        ("Castle. A runner is a pawn with no en", "enemy", "move"),
        ("Avoid capt", "capturing", "capture a"),
        ("A rook is an ", "asset", "move"),
    ],
)
def test_completion_offers_what_can_come_next(typed, offered, withheld):
    options = standard_reader().complete(typed)
    assert set(offered.split(", ")) <= set(options)
    assert withheld not in options


def test_nothing_is_offered_after_a_mistake():
    assert standard_reader().complete("Move a teapot to ") == []


def test_a_definition_is_told_from_a_judgement():
    texts = ["An isolated pawn is weak.", "A pawn is weak when it is isolated.", "Trade pieces when you are ahead."]
    assert [isinstance(split(text)[0].directive, Definition) for text in texts] == [False, True, False]


@pytest.mark.parametrize(("batch", "at_least"), [(1, 120), (2, 112), (3, 114)])
def test_most_of_a_primer_reads_and_means_what_its_paraphrase_does(batch, at_least):
    readings = []
    for line in (CASES / f"primer-{batch}.txt").read_text().splitlines():
        with suppress(LanguageError):
            readings.append(read(line))
    assert len(readings) >= at_least
    retold = "\n".join(reading.paraphrase for reading in readings)
    assert meanings(retold, standard_reader()) == [Fingerprints().of(reading.meaning) for reading in readings]
