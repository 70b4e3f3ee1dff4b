"""How often players of a rating make each kind of mistake, and whether a player differs from them."""

import json
import math
from dataclasses import dataclass
from functools import cache
from typing import Literal

from marla.coach.counting import CONVERSION, Topic
from marla.resources import shipped

PEERS_FILE = shipped("maxims") / "peers.json"
LOWEST, MIDDLE, HIGHEST = 800, 1500, 2200  # the ratings that were measured
SIGNIFICANCE = 0.004  # one way. It is strict because a card makes a dozen comparisons

Standing = Literal["worse", "better", "usual"]


@dataclass(frozen=True)
class Comparison:
    expected: float  # the count for a peer with as many chances
    as_many: float  # the probability that a peer has as many as the player, or more
    as_few: float

    @property
    def standing(self) -> Standing:
        return "worse" if self.as_many <= SIGNIFICANCE else "better" if self.as_few <= SIGNIFICANCE else "usual"


@dataclass(frozen=True)
class PeerRate:
    count: int  # in the sample
    rate: float  # for each chance, at the middle rating
    slope: float  # of the rate's logarithm, for each 1,000 points
    dispersion: float  # a game's variance over its mean: mistakes come in bunches

    def at(self, rating: float) -> float:
        return self.rate * math.exp(self.slope * (min(max(rating, LOWEST), HIGHEST) - MIDDLE) / 1000)


@cache
def peer_rates() -> dict[str, PeerRate]:
    topics = json.loads(PEERS_FILE.read_text(encoding="utf-8"))["topics"]
    return {topic: PeerRate(**fields) for topic, fields in topics.items()}


def compared(topic: Topic, peers: PeerRate, rating: float, count: int, chances: int) -> Comparison:
    """Mistakes follow a negative binomial distribution."""
    from scipy.special import betainc

    expected = peers.at(rating) * chances
    if topic == CONVERSION:
        return compared_games(count, chances, expected)
    # The peers' own rate is uncertain too, and about half of the sample bears on any one rating.
    spread = peers.dispersion * (1 + expected / max(peers.count / 2, 1))
    size, success = expected / (spread - 1), 1 / spread
    as_many = 1 - betainc(size, count, success) if count else 1
    return Comparison(expected, float(as_many), float(betainc(size, count + 1, success)))


def compared_games(count: int, games: int, expected: float) -> Comparison:
    """For what happens in a game once or not at all."""
    from scipy.special import bdtr, bdtrc

    share = expected / games
    return Comparison(expected, float(bdtrc(count - 1, games, share)), float(bdtr(count, games, share)))


def expected_score(rating: int, opponents: int) -> float:
    return 1 / (1 + 10 ** ((opponents - rating) / 400))
