"""`Example:` sentences: small tests of a maxim, which `marla check` runs."""

from collections.abc import Iterable

import chess

from marla.errors import InputError
from marla.games.fen import parse_fen
from marla.games.notation import parse_move
from marla.language.problems import LanguageError, Problem
from marla.language.syntax.sentences import Example, Sentence
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry
from marla.text import excerpt

_SIGNS = {"advises": 1, "warns against": -1}


def unreadable_examples(sentences: Iterable[Sentence]) -> list[Problem]:
    """A problem for each example whose position or move is impossible."""
    problems = []
    for sentence in sentences:
        if isinstance(sentence.directive, Example):
            try:
                _position_and_moves(sentence, sentence.directive)
            except LanguageError as error:
                problems += error.problems
    return problems


def failure_of(book: Rulebook, sentence: Sentence, maxim: Entry) -> Problem | None:
    """Why the example does not hold, if it does not."""
    example = sentence.directive
    assert isinstance(example, Example)
    try:
        board, moves = _position_and_moves(sentence, example)
    except LanguageError as error:
        return error.problems[0]
    signs = book.verdicts(maxim, board)
    for written, move in zip(example.moves, moves, strict=True):
        said = signs.get(move, set())
        if bool(said) if example.verdict == "ignores" else _SIGNS[example.verdict] not in said:
            message = f"this example fails for {board.san(move)}: {excerpt(maxim.title)} {_summary(board, signs)}"
            return sentence.problem(message, sentence.text.rfind(written))
    return None


def _position_and_moves(sentence: Sentence, example: Example) -> tuple[chess.Board, list[chess.Move]]:
    place = max(sentence.text.find(example.fen), 0)
    try:
        board, moves = parse_fen(example.fen), []
        for written in example.played:
            place = sentence.text.find(written, place + len(example.fen) * (not board.move_stack))
            board.push(parse_move(board, written))
        for written in example.moves:
            place = sentence.text.rfind(written)
            moves.append(parse_move(board, written))
    except InputError as error:
        raise LanguageError([sentence.problem(str(error).rstrip("."), place)]) from error
    return board, moves


def _summary(board: chess.Board, signs: dict[chess.Move, set[int]]) -> str:
    parts = [
        f"{verdict} {', '.join(moves)}"
        for verdict, sign in _SIGNS.items()
        if (moves := sorted(board.san(move) for move in signs if sign in signs[move]))
    ]
    return f"{' and '.join(parts)} here" if parts else "says nothing here"
