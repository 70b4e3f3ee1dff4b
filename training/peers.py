"""Counts how often players of each rating make each kind of mistake, for the report card.

python -m training.peers RATED.pgn [GAMES]
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path

import chess
import click
import numpy as np
from scipy.optimize import minimize

from marla import read_games
from marla.coach import screening
from marla.coach.counting import ALL, CONVERSION, MATE, PHASES, SideCount, Topic, count_side
from marla.coach.peers import HIGHEST, LOWEST, MIDDLE, PEERS_FILE, PeerRate
from marla.files import write_text
from marla.games.pgn import Game
from marla.rulebook.book import Rulebook

GAMES = 1_680
BAND = 200
SLOPE_SPREAD = 0.5  # how far a topic's slope is expected to lie from that of all mistakes

RatedSide = tuple[int, SideCount]


def sample(games: Iterable[Game], count: int, seed: int = 0) -> list[Game]:
    """As many games from each band of ratings, since the ends of the range are rare and settle the slope."""
    bands = defaultdict(list)
    for game in games:
        white, black = game.rating(chess.WHITE), game.rating(chess.BLACK)
        if white and black and min(white, black) >= LOWEST and max(white, black) < HIGHEST:
            bands[(white + black) // 2 // BAND].append(game)
    generator = random.Random(seed)
    for band in bands.values():
        generator.shuffle(band)
    return list(islice(chain.from_iterable(zip(*bands.values(), strict=False)), count))


def rated_sides(book: Rulebook, games: Iterable[screening.ScreenedGame]) -> list[RatedSide]:
    return [
        (rating, count_side(book, screened, color))
        for screened in games
        for color in chess.COLORS
        if (rating := screened.game.rating(color))
    ]


def fit(sides: Sequence[RatedSide], topic: Topic, usual_slope: float = 0.0) -> PeerRate:
    """A Poisson regression on the rating. A rare topic keeps near the usual slope, and half a case is added."""
    rows = [((rating - MIDDLE) / 1000, side.chances(topic), side.count(topic)) for rating, side in sides]
    ratings, chances, counts = np.array([row for row in rows if row[1]], float).T
    total = counts.sum() + 0.5

    def loss(slope: Sequence[float]) -> float:
        likelihood = slope[0] * (counts @ ratings) - counts.sum() * np.log(chances @ np.exp(slope[0] * ratings))
        return float(((slope[0] - usual_slope) / SLOPE_SPREAD) ** 2 / 2 - likelihood)

    slope = float(minimize(loss, [usual_slope]).x[0])
    exposure = chances * np.exp(slope * ratings)
    rate = total / exposure.sum()
    dispersion = max(1.0, ((counts - rate * exposure) ** 2).sum() / total)
    return PeerRate(int(counts.sum()), float(f"{rate:.3g}"), round(slope, 2), round(float(dispersion), 2))


def fit_all(book: Rulebook, sides: Sequence[RatedSide]) -> dict[str, PeerRate]:
    motifs = [MATE, *(motif.title for motif in book.contents.of_kind("motif"))]
    topics = [ALL, CONVERSION, *(Topic("phase", name) for name in PHASES)]
    topics += [topic for name in motifs for topic in (Topic("allowed", name), Topic("missed", name))]
    usual_slope = fit(sides, ALL).slope
    return {str(topic): fit(sides, topic, usual_slope) for topic in topics}


def write_rates(book: Rulebook, sides: Sequence[RatedSide], path: Path = PEERS_FILE) -> None:
    record = {
        "games": len(sides) // 2,
        "moves": sum(side.chances(ALL) for _, side in sides),
        "ratings": [LOWEST, HIGHEST],
        "nodes": [screening.FIRST_NODES, screening.SECOND_NODES],
        "losses": [screening.SUSPECT_LOSS, screening.CLEAR_LOSS],
    }
    lines = (f"  {json.dumps(topic)}: {json.dumps(asdict(rate))}" for topic, rate in fit_all(book, sides).items())
    topics = ",\n".join(lines)
    write_text(path, f'{{"sample": {json.dumps(record)},\n"topics": {{\n{topics}\n}}}}\n')


@click.command(help=__doc__)
@click.argument("pgn", type=click.Path(exists=True, dir_okay=False))
@click.argument("games", type=click.IntRange(1), default=GAMES)
def main(pgn: str, games: int) -> None:
    book, chosen = Rulebook.standard(), sample(read_games(pgn), games)
    if not chosen:
        raise click.ClickException(f"No game has two players rated from {LOWEST} to {HIGHEST}.")
    write_rates(book, rated_sides(book, map(screening.Screener().screened, chosen)))


if __name__ == "__main__":
    main()
