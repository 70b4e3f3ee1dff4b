"""The teaching dialogue: what each line that the teacher types does."""

import re
from collections.abc import Callable
from contextlib import suppress

import chess

from marla.cli.board import print_board
from marla.cli.listing import matching, print_entries, print_list
from marla.cli.output import note, say
from marla.cli.teaching import (
    entries_of,
    listed_moves,
    mover,
    print_findings,
    report_change,
    show_in_a_master_game,
    show_verdicts,
)
from marla.errors import InputError
from marla.games.notation import parse_move
from marla.games.positions import read_position
from marla.language.problems import LanguageError
from marla.rulebook import editing
from marla.rulebook.book import Rulebook
from marla.rulebook.checking import check
from marla.rulebook.contents import Entry
from marla.rulebook.names import one_line
from marla.text import counted

HELP = """\
Type a sentence to teach it. Tab completes a word, and a line that ends in a comma goes on.
  try TEXT         try a phrase, a condition or a sentence on the board, and teach nothing
  undo             take back the last change to the rulebook
  list [WORD]      your own sentences, or all those with the word
  show NAME        a maxim, a valuation or a term in full
  forget NAME      remove one
  position [TEXT]  set the board to a FEN, to moves from the start, or to the start
  moves e4 e5      play moves on the board; "back" takes one back
  why              the best-advised moves on the board, with their reasons
  check            run the examples, and warn of what is probably not meant
  board, flip      draw the board; turn it round
  help, quit"""
COMMANDS = (
    *("try", "list", "show", "forget", "undo", "why", "check"),
    *("position", "moves", "back", "board", "flip", "help", "quit"),
)
MOVES_EXPLAINED = 5
_EXAMPLE_HERE = re.compile(r"\Aexample\s*:\s*(?!\s|in\s*[\"“])", re.IGNORECASE)
# A colon makes a line a named maxim, whatever its first word, and "try to" and "Check." are advice.
_COMMAND = re.compile(
    r"""[/:]?(?: (try) \s+ (?!to\b|not\b) (.+)
               | (list|show|forget|position|moves) (?:\s+ ([^:]*))?
               | (undo|back|board|flip|why|help|quit|exit) \.?
               | (check) )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def is_script(text: str) -> bool:
    """Whether piped text is a dialogue. If it is only sentences, it is taught whole or not at all."""
    return any(
        _COMMAND.fullmatch(line.strip()) and not re.match(r"\s*forget", line, re.IGNORECASE)
        for line in text.split("\n")
    )


class Dialogue:
    def __init__(self, destination: editing.Destination) -> None:
        self.destination = destination
        self.book = Rulebook.of_text(destination.text(), destination.path)
        self.board = chess.Board()
        self.finished = False
        self._flipped = False
        self._board_chosen = False
        self._changes: list[editing.Change] = []

    def follow(self, script: str) -> None:
        mistakes = sum(not self.hear(line) for line in re.split(r"(?<!,)\n", script) if not self.finished)
        if mistakes:
            raise InputError(f"{counted(mistakes, 'line')} could not be followed.")

    def hear(self, line: str) -> bool:
        """Acts on a line. A mistake is reported, changes nothing and gives False."""
        line = line.strip()
        try:
            if line == "?":
                self._help()
            elif command := _COMMAND.fullmatch(line):
                name, *argument = filter(None, command.groups())
                getattr(self, f"_{name.lower()}")(*argument)
            elif line.endswith("?"):
                self._try(line.removesuffix("?"))
            elif line and not line.startswith("#"):
                self._teach_or_ask(line)
        except (InputError, LanguageError) as error:
            note(str(error))
            return False
        return True

    def _teach_or_ask(self, text: str) -> None:
        # "A rook is on an open file" could be taken for a definition. With no full stop it is first a question.
        if not text.endswith(".") and self._answered(text, self._light_phrase, self._judge_condition):
            return
        try:
            placed = _EXAMPLE_HERE.sub(f'Example: In "{self.board.fen()}", ', text)
            change = editing.teach(self.destination, [placed])
        except LanguageError:
            if self._answered(text.removesuffix("."), self._light_phrase, self._judge_condition):
                return
            raise
        self._record(change)
        for entry in list(entries_of(change).values())[-1:]:
            self._demonstrate(self.book, entry)
            if entry.note.kind == "maxim" and not (self._board_chosen and self.book.verdicts(entry, self.board)):
                illustration = show_in_a_master_game(self.book, entry)
                if illustration and not self._board_chosen:
                    self.board = illustration.board

    def _try(self, text: str) -> None:
        self._board_chosen = True
        asked = (self._light_phrase, self._judge_condition, self._light_strategy)
        if not self._answered(text.removesuffix("."), *asked):
            try:
                trial = self.book.with_sentences(editing.finished(text))
            except LanguageError as error:
                raise self._furthest_mistake(text, error) from None
            for entry in trial.contents.entries:
                if entry.own:
                    say(f"Read as: {entry.note.paraphrase}")
                    self._demonstrate(trial, entry)

    def _answered(self, text: str, *ways: Callable[[Rulebook, str], None], book: Rulebook | None = None) -> bool:
        for answer in ways:
            with suppress(LanguageError):
                answer(book or self.book, text)
                return True
        return False

    def _furthest_mistake(self, text: str, as_sentence: LanguageError) -> LanguageError:
        """Of the ways to read a text, the one that got furthest is the likeliest to have been meant."""
        errors = [as_sentence]
        for ask in (self.book.squares, self.book.holds):
            try:
                ask(text, self.board)
            except LanguageError as error:
                errors.append(error)
        return max(errors, key=lambda error: (error.problems[0].line, error.problems[0].column))

    def _demonstrate(self, book: Rulebook, entry: Entry) -> None:
        """Shows what the sentence does on the teacher's own board, if the teacher has taken to using it."""
        if not self._board_chosen:
            return
        if entry.note.kind == "maxim":
            show_verdicts(self.board, book.verdicts(entry, self.board), flipped=self._flipped)
        elif entry.note.kind == "term":
            self._answered(entry.title, self._light_phrase, self._judge_condition, self._light_strategy, book=book)
        else:
            share = sum(term.centipawns for term in book.evaluate(self.board).terms if term.valuation == entry)
            say(f"Here it is worth {share / 100:+.2f} pawns to {mover(self.board)}.")

    def _light_phrase(self, book: Rulebook, text: str) -> None:
        squares = book.squares(text, self.board)
        print_board(self.board, lit=squares, flipped=self._flipped)
        say(f"For {mover(self.board)}: {', '.join(map(chess.square_name, squares)) or 'none'}.")

    def _judge_condition(self, book: Rulebook, text: str) -> None:
        holds = book.holds(text, self.board)
        say(f"{'Yes, that holds' if holds else 'No, that does not hold'} for {mover(self.board)} here.")

    def _light_strategy(self, book: Rulebook, text: str) -> None:
        moves = book.moves(text, self.board)
        lit = [square for move in moves for square in (move.from_square, move.to_square)]
        print_board(self.board, lit=lit, flipped=self._flipped)
        say(f"For {mover(self.board)}: {listed_moves(self.board, moves) or 'no move'}.")

    def _record(self, change: editing.Change) -> None:
        self._changes.append(change)
        self.book = change.book
        report_change(change, illustrated=False)

    def _undo(self) -> None:
        if not self._changes:
            raise InputError("There is nothing to undo.")
        self.book = editing.undo(self.destination, self._changes[-1])
        change = self._changes.pop()
        for sentence in change.added:
            say(f"Took back: {one_line(sentence.text)}")
        for sentence in [*change.removed, *change.replaced.values()]:
            say(f"Put back: {one_line(sentence.text)}")

    def _list(self, words: str = "") -> None:
        entries = matching((entry for entry in self.book.contents.entries if entry.own or words), words.split())
        print_list(self.book, entries)
        if not entries:
            say("No sentence has that." if words else "You have taught nothing yet.")

    def _show(self, name: str = "") -> None:
        try:
            print_entries(self.book, name)
        except InputError:
            if not self._answered(name, self._light_phrase):
                raise

    def _forget(self, name: str = "") -> None:
        self._record(editing.forget(self.destination, name.strip('"')))

    def _position(self, text: str = "") -> None:
        self._set_board(read_position(None if text in ("", "-", "start") else text))

    def _moves(self, text: str = "") -> None:
        board = self.board.copy()
        for word in re.sub(r"\d+\s*\.+", " ", text).split():
            board.push(parse_move(board, word))
        self._set_board(board)

    def _back(self) -> None:
        if not self.board.move_stack:
            raise InputError("There is no move to take back.")
        self.board.pop()
        self._set_board(self.board)

    def _set_board(self, board: chess.Board) -> None:
        self.board, self._board_chosen = board, True
        self._board()

    def _board(self) -> None:
        print_board(self.board, flipped=self._flipped)
        say(f"{mover(self.board)} to move. {self.board.fen()}")

    def _flip(self) -> None:
        self._flipped = not self._flipped
        self._board()

    def _why(self) -> None:
        ranking = self.book.advise(self.board)
        for advice in ranking[:MOVES_EXPLAINED]:
            reasons = ", ".join(f"{why.maxim.title.removesuffix('.')} {why.amount:+.2f}" for why in advice.reasons[:3])
            say(f"{self.board.san(advice.move):<7}{advice.probability:4.0%}  {reasons or 'no maxim speaks of it'}")
        if not ranking:
            say("The game is over.")

    def _check(self) -> None:
        findings = check(self.book)
        print_findings(findings)
        say(f"{counted(len(findings.mistakes), 'mistake')} in {counted(findings.examples, 'example')}.")

    def _help(self) -> None:
        say(HELP)

    def _quit(self) -> None:
        self.finished = True

    _exit = _quit
