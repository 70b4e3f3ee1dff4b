"""The positions that discovery works on, and what the rulebook so far makes of their moves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from marla.learning.decisions import Decisions, MoveModel, log_chances
from marla.learning.discovery import bits
from marla.learning.discovery.catalog import Catalog
from marla.learning.packs import Array, Pack
from marla.learning.workers import Workers

MASK_BITS = 64
LEVEL_SPREAD = 3.0  # keeps finite the weight of a maxim that is never broken
_NEWTON_STEPS = 8


class Verdict(NamedTuple):
    """What a weight on a set of moves does. It is negative for a warning."""

    weight: float
    nats: float  # the loss that it saves, in all
    sureness: float  # by how many standard errors the moves are played more, or less, than expected, as it says
    applies: int
    followed: float
    expected: float


class Field:
    def __init__(self, packs: Iterable[Pack], fixed: MoveModel, workers: Workers) -> None:
        """`fixed` weighs the moves by the maxims that stay as they are."""
        self._workers = workers
        self.packs: list[Pack] = []
        self._offsets: list[Array] = []
        sizes, played = [np.zeros(0, int)], [np.zeros(0, int)]
        packs = list(packs)
        for pack, shard in zip(packs, workers.map(fixed.collect, packs), strict=True):
            # Hardly one position in a thousand has more moves than a mask has bits.
            if (narrow := shard.sizes <= MASK_BITS).any():
                self.packs.append(pack.only(shard.places[narrow]))
                self._offsets.append(shard.offsets[np.repeat(narrow, shard.sizes)])
                sizes.append(shard.sizes[narrow])
                played.append(shard.played[narrow])
        self.counts = [len(part) for part in sizes[1:]]
        self._sizes, self.played = np.concatenate(sizes), np.concatenate(played)
        self.everything = ~np.uint64(0) >> (MASK_BITS - self._sizes).astype(np.uint64)  # the masks of all the moves
        self.chances = np.zeros((len(self), MASK_BITS), np.float32)

    def __len__(self) -> int:
        return len(self.played)

    def shards(self, free: MoveModel) -> list[Decisions]:
        """For fitting some maxims on top of the fixed ones."""
        shards = self._workers.map(free.collect, self.packs)
        return [shard._replace(offsets=offsets) for shard, offsets in zip(shards, self._offsets, strict=True)]

    def weigh(self, free: MoveModel, shards: list[Decisions], weights: Array) -> None:
        totals = np.concatenate([free.totals(shard, weights) for shard in shards])
        self.chances[np.arange(MASK_BITS) < self._sizes[:, None]] = np.exp(log_chances(totals, self._sizes))

    def masks(self, catalog: Catalog) -> Array:
        """By sentence and position."""
        return np.ascontiguousarray(np.concatenate(list(self._workers.map(catalog.masks, self.packs))).T)

    def chosen_moves(self, random: np.random.Generator) -> Array:
        """For each position: the move played, and then rivals that are drawn by their chances, one from each share."""
        rivals, sums = bits.PLANES - 1, self.chances.cumsum(axis=1)
        points = random.permuted(np.tile(np.arange(rivals), (len(self), 1)), axis=1) + random.random((len(self), 1))
        drawn = [np.minimum((sums < point[:, None] / rivals).sum(axis=1), self._sizes - 1) for point in points.T]
        return np.stack([self.played, *drawn], axis=1).astype(np.uint8)

    def judge(self, mask: Array, weight: float | None = None) -> Verdict:
        """With no weight given, the best one is found."""
        applies = mask != 0
        shares = bits.shares(mask, self.chances)[applies].clip(0, 1)
        played = int(np.count_nonzero(mask[applies] >> self.played[applies].astype(np.uint64) & 1))
        if weight is None:
            weight = _best_weight(shares, played)
        nats = weight * played - np.log1p(shares * np.expm1(weight)).sum()
        sureness = np.sign(weight) * (played - shares.sum()) / np.sqrt((shares * (1 - shares)).sum() + 0.25)
        rates = np.array([played, shares.sum()]) / max(len(shares), 1)
        followed, expected = rates if weight > 0 else 1 - rates
        return Verdict(weight, float(nats), float(sureness), len(shares), float(followed), float(expected))

    def add(self, mask: Array, weight: float) -> None:
        rows = np.flatnonzero(mask)
        signed = np.unpackbits(mask[rows].astype("<u8").view(np.uint8), bitorder="little").reshape(-1, MASK_BITS)
        changed = self.chances[rows] * (1 + signed * np.float32(np.expm1(weight)))
        self.chances[rows] = changed / changed.sum(axis=1, keepdims=True)


def _best_weight(shares: Array, played: int) -> float:
    weight = 0.0
    for _ in range(_NEWTON_STEPS):
        raised = shares * np.exp(weight) / (1 + shares * np.expm1(weight))
        slope = played - raised.sum() - weight / LEVEL_SPREAD**2
        step = float(np.clip(slope / ((raised * (1 - raised)).sum() + LEVEL_SPREAD**-2), -1.5, 1.5))
        weight += step
        if abs(step) < 0.02:
            break
    return weight
