"""Input that is past each limit. Run as a program, this tries them all in the working folder, under caps."""

import gzip
import json
import os
import resource
import shlex
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import zstandard
from click.testing import CliRunner
from filelock import FileLock

from marla.cli.main import marla

MEGABYTE = 1 << 20
MEMORY_CAP = 600 * MEGABYTE
CPU_SECONDS_CAP = 20  # for each
HELD_LOCKS = []
GAME = b'[Event "?"]\n\n1. e4 e5 1-0\n\n'


def name(number):
    return "zq" + "".join("bcdfghjklm"[int(digit)] for digit in str(number)) + "x"


def sparse(path, megabytes):
    with open(path, "wb") as file:
        file.truncate(megabytes * MEGABYTE)


def rulebook(text):
    Path("big.maxims").write_text(text)
    return "list -r big.maxims"


def games(data):
    Path("big.pgn").write_bytes(data)
    return "book big.pgn -o big.bin --strict"


def long_weights():
    sparse("heavy.weights", 65)
    Path("heavy.maxims").write_text("Castle.")
    return "list -r heavy.maxims"


def long_suite():
    sparse("big.epd", 33)
    return "solve big.epd"


def deep_includes():
    for number in range(60):
        Path(f"{number}.maxims").write_text(f'Include "{number + 1}.maxims".')
    return "list -r 0.maxims"


def terms(count, first, pattern):
    """Each is defined by the one before it."""
    later = [pattern.format(new=name(number + 1), old=name(number)) for number in range(count)]
    return "\n".join([first.format(new=name(0)), *later, ""])


def doubling_terms():
    text = terms(40, "A {new} is a pawn.", "A {new} is a pawn next to a {old} and that attacks a {old}.")
    return rulebook(f"{text}Capture a {name(40)}.")


def doubling_conditions():
    text = terms(40, "You are {new} when you are in check.", "You are {new} when you are {old} or you are {old}.")
    return rulebook(f"{text}If you are {name(40)}, castle.")


def crowded_sentence():
    nouns = ["king", "queen", "rook", "bishop", "knight", "pawn", "square"]
    condition = " and ".join(f"there is a {noun}" for noun in nouns)
    return rulebook(f"If {condition}, {' and '.join(f'move toward that {noun}' for noun in nouns)}.")


def costly_sentence():
    condition = "there is a square and there is a man and there is a pawn and there is a piece and there is a file"
    nouns = ["square", "man", "pawn", "piece", "file"]
    after = " and ".join(f"the moved man is closer to that {noun} than a king is" for noun in nouns)
    return rulebook(f"If {condition}, move so that your opponent cannot move so that {after}.")


def nested_archives():
    data = GAME
    for _ in range(5):
        data = gzip.compress(data)
    return games(data)


def endless(start, piece):
    """A small file that unpacks to 64 GB."""
    return games(zstandard.compress(start) + zstandard.compress(piece * (MEGABYTE // len(piece))) * 65536)


def endless_zip():
    def pour():
        with suppress(BrokenPipeError), open("pipe.zip", "wb", buffering=0) as pipe:
            pipe.write(b"PK\x03\x04")
            while True:
                pipe.write(bytes(MEGABYTE))

    os.mkfifo("pipe.zip")
    threading.Thread(target=pour, daemon=True).start()
    return "book pipe.zip -o big.bin --strict"


def many_weights():
    cases = "depending on the square it leaves and the square it lands on"
    rulebook("".join(f"If it is after move {number}, move, {cases}.\n" for number in range(1, 18)))
    games(GAME.replace(b"e5", b"e5" + b" Nf3 Nf6 Ng1 Ng8" * 4) * 8)
    return "train big.pgn -r big.maxims --jobs 1"


def held_lock():
    rulebook("Castle.")
    HELD_LOCKS.append(FileLock(".big.maxims.lock").acquire())
    return "teach Promote. -r big.maxims"


# How to make each, and the words with the limit that both the refusal and docs/limits.md must have.
EXCESSES = {
    "a rulebook without end": (lambda: "list -r /dev/zero", "8 MB"),
    "many sentences": (lambda: rulebook("Castle. " * 900_000), "20,000 sentences"),
    "many words": (lambda: rulebook("Move " + "safely " * 500 + "."), "400 words"),
    "one long word": (lambda: rulebook("a" * 500_000), "10,000 characters"),
    "parentheses": (lambda: rulebook(f"Move {'(' * 51}a pawn{')' * 51}."), "50 deep"),
    "phrases in phrases": (lambda: rulebook(f"Move a pawn{' next to a pawn' * 55}."), "50 deep"),
    "terms in terms": (lambda: rulebook(terms(60, "A {new} is a pawn.", "A {new} is a {old}.")), "50 deep"),
    "includes in includes": (deep_includes, "50"),
    "doubling conditions": (doubling_conditions, "2,000 men, places and moves"),
    "references": (crowded_sentence, "6 men and places"),
    "looking ahead": (
        lambda: rulebook("Allow your opponent to threaten to allow your opponent to give mate."),
        "two moves ahead",
    ),
    "combinations": (costly_sentence, "2,000,000 combinations"),
    "a number": (lambda: rulebook("If you have 1001 pawns, castle."), "1,000"),
    "a long way": (lambda: rulebook("Move a knight that can reach e4 in 17 moves."), "16"),
    "a weights file": (long_weights, "64 MB"),
    "a suite": (long_suite, "32 MB"),
    "a move number": (lambda: "perft 1 '4k3/8/8/8/8/8/8/4K3 w - - 0 10000'", "9999"),
    "a long game": (lambda: games(b"1. " + b"Nf3 Nf6 Ng1 Ng8 " * 5001 + b"*"), "20,000 plies"),
    "a comment without end": (lambda: endless(b'[Event "?"]\n\n1. e4 {', b"and so on "), "4 MB"),
    "no game without end": (lambda: endless(b"", b" " * 99 + b"\n").removesuffix(" --strict"), "16 MB"),
    "games without end": (lambda: endless(GAME, GAME.replace(b"e5", b"{" + b"so on " * 9999 + b"} e5")), "100 times"),
    "archives in archives": (nested_archives, "3 deep"),
    "many weights": (many_weights, "65,535"),
    "many threads": (lambda: "analyze --depth 1 --threads 257", "256"),
    "more threads than fit": (lambda: "analyze --depth 1 --threads 256", "memory"),
    "a large hash table": (lambda: "analyze --depth 1 --hash 65536", "hash table"),
    "a zip without end": (endless_zip, "2 GB"),
    "a lock that is never freed": (held_lock, "60 seconds"),
}
LEFT_OUT_OF_TESTS = {"a zip without end", "a lock that is never freed"}  # they need 2 GB of disk, and a minute


def main(names):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    for excess in names or EXCESSES:
        arguments = shlex.split(EXCESSES[excess][0]())
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_CAP)
        started = time.process_time()
        result = CliRunner().invoke(marla, arguments)
        seconds = round(time.process_time() - started, 2)
        print(json.dumps([excess, seconds, result.exit_code, result.stderr[:400]]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
