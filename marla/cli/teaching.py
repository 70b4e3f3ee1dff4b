"""How teaching is reported, by the commands and in the dialogue alike."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import chess

from marla.cli.board import print_board
from marla.cli.output import note, say
from marla.language.problems import Problem
from marla.language.syntax.sentences import Example, Forget, Sentence, StartingWeight
from marla.rulebook.book import Rulebook
from marla.rulebook.checking import Findings, doubts
from marla.rulebook.contents import Entry
from marla.rulebook.editing import Change
from marla.rulebook.examples import failure_of
from marla.rulebook.illustration import CPU_SECONDS, Illustration, illustrate
from marla.rulebook.locations import real, shipped_folder
from marla.rulebook.names import key_of, one_line, title_of
from marla.text import counted

MOST_ILLUSTRATED = 3
NOUNS = {"term": "term", "maxim": "maxim", "valuation": "valuation", "drawishness": "valuation"}


def report_change(change: Change, *, illustrated: bool = True) -> None:
    book, entries = change.book, entries_of(change)
    for sentence in change.removed:
        if key_of(sentence):
            back = key_of(sentence) in book.contents.names.standing and not change.added
            say(f"Forgot {_quoted(sentence)}.{' The included one stands again.' * back}")
    for sentence in change.added:
        say(_headline(change, sentence, entries.get(sentence)))
        if entry := entries.get(sentence):
            say(f"  Read as: {entry.note.paraphrase}")
    for warning in warnings_on(change):
        note(f"Warning: {warning}")
    maxims = [entry for entry in entries.values() if entry.note.kind == "maxim"]
    if illustrated and len(maxims) <= MOST_ILLUSTRATED:
        for maxim in maxims:
            say()
            show_in_a_master_game(book, maxim, CPU_SECONDS / len(maxims))


def change_as_json(change: Change) -> dict[str, Any]:
    return {
        "rulebook": str(change.book.path),
        "added": [entry_as_json(change.book, entry) for entry in entries_of(change).values()],
        "removed": [one_line(sentence.text) for sentence in [*change.removed, *change.replaced.values()]],
        "warnings": list(map(problem_as_json, warnings_on(change))),
    }


def entries_of(change: Change) -> dict[Sentence, Entry]:
    """What each new maxim, valuation and definition has become in the rulebook."""
    own = {entry.sentence: entry for entry in change.book.contents.entries if entry.own}
    return {sentence: own[line] for sentence in change.added if (line := one_line(sentence.text)) in own}


def warnings_on(change: Change) -> list[Problem]:
    book, taught = change.book, {sentence.text for sentence in change.added}
    warnings = doubts(book, entries_of(change).values())
    for remark, entry in book.contents.remarks:
        sentence = remark.sentence
        if sentence.text not in taught and entry.source.text not in taught:
            continue
        if isinstance(sentence.directive, Example) and (failure := failure_of(book, sentence, entry)):
            warnings.append(failure)
        elif isinstance(sentence.directive, StartingWeight) and book.weights.trained_in.get(entry) is remark.file:
            warnings.append(sentence.problem("this rulebook's weights file has a trained weight for it, which stands"))
    return warnings


def print_findings(findings: Findings) -> None:
    for warning in findings.warnings:
        say(f"Warning: {warning}")
    for circle in findings.circles:
        titles = ", ".join(f'"{maxim.title}"' for maxim in circle)
        say(f"Warning: {circle[0].source.file}:{circle[0].source.line}: these set each other off in a circle: {titles}")
    for term in findings.unused_terms:
        say(f'Warning: {term.source.file}:{term.source.line}: the term "{term.title}" is unused')
    for subject in findings.unused_weights:
        say(f'Warning: the weights file has a weight for "{subject}", which is not in the rulebook')
    for mistake in findings.mistakes:
        note(str(mistake))


def show_in_a_master_game(book: Rulebook, maxim: Entry, seconds: float = CPU_SECONDS) -> Illustration | None:
    illustration, games = illustrate(book, maxim, seconds)
    subject = maxim.name or "It"
    if illustration is None:
        say(f"{subject} fires in none of the {games:,} master games tried.")
        return None
    board, tags = illustration.board, illustration.game.tags
    year = tags.get("Date", "")[:4]
    say(f"{subject} fires in {tags.get('White', '?')} - {tags.get('Black', '?')}{f', {year}' * year.isdigit()}:")
    show_verdicts(board, illustration.signs)
    say(f"The master played {board.variation_san([illustration.played])}.")
    return illustration


def show_verdicts(board: chess.Board, signs: Mapping[chess.Move, set[int]], *, flipped: bool = False) -> None:
    """Lights the squares that the advised moves start from and go to, and marks where warned ones would land."""
    advised, warned = ([move for move in signs if sign in signs[move]] for sign in (1, -1))
    lit = [square for move in advised for square in (move.from_square, move.to_square)]
    print_board(board, lit=lit, warned=[move.to_square for move in warned], flipped=flipped)
    verdicts = [
        f"{verb} {listed_moves(board, moves)}"
        for verb, moves in (("advises", advised), ("warns against", warned))
        if moves
    ]
    say(f"{mover(board)} to move. It {' and '.join(verdicts) or 'says nothing here'}.")


def listed_moves(board: chess.Board, moves: Iterable[chess.Move]) -> str:
    return ", ".join(sorted(map(board.san, moves)))


def mover(board: chess.Board) -> str:
    return chess.COLOR_NAMES[board.turn].title()


def inventory(book: Rulebook) -> str:
    kinds = ((book.maxims, "maxim"), (book.valuations, "valuation"), (book.terms, "term"))
    return ", ".join(counted(len(entries), noun) for entries, noun in kinds)


def file_name(entry: Entry) -> str:
    path = entry.file.path or Path()
    return f"{real(path).relative_to(shipped_folder()).as_posix()} (shipped)" if entry.file.shipped else str(path)


def entry_as_json(book: Rulebook, entry: Entry) -> dict[str, Any]:
    return {
        "name": entry.name,
        "kind": NOUNS[entry.note.kind],
        "sentence": entry.sentence,
        "reading": entry.note.paraphrase,
        "file": entry.source.file,
        "line": entry.source.line,
        "own": entry.own,
        "weights": book.weights.by_part(entry),
    }


def problem_as_json(problem: Problem) -> dict[str, Any]:
    return {"file": problem.file, "line": problem.line, "column": problem.column, "message": problem.message}


def _headline(change: Change, sentence: Sentence, entry: Entry | None) -> str:
    if isinstance(sentence.directive, Forget):
        return f'Forgot the included "{sentence.directive.name}".'
    if entry is None:
        return f"{'Replaced' if sentence in change.replaced else 'Added'}: {one_line(sentence.text)}"
    what = f'the {NOUNS[entry.note.kind]} "{entry.name}"' if entry.name else f"a {NOUNS[entry.note.kind]}"
    if sentence in change.replaced:
        kept = ", and kept its trained weight" if entry in change.book.weights.trained_in else ""
        return f"Replaced {what}{kept}."
    return f"Learned {what}{', in place of the included one' * change.book.contents.displaces(entry)}."


def _quoted(sentence: Sentence) -> str:
    return f'"{title_of(sentence).removesuffix(".")}"'
