"""What people type reads as its clean form does, or gets a message that names the cause."""

import pytest

from marla import Rulebook
from marla.language.syntax.sentences import split
from marla.rulebook import slips
from marla.rulebook.checking import doubts
from marla.rulebook.layout import rewritten
from tests.language.helpers import read
from tests.rulebook.helpers import problems_of

TERMS = "It is an endgame when there are no queens.\nA weak pawn is a pawn that is not defended.\n\n"


def said(text):
    return [(entry.name, entry.note.fingerprint) for entry in Rulebook.parse(TERMS + text).maxims]


def warnings_of(text):
    book = Rulebook.parse(text)
    own = [entry for entry in book.contents.entries if entry.own]
    return [each.message for each in (*doubts(book, own), *slips.of_file(book.contents, book.contents.root))]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Never:\nMove your king.", "Never move your king."),
        ("NEVER\nMove your king.", "Never move your king."),
        ("Never: castle.\nNever: promote.", "Never castle. Never promote."),
        ("Never: If you are in check, capture.", "If you are in check, never capture."),
        ("Avoid: trade queens.", "Don't trade queens."),
        ("Avoid: weak pawns.", "Avoid weak pawns."),
        ("Avoid: Don't castle.", "Avoid: Don't castle."),
        ("Don’t – castle.", "Don't castle."),
        (
            "Things to avoid\n\n• Castle\n• Up: Promote\n• Never capture",
            "Don't castle. Up: Don't promote. Never capture.",
        ),
        ("Never:\n  Castle.\n  Promote.\n\nCapture.", "Never castle. Never promote. Capture."),
        ("Never:\n- Castle.\nAlways:\n- Promote.\nOthers:\n- Capture.", "Never castle. Always promote. Capture."),
        ("Never:\n-\nCastle.", "Castle."),
        ("In the endgame:\nMove a rook.", "In the endgame: Move a rook."),
        ("In the endgame:\n1. Castle.\n2. Promote.", "In the endgame, castle. In the endgame, promote."),
        ("As White:\nNever:\n- Castle.\nAlways:\n- Promote.", "As White, never castle. As White, always promote."),
        ("As White:\n- Never: castle.", "As White, never castle."),
        ("Move a rook\nShelter: Castle.", "Move a rook. Shelter: Castle."),
        ("My rules\n\nSeize: Castle.", "Seize: Castle."),
        ("My rules\n========\nCastle.", "Castle."),
        ("My rules\nCastle\nIf you are in check, capture.", "Castle. If you are in check, capture."),
        ("Castle\nA runner is a pawn.\nAdvance a runner.", "Castle. A runner is a pawn. Advance a runner."),
        ("If you can\nCastle,\nCapture\nA pawn.", "If you can castle, capture a pawn."),
        ("• Seize: Castle.", "Seize: Castle."),
        ("Seize – Move a rook.", "Seize: Move a rook."),
        ("Advance a pawn\n\nIn the endgame, move your king.", "Advance a pawn. In the endgame, move your king."),
        ("My rules\r\n1.\tCastle\r\n2) Promote!\r\n(c) Capture", "Castle. Promote. Capture."),
        ("Castle! Promote!!\nCapture", "Castle. Promote. Capture."),
        ("Castle, because it is safe!\nPromote.", "Castle. Promote."),
        # Line breaks, and reasons, stay free.
        ("Seize:\n  If you are in check,\n\nCapture\n\nWith a pawn.", "Seize: If you are in check, take with a pawn."),
        ("Castle before move\n12. Promote.", "Castle before move 12. Promote."),
        ("Castle, because it is safe! Really\n - it is.", "Castle."),
        # What the first release took for a name still finds its sentence.
        ("• Seize: Castle.\n• Seize starts at weight 2.", "Seize: Castle."),
        ("My rules\n\nSeize: Castle.\nMy rules Seize starts at weight 2.", "Seize: Castle."),
        ("Never: Castle.\nNever starts at weight 2.", "Never castle."),
        ("Part 1\n\nGo: Castle.\nPart 2\n\nGo: Promote.", "Part 1 Go: Castle. Part 2 Go: Promote."),
        ("When it is attacked: Move your queen.", "When it is attacked: Move a queen."),
        ("In my experience:\nCastle.", "In my experience: Castle."),
    ],
)
def test_a_page_reads_as_its_clean_form(typed, clean):
    assert said(typed) == said(clean) != []


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Never:\nMove your king.", "now read as part"),
        ("Never:\nMove your king.\nCastle.", "does not reach"),
        ("Never:\n- A rook is an asset.", "does not turn this round"),
        ("When it rains:\n- Castle.", "always applies"),
        ("Common mistakes:\n- Castle.", "only a title"),
        ("Common mistakes:\nCastle.", "only a title"),
        ("Mistake: trade queens.", "only a title"),
        ("When it rains: Castle.", "always applies"),
        ("Endgame: Castle.", "only a title"),
        ("Endgames\n- Castle.", "only a title"),
        ("Move a rook\nShelter: Castle.", "sentence of its own"),
        ("Move a teapot\n\nCastle.", "taken for a title"),
        ("Advance a pawn\nIf you are in check.", "full stop missing"),
        ("Never castle – Move a rook.", "only this sentence's name"),
        ("Castle.\n#1 Promote.", "starts a comment"),
        ("## Never\n- Castle.", "forbids nothing"),
        ("Pawns are weak if they can't be defended by pieces.", "only defines"),
        ("You trade down when you're ahead in material.", "only defines"),
        ("Include the standard terms.\nAn isolani is a pawn on d4.", "replaces the standard meaning"),
    ],
)
def test_a_doubtful_page_gets_a_warning(text, says):
    assert any(says in message for message in warnings_of(text))


def test_a_condition_over_one_sentence_is_its_name_too():
    assert said("In the endgame:\nCastle.") == [("In the endgame", said("In the endgame, castle.")[0][1])]


@pytest.mark.parametrize("text", ["Never:\nCastle.\n\nPromote.", "Never: # mind\n  Castle.\nPromote."])
def test_a_heading_goes_with_its_only_sentence(text):
    assert rewritten(text, {split(text)[0]: ""}).split()[-1:] == ["Promote."]
    assert "Never" not in rewritten(text, {split(text)[0]: ""})


def test_forgetting_an_item_leaves_the_rest_under_their_heading():
    text = "Never:\n- Castle # mind\n  kingside.\n- Promote.\n"
    assert said(rewritten(text, {split(text)[0]: ""})) == said("Never promote.")


def test_a_tidy_page_gets_none():
    assert warnings_of("My rules\n\n1. Seize – Move a rook!\n2. Castle\n\nNever:\n- Promote\n- Capture") == []


@pytest.mark.parametrize(
    ("text", "place", "says"),
    [
        ("Never:\n- Castle.\n- Move a teapot.", (3, 10), "teapot"),
        ("My rules\nRooks belong on e1.", (1, 4), "is a title"),
        ("Move a rook to an open file.", (1, 19), "Include the standard terms"),
    ],
)
def test_a_refusal_names_the_cause(text, place, says):
    (problem,) = problems_of(text)
    assert (problem.line, problem.column) == place
    assert says in problem.message


@pytest.mark.parametrize(
    ("doubtful", "says", "clear"),
    [
        ("Blockade the isolated pawn with a knight.", "either side", "Blockade an enemy isolated pawn with a knight."),
        ("Give up a pawn for an active rook.", "an enemy rook", "Give up a pawn while creating an active rook."),
        ("Control the square in front of an isolani.", "every such", "Control the square directly ahead of a pawn."),
        ("Move knights before bishops.", "first moves", "Move unmoved knights before unmoved bishops."),
        ("Bring your rooks to the center.", "central file", "Bring your rooks to a central file."),
        ("Move without capturing so that you can castle.", "part of", "Move so that you can castle without capturing."),
        ("Move without capturing while checking.", "part of", "Move without (capturing while checking)."),
    ],
)
def test_a_likely_misreading_gets_a_warning(doubtful, says, clear):
    assert any(says in warning.message for warning in read(doubtful).warnings)
    assert read(clear).warnings == []


@pytest.mark.parametrize(
    ("sentence", "meant"),
    [
        ("Control open and half-open files with a rook.", "Control an open or half-open file with a rook."),
        ("Attack doubled, isolated and backward pawns.", "Attack a doubled or isolated or backward pawn."),
        ("Keep the rooks at home early.", "Don't move a rook that has not moved early."),
    ],
)
def test_a_corrected_reading_says_so(sentence, meant):
    assert read(sentence).paraphrase == read(meant).paraphrase
    assert "now read" in read(sentence).warnings[0].message


@pytest.mark.parametrize(
    ("sentence", "says"),
    [
        ("As Black, always play c6.", "this c6 is c3"),
        ("If you are Black, play Nf6.", "this f6 is f3"),
        ("If you are Black, play Nf3.", None),
        ("As White, play Bb5.", None),
        ("If you are Black, play Bb5, because that is the Nimzo-Indian (Bb4).", None),
    ],
)
def test_a_square_written_from_blacks_side_gets_a_warning(sentence, says):
    warnings = [warning for warning in warnings_of(sentence) if "as White sees them" in warning]
    assert [says in warning for warning in warnings] == [True] * bool(says)
