"""Recall against the number of chunks learned, beside a guess that never looks at the position.

python benchmarks/recall.py LEARN.pgn TEST.pgn
"""

import sys

import numpy as np

import marla
from marla.thinking.men import CODES, stacked
from marla.thinking.recall import Experiment

CHUNKS = (10, 30, 100, 300, 1_000, 2_500, 10_000, 30_000)


def main(lessons: str, tests: str) -> None:
    experiment = Experiment(marla.read_games(lessons), marla.read_games(tests), CHUNKS[-1])
    shown = stacked(stimulus.diagram for stimulus in experiment.masters)
    men = np.count_nonzero(shown)
    print(f"{experiment.games:,} games studied; {len(shown):,} positions of {men / len(shown):.1f} men")
    print("chunks  recalled  misplaced  size  random  misplaced")
    for chunks in sorted({min(size, len(experiment.net.chunks)) for size in CHUNKS}):
        trial = experiment.trial(chunks)
        master, random = trial.master, trial.random
        print(
            f"{chunks:6,} {master.recall:9.1%} {master.misplaced:10.1%} {master.chunk_size:5.1f} "
            f"{random.recall:7.1%} {random.misplaced:10.1%}"
        )
    tally = np.array([np.bincount(square, minlength=CODES)[1:] for square in experiment.net.views.T])
    likeliest = np.argsort(-tally.max(axis=1))[: round(men / len(shown))]
    right = np.count_nonzero(shown[:, likeliest] == tally.argmax(axis=1)[likeliest] + 1)
    wrong = len(likeliest) * len(shown) - right
    print(f"Setting up the commonest men without looking: {right / men:.1%} right, {wrong / men:.1%} misplaced")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
