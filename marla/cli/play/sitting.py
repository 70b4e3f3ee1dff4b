"""One sitting at the board: whose turn it is, and what each typed line does."""

import difflib
import shlex
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

import chess

from marla.cli import explaining
from marla.cli.output import note, plain, say
from marla.cli.play import display
from marla.cli.play.keeping import Keeper
from marla.cli.play.opponent import Decision, Opponent
from marla.cli.play.prompt import asker
from marla.cli.prose import paragraph
from marla.errors import InputError
from marla.games.illegal import read_move, refusal
from marla.games.notation import alternatives, matching_moves
from marla.games.words import move_text, side_name
from marla.interactive.contest import DRAW, Contest, Ending
from marla.language.problems import LanguageError
from marla.player.levels import LEVELS
from marla.text import excerpt, listed, tidy


class Command(NamedTuple):
    argument: str
    purpose: str


COMMANDS = {
    "hint": Command("", "suggest a move, and say why"),
    "why": Command("[MOVE]", "explain MARLA's last move, or yours"),
    "undo": Command("", "take back your last move"),
    "teach": Command("SENTENCE", "teach MARLA, from its very next move"),
    "draw": Command("", "offer or claim a draw"),
    "resign": Command("", "give up the game"),
    "level": Command("N", "change MARLA's level, 1 to 10"),
    "board": Command("", "draw the board again"),
    "flip": Command("", "turn the board round"),
    "moves": Command("", "list the game's moves, and its FEN"),
    "save": Command("[PGN]", "save the game, in this file too"),
    "quit": Command("", "leave; `marla play --resume` goes on"),
    "help": Command("", "show this list"),
}
SYNONYMS = {"exit": "quit", "?": "help", "takeback": "undo", "back": "undo", "fen": "moves", "history": "moves"}
YES, NO = ("y", "yes"), ("n", "no")


class Sitting:
    def __init__(self, contest: Contest, opponent: Opponent, keeper: Keeper) -> None:
        self._contest, self._opponent, self._keeper = contest, opponent, keeper
        self._flipped = contest.person == chess.BLACK
        self._is_leaving = False
        self._candidates: list[chess.Move] = []
        """The moves that the last line could have meant."""
        self._doubted: chess.Move | None = None
        """The move that the coach has just warned against."""
        self._typed_ahead: deque[str] = deque()

    def play(self) -> None:
        try:
            self._take_turns()
        except (KeyboardInterrupt, EOFError):
            pass
        finally:
            self._contest.stop_clock()
            self._keeper.keep(self._contest, for_good=True)
        self._say_goodbye()

    def _take_turns(self) -> None:
        contest = self._contest
        ask = asker(self._options, has_clock=contest.control is not None)
        paragraph(f'You are {side_name(contest.person)}. Type a move such as Nf3 or g1f3, or "help".')
        contest.start_clock()
        if contest.board.turn == contest.person and not contest.ending:
            self._board()
        while not (contest.ending or self._is_leaving):
            if contest.board.turn != contest.person:
                self._reply()
                continue
            if not self._typed_ahead:
                self._typed_ahead += ask(self._prompt).splitlines() or [""]
            if not contest.call_flag():
                self._hear(self._typed_ahead.popleft())

    def _prompt(self) -> str:
        contest = self._contest
        clock = f" ({display.clock_text(contest, contest.person)})" if contest.control else ""
        return f"Your move{clock}> "

    def _say_goodbye(self) -> None:
        contest, path = self._contest, self._keeper.path
        if ending := contest.ending:
            self._board()
            say(f"{ending.cause}: {ending.result}.")
        if path is None:
            if contest.board.move_stack:
                say(f"The game could not be saved, so here it is:\n\n{contest.pgn()}")
            return
        file = shlex.quote(str(path))
        say(f"The game is saved in {path}.")
        if not ending:
            say(f"To go on: marla play --resume{'' if self._keeper.can_be_resumed else f' {file}'}")
        elif contest.board.move_stack:
            say(f"To go over it: marla annotate {file} -o game.html")

    # Moves

    def _hear(self, line: str) -> None:
        """No mistake in a line ends the game."""
        first, _, rest = line.strip().replace("\t", " ").partition(" ")
        name = SYNONYMS.get(first.lower(), first.lower())
        try:
            if name not in COMMANDS:
                self._hear_move(tidy(line).strip())
                return
            self._candidates, self._doubted = [], None
            if rest.strip() and not COMMANDS[name].argument:
                raise InputError(f'Type "{name}" by itself.')
            act: Callable[..., None] = getattr(self, f"_{name}")
            act(*[rest.strip()] if COMMANDS[name].argument else [])
        except (InputError, LanguageError) as error:
            self._complain(error)

    @staticmethod
    def _complain(error: Exception) -> None:
        (say if isinstance(error, LanguageError) else paragraph)(str(error))

    def _hear_move(self, text: str) -> None:
        if not text:
            return
        board, doubted, candidates = self._contest.board, self._doubted, self._candidates
        self._candidates, self._doubted = [], None
        if doubted and text.lower() in NO:
            say("Then choose another move.")
            return
        moves = [doubted] if doubted and text.lower() in YES else _answered(candidates, text) or _typed(board, text)
        if len(moves) > 1:
            self._candidates = moves
            is_promotion = len({(move.from_square, move.to_square) for move in moves}) == 1
            paragraph(f"Which {'piece' if is_promotion else 'one'} do you mean: {alternatives(board, moves)}?")
        elif not moves:
            raise InputError(refusal(board, _unnumbered(text)) or _unknown(text))
        elif moves[0] == doubted or not self._is_doubted(moves[0]):
            self._make(moves[0])

    def _is_doubted(self, move: chess.Move) -> bool:
        warning = self._opponent.coach.warning(self._contest.board, move) if self._contest.coached else None
        if warning:
            self._doubted = move
            paragraph(f"Careful! {warning}")
            paragraph('Play it anyway? Type "yes", or another move.')
        return warning is not None

    def _make(self, move: chess.Move) -> None:
        self._contest.push(move)
        self._keeper.keep(self._contest)
        self._contest.start_clock()

    def _reply(self) -> None:
        decision = self._opponent.decide(display.show_thinking)
        if self._contest.call_flag():
            return
        self._make(decision.choice.move)
        if not self._contest.ending:
            self._board()
        say(f"MARLA plays {move_text(decision.board, decision.choice.move)}")
        self._report_on_lessons(decision)

    def _report_on_lessons(self, decision: Decision) -> None:
        maxims, self._opponent.new_maxims = self._opponent.new_maxims, []
        for maxim in maxims:
            paragraph(decision.coach.fate_of(maxim, decision.board, decision.choice.move))

    # Commands

    def _hint(self) -> None:
        explaining.print_hint(self._opponent.coach.explain(self._contest.board))

    def _why(self, text: str) -> None:
        board = self._contest.board
        if text:
            explaining.print_move(self._opponent.coach.explain(board, read_move(board, text)))
        elif decision := self._opponent.last_decision():
            explaining.print_decision(decision.coach.account_for(decision.board, decision.choice))
        else:
            explaining.print_position(self._opponent.coach.explain(board), flipped=self._flipped)

    def _undo(self) -> None:
        taken = self._contest.take_back()
        self._keeper.keep(self._contest)
        self._board()
        say(f"Took back {listed(taken)}.")

    def _teach(self, text: str) -> None:
        if not text:
            raise InputError("Give the sentence too, as in: teach Always give check.")
        is_quoted = text[0] == text[-1] == '"' and text.count('"') == 2
        self._contest.stop_clock()
        try:
            self._opponent.learn(text[1:-1] if is_quoted else text)
        finally:
            self._contest.start_clock()

    def _draw(self) -> None:
        if self._contest.board.can_claim_draw():
            self._contest.declared = Ending(DRAW, "Drawn by your claim")
        elif self._opponent.takes_a_draw():
            self._contest.declared = Ending(DRAW, "Drawn by agreement")
        else:
            say("MARLA declines the draw, and plays on.")

    def _resign(self) -> None:
        self._contest.resign()

    def _level(self, text: str) -> None:
        if text not in map(str, LEVELS):
            raise InputError(f"The level is {self._contest.level}. To change it, give one from 1 to {max(LEVELS)}.")
        self._opponent.set_level(int(text))
        say(f"MARLA now plays at level {text}.")

    def _board(self) -> None:
        display.show(self._contest, flipped=self._flipped)

    def _flip(self) -> None:
        self._flipped = not self._flipped
        self._board()

    def _moves(self) -> None:
        say("\n".join([*display.move_rows(self._contest), self._contest.board.fen()]))

    def _save(self, file: str) -> None:
        if "\0" in file:
            raise InputError(f"{excerpt(file)} is not a file's name.")
        if file:
            self._keeper.add(file.strip("\"'"))
        self._keeper.keep(self._contest, asked=True)
        if path := self._keeper.path:
            say(f"Saved in {path}.")
        else:
            note('The game could not be saved. Name another file after "save".')

    def _quit(self) -> None:
        self._is_leaving = True

    def _help(self) -> None:
        say("Type a move, as Nf3, g1f3, O-O or e8=Q, or one of these:")
        for name, command in COMMANDS.items():
            say(f"  {f'{name} {command.argument}':<16}{command.purpose}")
        say("Tab completes. Ctrl-C makes MARLA move now.")

    def _options(self, text: str) -> Iterable[str]:
        board = self._contest.board
        first, space, rest = text.lstrip().partition(" ")
        if space and first.lower() == "teach":
            return map(plain, self._opponent.book.contents.notebook.reader.complete(rest))
        if space and first.lower() != "why":
            return []
        words = sorted(map(board.san, board.legal_moves)) + ([] if space else list(COMMANDS))
        return [word for word in words if word.lower().startswith((rest if space else first).lower())]


def _unnumbered(text: str) -> str:
    number, stop, move = text.rpartition(".")
    return move.strip() if stop and move and number.rstrip(". ").isdigit() else text


def _typed(board: chess.Board, text: str) -> list[chess.Move]:
    return matching_moves(board, _unnumbered(text))


def _answered(candidates: list[chess.Move], text: str) -> list[chess.Move]:
    """The moves that a short answer picks out: the new piece, or the file, rank or square that the man leaves."""

    def answers(move: chess.Move) -> tuple[str, ...]:
        if move.promotion and len({other.from_square for other in candidates}) == 1:
            return chess.piece_symbol(move.promotion), chess.piece_name(move.promotion)
        origin = chess.square_name(move.from_square)
        return origin, *origin

    return [move for move in candidates if text.lower().lstrip("=") in answers(move)]


def _unknown(text: str) -> str:
    near = difflib.get_close_matches(text.split()[0][:20].lower(), COMMANDS, 1, 0.7)
    advice = f'Did you mean "{near[0]}"?' if near else 'Type "help" to see what you can do.'
    return f"{excerpt(text)} is not a move or a command. {advice}"
