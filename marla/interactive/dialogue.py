"""The teaching dialogue: what each line that the teacher types does."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import chess

from marla.errors import InputError
from marla.games.notation import parse_move
from marla.games.positions import read_position
from marla.interactive import events as e
from marla.interactive import lessons
from marla.interactive.events import Command, Event
from marla.interactive.session import Completion, Search, Session, beginning_with, next_words
from marla.interactive.teaching import entries_of, matching
from marla.language.problems import LanguageError
from marla.language.syntax.sentences import split
from marla.rulebook import editing
from marla.rulebook.book import Rulebook
from marla.rulebook.checking import check
from marla.rulebook.entry import Entry
from marla.rulebook.illustration import Illustration, illustrate
from marla.text import listed

COMMANDS = {
    "try": Command("TEXT", "try a phrase, a condition or a sentence on the board, and teach nothing"),
    "undo": Command("", "take back the last change to the rulebook"),
    "list": Command("[WORD]", "your own sentences, or all those with the word"),
    "show": Command("NAME", "a maxim, a valuation or a term in full"),
    "forget": Command("NAME", "remove one"),
    "position": Command("[TEXT]", "set the board to a FEN, to moves from the start, or to the start"),
    "moves": Command("e4 e5", "play moves on the board"),
    "back": Command("", "take one move back"),
    "why": Command("", "the best-advised moves on the board, with their reasons"),
    "check": Command("", "run the examples, and warn of what is probably not meant"),
    "board": Command("", "draw the board"),
    "flip": Command("", "turn it round"),
    "help": Command("", "show this list"),
    "quit": Command("", "leave"),
}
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


class Dialogue(Session):
    COMMANDS = COMMANDS
    INTRODUCTION = "Type a sentence to teach it. Tab completes a word, and a line that ends in a comma goes on."

    def __init__(self, destination: editing.Destination) -> None:
        self.destination = destination
        self.book = Rulebook.of_text(destination.text(), destination.path)
        self.board = chess.Board()
        """Replaced and never changed in place, because events refer to it."""
        self._flipped = False
        self._board_chosen = False
        self._changes: list[editing.Change] = []
        self.offers: dict[str, lessons.Rewording] = {}
        """By the key that accepts each. They stand until the next line."""

    def completions(self, text: str) -> list[Completion]:
        """Offers what the grammar allows next, or a command, or after `show` and `forget` a name."""
        first, space, rest = text.lstrip().partition(" ")
        if space and first.lower() in ("show", "forget"):
            options = beginning_with(rest, (entry.name for entry in self.book.contents.entries if entry.name))
        else:
            options = [] if space else beginning_with(first, COMMANDS)
            options += next_words(self.book, rest if first.lower() == "try" and space else text)
        return [Completion(_cased_like(text[len(text) - typed :], option), typed) for option, typed in options]

    def _dispatch(self, line: str) -> Iterator[Event]:
        offers, self.offers = self.offers, {} if line else self.offers
        if offer := offers.get(line.removesuffix(".")):
            yield from self._learn(editing.teach(self.destination, [offer.text]))
        elif line.isdecimal():
            self.offers = offers
            raise InputError("There is no offer with that number.")
        else:
            try:
                yield from super()._dispatch(line)
            except lessons.NotTaken as error:
                yield from self._offer(error)

    def _offer(self, error: lessons.NotTaken) -> Iterator[Event]:
        offers = [lessons.Rewording(each.said, (offer,)) for each in error.refusals for offer in each.offers]
        self.offers = {str(number): offer for number, offer in enumerate(offers, 1)}
        how = f"Nothing was saved. Press {listed(self.offers, 'or')} to teach that sentence, or say it another way."
        yield e.Refused(lessons.NotTaken(error.refusals, how))

    def _split(self, line: str) -> tuple[str, str]:
        if not (command := _COMMAND.fullmatch(line)):
            return "help" if line == "?" else "", ""
        name, *argument = filter(None, command.groups())
        return name, "".join(argument)

    def _handle_text(self, line: str) -> Iterator[Event]:
        if line.endswith("?"):
            yield from self._try(line.removesuffix("?"))
        elif line and not line.startswith("#"):
            yield from self._teach_or_ask(line)

    def _teach_or_ask(self, text: str) -> Iterator[Event]:
        ask = partial(_first_answer, self.book, text.removesuffix("."), self._find_squares, self._test_condition)
        # "A rook is on an open file" could be taken for a definition. With no full stop it is first a question.
        if not (text.endswith(".") and _is_strict(self.book, text)) and (answer := ask()):
            yield from answer
            return
        texts = [_EXAMPLE_HERE.sub(f'Example: In "{self.board.fen()}", ', text)]
        change, rewordings = lessons.teach(self.destination, texts)
        yield from map(e.Reworded, rewordings)
        yield from self._learn(change)

    def _learn(self, change: editing.Change) -> Iterator[Event]:
        yield self._record(change)
        for entry in list(entries_of(change).values())[-1:]:
            yield from self._demonstrate(self.book, entry)
            if entry.note.kind == "maxim" and not (self._board_chosen and self.book.verdicts(entry, self.board)):
                self.search = Search(partial(illustrate, self.book, entry), partial(self._illustrated, entry))

    def _illustrated(self, maxim: Entry, found: tuple[Illustration | None, int]) -> Iterator[Event]:
        illustration, games = found
        if illustration and not self._board_chosen:
            self.board = illustration.board
        yield e.Illustrated(maxim, illustration, games)

    def _try(self, text: str) -> Iterator[Event]:
        self._board_chosen = True
        if answer := self._any_answer(self.book, text.removesuffix(".")):
            yield from answer
            return
        interpreter = lessons.Interpreter(self.destination.text(), self.destination.path, [text])
        try:
            [strict], rewordings = interpreter.in_strict_words([text])
        except LanguageError as error:
            raise self._furthest_mistake(text, error) from None
        trial = self.book.with_sentences(strict)
        yield from map(e.Reworded, rewordings)
        for entry in trial.contents.entries:
            if entry.own:
                yield e.Paraphrased(entry)
                yield from self._demonstrate(trial, entry)

    def _furthest_mistake(self, text: str, as_sentence: LanguageError) -> LanguageError:
        """Of the ways to read a text, the one that got furthest is the likeliest to have been meant."""
        errors = [as_sentence]
        for ask in (self.book.squares, self.book.holds):
            try:
                ask(text, self.board)
            except LanguageError as error:
                errors.append(error)
        return max(errors, key=lambda error: (error.problems[0].line, error.problems[0].column))

    def _demonstrate(self, book: Rulebook, entry: Entry) -> list[Event]:
        """Shows what the sentence does on the teacher's own board, if the teacher has started to use it."""
        if not self._board_chosen or entry.note.kind == "motif":
            return []
        if entry.note.kind == "maxim":
            return [e.Verdicts(self._shown, book.verdicts(entry, self.board))]
        if entry.note.kind == "term":
            return self._any_answer(book, entry.title)
        share = sum(term.centipawns for term in book.evaluate(self.board).terms if term.valuation == entry)
        return [e.Valued(self.board.turn, share)]

    @property
    def _shown(self) -> e.Position:
        return e.Position(self.board, self._flipped)

    def _any_answer(self, book: Rulebook, text: str) -> list[Event]:
        return _first_answer(book, text, self._find_squares, self._test_condition, self._find_moves)

    def _find_squares(self, book: Rulebook, phrase: str) -> Event:
        return e.SquaresFound(self._shown, list(book.squares(phrase, self.board)))

    def _test_condition(self, book: Rulebook, condition: str) -> Event:
        return e.ConditionTested(self.board.turn, book.holds(condition, self.board))

    def _find_moves(self, book: Rulebook, strategy: str) -> Event:
        return e.MovesFound(self._shown, list(book.moves(strategy, self.board)))

    def _record(self, change: editing.Change) -> Event:
        self._changes.append(change)
        self.book = change.book
        return e.Taught(change)

    def _undo(self) -> Iterator[Event]:
        if not self._changes:
            raise InputError("There is nothing to undo.")
        self.book = editing.undo(self.destination, self._changes[-1])
        yield e.Undone(self._changes.pop())

    def _list(self, words: str) -> Iterator[Event]:
        if entries := matching((entry for entry in self.book.contents.entries if entry.own or words), words.split()):
            yield e.Entries(self.book, entries, in_full=False)
        else:
            yield e.Notice("No sentence has that." if words else "You have taught nothing yet.")

    def _show(self, name: str) -> list[Event]:
        try:
            return [e.Entries(self.book, self.book.contents.find_all(name), in_full=True)]
        except InputError:
            if answer := _first_answer(self.book, name, self._find_squares):
                return answer
            raise

    def _forget(self, name: str) -> Iterator[Event]:
        yield self._record(editing.forget(self.destination, name.strip('"')))

    def _position(self, text: str) -> list[Event]:
        return self._set_board(read_position(None if text in ("", "-", "start") else text))

    def _moves(self, text: str) -> list[Event]:
        board = self.board.copy()
        for word in re.sub(r"\d+\s*\.+", " ", text).split():
            board.push(parse_move(board, word))
        return self._set_board(board)

    def _back(self) -> list[Event]:
        if not self.board.move_stack:
            raise InputError("There is no move to take back.")
        board = self.board.copy()
        board.pop()
        return self._set_board(board)

    def _set_board(self, board: chess.Board) -> list[Event]:
        self.board, self._board_chosen = board, True
        return self._board()

    def _board(self) -> list[Event]:
        return [self._shown]

    def _flip(self) -> list[Event]:
        self._flipped = not self._flipped
        return self._board()

    def _why(self) -> Iterator[Event]:
        ranking = self.book.advise(self.board)
        yield e.MovesRanked(self.board, ranking) if ranking else e.Notice("The game is over.")

    def _check(self) -> None:
        self.search = Search(partial(check, self.book), lambda findings: [e.Checked(findings)])


def _is_strict(book: Rulebook, text: str) -> bool:
    with suppress(LanguageError):
        return all(each.is_remark or book.contents.notebook.reader.read(each) for each in split(text))
    return False


def _first_answer(book: Rulebook, text: str, *readings: Callable[[Rulebook, str], Event]) -> list[Event]:
    """The answer from the first of the readings that fits the text, if any does."""
    for reading in readings:
        with suppress(LanguageError):
            return [reading(book, text)]
    return []


def _cased_like(typed: str, option: str) -> str:
    return typed + option[len(typed) :] if option.casefold().startswith(typed.casefold()) else option
