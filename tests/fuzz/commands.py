"""Targets for the programs that users meet: the UCI engine, and the commands."""

import gc
import json
import re
import time
from unittest import mock

from click.testing import CliRunner

from marla.cli.main import marla
from marla.cli.uci import engine
from marla.cli.uci.session import Session
from marla.errors import InputError
from tests.fuzz.boards import random_board
from tests.fuzz.files import CASES, book_sample
from tests.fuzz.mutations import NUMBERS, mutate, mutate_words
from tests.fuzz.rulebooks import SMALL, TERMS, random_sentence, readable_sentences, spoiled
from tests.fuzz.tables import small_book
from tests.language.generators import well_formed

LIMITS = ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime"]
UCI_WORDS = [*LIMITS, "go", "position", "fen", "startpos", "moves", "searchmoves", "ponder", "name", "value", "0000"]
BARE_COMMANDS = ["uci", "isready", "ucinewgame", "stop", "stop", "ponderhit", "debug on", ""]
# Sizes that are allowed, and would take the fuzzer's machine.
GREEDY = re.compile(r"(hash|threads)\s+value\s+\S{2,6}\s*$", re.IGNORECASE)


class WatchedEngine(engine.Engine):
    """A session survives any exception, so they are noted here."""

    def __init__(self):
        super().__init__(small_book())
        self.faults = []

    def go(self, board, timekeeper):
        return self._watch(super().go, board, timekeeper)

    def set_option(self, name, text):
        self._watch(super().set_option, name, text)

    def _watch(self, call, *arguments):
        try:
            return call(*arguments)
        except Exception as error:
            self.faults += [] if isinstance(error, InputError) else [error]
            raise


def uci(chance, folder):
    """Whatever a GUI sends, each `go` gets one legal move, and every line of the answer is UCI."""
    (folder / "small.maxims").write_text(SMALL)
    (folder / "small.bin").write_bytes(book_sample())
    lines = [_uci_line(chance, folder) for _ in range(chance.choice([3, 10, 25]))]
    lines = [line for line in lines if not GREEDY.search(line) or line.endswith(" value 2")]
    watched, said = WatchedEngine(), []
    session = Session(watched)

    def typed():
        for line in lines:
            yield line
            time.sleep(chance.choice([0, 0, 0.002]))
        yield "quit"

    with (
        mock.patch.object(engine, "say", said.append),
        mock.patch.object(session, "_search", wraps=session._search) as search,
    ):
        session.run(typed())
        session._worker.join()
    gc.unfreeze()
    if watched.faults:
        raise watched.faults[0]
    assert all(re.fullmatch(r"(id|option|info|bestmove) .+|uciok|readyok", line) for line in said), said
    moves = [line.split()[1] for line in said if line.startswith("bestmove")]
    commands = [next(filter(session._commands.__contains__, line.split()), "") for line in lines]
    assert len(moves) == commands.count("go"), lines
    for call, move in zip(search.call_args_list, moves, strict=True):
        board = call.args[0]  # None after a position that was refused
        assert move in ([legal.uci() for legal in (board.legal_moves if board else ())] or ["0000"]), lines


def _uci_line(chance, folder):
    kind = chance.randrange(4)
    if kind == 0:
        board = random_board(chance)
        line = f"position fen {board.root().fen()} moves {' '.join(move.uci() for move in board.move_stack)}"
    elif kind == 1:
        limits = [
            f"{name} {chance.choice([1, 2, 30, *NUMBERS])}" for name in chance.sample(LIMITS, chance.randint(0, 3))
        ]
        line = " ".join(["go", *limits, chance.choice(["", "", "infinite", "ponder", "searchmoves e2e4 e1g1 a7a8q"])])
    elif kind == 2:
        option = chance.choice(engine.OPTIONS)
        if isinstance(option.default, str):
            name = chance.choice(["small.maxims", "small.bin", "", "missing", "a\0b", "x" * 5000])
            return f"setoption name {option.name} value {folder}/{name}"
        line = f"setoption name {option.name} value {chance.choice(['true', 'false', 1, 2, 2, *NUMBERS])}"
    else:
        line = chance.choice(BARE_COMMANDS)
    return chance.choice([mutate, mutate_words])(chance, line, UCI_WORDS) if chance.random() < 0.3 else line


def commands(chance, folder):
    """With any rulebook in any position, a command answers or says what is wrong. A refused change writes nothing."""
    path = folder / "random.maxims"
    path.write_text(f"{TERMS}\nIdea: Give check.\n{readable_sentences(chance, chance.choice([1, 4]))}\n")
    for _ in range(4):
        before, as_json = path.read_bytes(), chance.random() < 0.4
        arguments = [*_command(chance), "-r", str(path), *["--json"] * as_json]
        try:
            result = CliRunner().invoke(marla, arguments, catch_exceptions=False)
        except Exception as error:
            error.add_note(f"{arguments}\n{before.decode().removeprefix(TERMS)}")
            raise
        assert "\x1b" not in result.output, arguments
        if result.exit_code:
            assert "Error: " in result.stderr and path.read_bytes() == before, arguments
        elif as_json:
            assert isinstance(json.loads(result.stdout), dict), arguments


def _command(chance):
    board, games = random_board(chance), str(CASES / "clean.pgn")
    move = chance.choice([*(move.uci() for move in board.legal_moves), "Nf3", "O-O", "e8"])
    sentence, name = random_sentence(chance), chance.choice(["Idea", "Idea 0", "Idea 1", "outpost", "center"])
    return chance.choice(
        [
            ["why", board.fen(), "--nodes", "50", "--all"],
            ["why", board.fen(), "--nodes", "50", "--move", move],
            ["why", board.fen(), "--nodes", "50", "--move", move],
            ["analyze", board.fen(), "--nodes", "50", "--tree", "--hash", "1"],
            ["analyze", board.fen(), "--nodes", "50", "--search", chance.choice(["human", "mate", "selective"])],
            ["chunks", board.fen()],
            ["find", well_formed(chance.getrandbits(32), "condition", 1), games],
            ["evidence", sentence, games, "--jobs", "1"],
            ["teach", chance.choice([sentence, spoiled(chance, sentence)]).strip("-")],
            ["forget", name],
            ["show", name],
            ["list"],
            ["check"],
        ]
    )
