"""Kills `teach` and `train` at random moments, runs eight `teach` at once, and counts what was lost.

python benchmarks/kills.py [KILLS]
"""

import io
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from itertools import islice
from pathlib import Path

from marla import Rulebook, read_games
from marla.cli.main import main as marla
from marla.resources import shipped

FIRST_TEXT = "# Months of work.\nTake: Capture a man at a profit.\nCare: Don't move a man at a loss.\n"
FIRST_WEIGHTS = '# MARLA weights, format 1\n"Take" advice 1 = 0.1\nend\n'
TEACHERS = 8


def start(arguments: list[str]) -> tuple[int, int]:
    """Gives the process, and a pipe that has a byte once it has opened a draft beside the rulebook.

    It is a fork of this one, so no kill is wasted on Python's start-up.
    """
    reading, writing = os.pipe()
    if process := os.fork():
        os.close(writing)
        return process, reading

    def announce_draft(event: str, details: tuple[object, ...]) -> None:
        if event == "open" and str(details[0]).startswith(os.getcwd()) and str(details[0]).endswith("-draft"):
            os.write(writing, b".")

    status = 1
    try:
        sys.addaudithook(announce_draft)
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
        marla([*arguments, "-r", "mine.maxims"])
    except SystemExit as ending:
        status = int(ending.code or 0)
    finally:
        os._exit(status)


def finish(process: int, pipe: int) -> int:
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    os.close(pipe)
    return status


def files() -> tuple[str, str]:
    return Path("mine.maxims").read_text(), Path("mine.weights").read_text()


def reset() -> None:
    Path("mine.maxims").write_text(FIRST_TEXT)
    Path("mine.weights").write_text(FIRST_WEIGHTS)


def kill_often(arguments: list[str], kills: int, chance: random.Random) -> Counter[str]:
    """Half of the kills come at any time, and half within moments of the start of the write."""
    reset()
    began = time.monotonic()
    assert finish(*start(arguments)) == 0
    seconds, states = time.monotonic() - began, {files(): "new", (FIRST_TEXT, FIRST_WEIGHTS): "old"}
    assert len(states) == 2, "the command must change something"
    found: Counter[str] = Counter()
    while found.total() < kills:
        reset()
        process, pipe = start(arguments)
        if found.total() % 2:
            time.sleep(chance.uniform(0, seconds))
        else:
            os.read(pipe, 1)
            time.sleep(0.01 * chance.random() ** 4)
        os.kill(process, signal.SIGKILL)
        if (status := finish(process, pipe)) == -signal.SIGKILL:
            found[states.get(files(), "damaged")] += 1
        else:
            assert status == 0, "the kill before this one has left something in the way"
    reset()
    assert finish(*start(arguments)) == 0 and states[files()] == "new"
    return found


def teach_at_once() -> int:
    """While `train` runs too. Gives the number of sentences that were lost."""
    reset()
    lessons = [f"Pawn {file}: Advance the {file}-pawn." for file in "abcdefgh"[:TEACHERS]]
    running = [start(["train", "games.pgn", "--jobs", "1"]), *(start(["teach", text, "--json"]) for text in lessons)]
    assert [finish(*each) for each in running] == [0] * len(running)
    assert files()[0].startswith(FIRST_TEXT) and files()[1] != FIRST_WEIGHTS
    return len(set(lessons) - {maxim.sentence for maxim in Rulebook.load("mine.maxims").maxims})


def main(kills: int) -> None:
    games = islice(read_games(shipped("training") / "sample.pgn.zst"), 40)
    Path("games.pgn").write_text("\n\n".join(game.text for game in games), encoding="utf-8")
    commands = [["teach", "Home: Castle.", "--json"], ["train", "games.pgn", "--jobs", "1", "--json"]]
    for arguments in commands:
        reset()
        with redirect_stdout(io.StringIO()), suppress(SystemExit):  # once here, to import all that it needs
            marla([*arguments, "-r", "mine.maxims"])
    chance, damaged = random.Random(1), 0
    for arguments in commands:
        drafts = len(list(Path().glob(".*-draft")))
        found = kill_often(arguments, kills // 2, chance)
        drafts = len(list(Path().glob(".*-draft"))) - drafts
        damaged += found["damaged"]
        print(
            f"{arguments[0]}: {found.total()} kills, {drafts} of them in mid-write, left the old files "
            f"{found['old']} times, the new {found['new']} times and anything else {found['damaged']} times",
            flush=True,
        )
    lost = teach_at_once()
    print(f"{TEACHERS} teachers and a trainer at once lost {lost} sentences")
    sys.exit(bool(damaged or lost))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(XDG_DATA_HOME=f"{folder}/data", XDG_CACHE_HOME=f"{folder}/cache")
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
