import copy
import math

import chess

from marla import Rulebook
from marla.rulebook.checking import check
from tests.rulebook.helpers import ROOKS


def test_reasons_read_late_are_those_read_at_once():
    book, board = Rulebook.standard(), chess.Board(ROOKS)
    early = [(advice.move, advice.reasons) for advice in book.advise(board)]
    late = book.advise(board)
    board.push(late[0].move)
    assert book.advise(board)[0].reasons
    assert [(advice.move, copy.copy(advice).reasons) for advice in late] == early
    assert all(advice.weight == math.fsum(reason.amount for reason in advice.reasons) for advice in late)
    for maxim in book.maxims[::7]:
        said = {move: {-1 if why.warns else 1 for why in reasons if why.maxim == maxim} for move, reasons in early}
        assert book.verdicts(maxim, chess.Board(ROOKS)) == {move: signs for move, signs in said.items() if signs}


def test_a_redefinition_is_checked_against_the_shipped_examples():
    findings = check(Rulebook.standard().with_sentences("An open file is a file with 5 pawns on it."))
    assert any("this example fails" in warning.message for warning in findings.warnings)
