"""The interface between the optimizers and the two models, of moves and of results."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from scipy import sparse

from marla.learning.dataset import OPENING_PLIES, Array, Batch
from marla.learning.spill import Sized
from marla.learning.sums import upper_gram
from marla.rulebook.entry import Entry
from marla.rulebook.weights import Slot

Matrix: TypeAlias = Any  # one of SciPy's sparse arrays
Progress: TypeAlias = Callable[[str, float], None]  # takes the current activity, and the fraction that is done


class Shard(Sized, Protocol):
    """The features that a rulebook finds in one batch of games."""

    @property
    def places(self) -> Array: ...
    @property
    def tallies(self) -> Array: ...


Collected = TypeVar("Collected", bound=Shard)


class Metrics(NamedTuple):
    """The loss and the top-1 and top-3 hits, summed over positions."""

    positions: int = 0
    loss: float = 0.0
    top1: float = 0.0
    top3: float = 0.0

    def plus(self, other: Metrics) -> Metrics:
        return Metrics(*map(operator.add, self, other))

    def means(self) -> dict[str, float]:
        return {name: getattr(self, name) / self.positions for name in ("top1", "top3", "loss")}


@dataclass
class Fit:
    """Fitted weights, with the derivatives of the training loss at them."""

    weights: Array
    gradient: Array
    diagonal: Array  # of the Hessian
    hessian: Callable[[Matrix], Matrix]  # projects the Hessian on the columns of a matrix
    counts: Counts


@dataclass
class Counts:
    positions: int = 0
    opening_positions: int = 0  # those among them that come before ply 11
    tallies: Array = field(default_factory=lambda: np.zeros((1, 1)))
    """For each free sentence, the number of positions where it fired. A maxim has two more columns: the positions
    where one of its moves was played, and how many of those the old weights expected."""

    @property
    def fired(self) -> Array:
        return self.tallies[:, 0].astype(int)

    def count(self, batch: Batch, places: Array, tallies: Array) -> None:
        self.positions += len(places)
        self.opening_positions += int(np.count_nonzero(batch.plies[places] < OPENING_PLIES))
        self.tallies = self.tallies + tallies


class Model(ABC, Generic[Collected]):
    """A loss over games, as a function of the free weights. It is plain data, since a cluster's workers get copies."""

    max_step: float
    """The largest change of a weight in one step of the fit."""
    example_weight = 1.0
    """The weight of one position in the loss, relative to the prior."""

    @abstractmethod
    def collect(self, batch: Batch) -> Collected: ...

    @abstractmethod
    def loss_and_gradient(self, shard: Collected, weights: Array) -> tuple[float, Array]: ...

    @abstractmethod
    def hessian_factor(self, shard: Collected, weights: Array, positions: int) -> Matrix:
        """Returns sparse rows whose Gram matrix estimates the Hessian. `positions` is the total over all shards."""

    @abstractmethod
    def measure(self, shard: Collected, weights: Array) -> Metrics: ...

    def hessian(self, shard: Collected, weights: Array, positions: int) -> Matrix:
        return gram(self.hessian_factor(shard, weights, positions))

    def collect_unsampled(self, batch: Batch) -> Collected:
        """Collects every move, for evaluation, where `collect` may take a sample."""
        return self.collect(batch)

    def compare(self, batch: Batch, *weights: Array) -> list[Metrics]:
        shard = self.collect_unsampled(batch)
        return [self.measure(shard, each) for each in weights]


def owners_of(slots: Sequence[Slot]) -> Array:
    """Returns the index of each slot's sentence."""
    numbers: dict[Entry, int] = {}
    return np.array([numbers.setdefault(slot.entry, len(numbers)) for slot in slots], np.int32)


def gram(rows: Matrix) -> Matrix:
    """Returns the upper triangle of rowsᵀ·rows."""
    rows.sort_indices()
    width, amounts = rows.shape[1], rows.data.astype(np.float32, copy=False)
    indices, ends = (numbers.astype(np.int32, copy=False) for numbers in (rows.indices, rows.indptr))
    return sparse.csr_array(upper_gram(amounts, indices, ends, width), shape=(width, width))


def symmetric(upper: Matrix) -> Matrix:
    return sparse.csr_array(upper + sparse.triu(upper, 1, format="csr").T)
