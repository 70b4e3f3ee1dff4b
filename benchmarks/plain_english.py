"""How much real advice the forgiving reader takes, and how fast. Whether a reading is right is for you to judge.

Usage: python benchmarks/plain_english.py ADVICE.tsv [--held-out]

The file has the columns `source` and `sentence`. Every third source, in the order of their hashes, is held out.
"""

import argparse
import csv
import time
from collections import Counter
from hashlib import sha256
from pathlib import Path

from marla import Rulebook
from marla.language.plain import understand
from marla.language.syntax.sentences import split


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("advice", type=Path)
    parser.add_argument("--held-out", action="store_true", help="read the held-out sources, and not the others")
    arguments = parser.parse_args()
    with arguments.advice.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    held_out = sorted({row["source"] for row in rows}, key=lambda source: sha256(source.encode()).hexdigest())[::3]
    texts = [row["sentence"] for row in rows if (row["source"] in held_out) == arguments.held_out]
    reader = Rulebook.load("terms").contents.notebook.reader
    outcomes: Counter[str] = Counter()
    seconds = []
    for number, text in enumerate(texts, 1):
        start = time.process_time()
        found = understand(text, reader)
        seconds.append(time.process_time() - start)
        outcome = "taken" if found.sentences else "offered" if found.candidates else "refused"
        outcomes[outcome] += 1
        shown = [reader.read(split(said)[0]).paraphrase for said in found.sentences or found.candidates]
        print(f"{number} {text}\n    {outcome}: {' | '.join(shown)}")
    print(f"{len(texts)} sentences: {dict(outcomes)}")
    print(f"CPU seconds a sentence: mean {sum(seconds) / len(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    main()
