"""What fitting needs to know of maxims and of valuations alike."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from scipy import sparse

from marla.learning.packs import OPENING_PLIES, Array, Pack
from marla.learning.sums import upper_gram
from marla.rulebook.contents import Entry
from marla.rulebook.weights import Slot

Matrix: TypeAlias = Any  # one of SciPy's sparse arrays
Progress: TypeAlias = Callable[[str, float], None]  # what is being done, and the share of it that is


class Shard(Protocol):
    """What a rulebook says of one pack of games."""

    @property
    def places(self) -> Array: ...
    @property
    def tally(self) -> Array: ...
    @property
    def nbytes(self) -> int: ...


Collected = TypeVar("Collected", bound=Shard)


class Measures(NamedTuple):
    """Sums over positions."""

    positions: int = 0
    loss: float = 0.0
    top1: float = 0.0
    top3: float = 0.0

    def plus(self, other: Measures) -> Measures:
        return Measures(
            self.positions + other.positions, self.loss + other.loss, self.top1 + other.top1, self.top3 + other.top3
        )

    def means(self) -> dict[str, float]:
        return {name: getattr(self, name) / self.positions for name in ("top1", "top3", "loss")}


@dataclass
class Fit:
    """Weights, and how the loss of all the games studied lies around them."""

    weights: Array
    gradient: Array
    diagonal: Array  # of the Hessian
    curvature: Callable[[Matrix], Matrix]  # the Hessian along some directions, which are a matrix's columns
    census: Census


@dataclass
class Census:
    positions: int = 0
    opening_positions: int = 0  # those among them that come before ply 11
    tally: Array = field(default_factory=lambda: np.zeros((1, 1)))
    """For each free sentence, the positions where it fired. For a maxim also those where one of its moves was played,
    and how many such the old weights expected."""

    @property
    def fired(self) -> Array:
        return self.tally[:, 0].astype(int)

    def count(self, pack: Pack, places: Array, tally: Array) -> None:
        self.positions += len(places)
        self.opening_positions += int(np.count_nonzero(pack.plies[places] < OPENING_PLIES))
        self.tally = self.tally + tally


class Model(ABC, Generic[Collected]):
    """A loss over games, as a function of the free weights. It is plain data, since a cluster's workers get copies."""

    stride: float
    """How far a weight may go in one step of the fit."""
    pull = 1.0
    """What one position counts for, against the prior."""

    @abstractmethod
    def collect(self, pack: Pack) -> Collected: ...

    @abstractmethod
    def loss_and_gradient(self, shard: Collected, weights: Array) -> tuple[float, Array]: ...

    @abstractmethod
    def root_of_curvature(self, shard: Collected, weights: Array, positions: int) -> Matrix:
        """Sparse rows whose Gram matrix stands for the Hessian. `positions` is how many all the shards have."""

    @abstractmethod
    def measure(self, shard: Collected, weights: Array) -> Measures: ...

    def curvature(self, shard: Collected, weights: Array, positions: int) -> Matrix:
        return gram(self.root_of_curvature(shard, weights, positions))

    def collect_whole(self, pack: Pack) -> Collected:
        """For judging, where `collect` takes a sample."""
        return self.collect(pack)

    def compare(self, pack: Pack, *weights: Array) -> list[Measures]:
        shard = self.collect_whole(pack)
        return [self.measure(shard, each) for each in weights]


def owners_of(slots: Sequence[Slot]) -> Array:
    """For each slot, the number of its sentence."""
    numbers: dict[Entry, int] = {}
    return np.array([numbers.setdefault(slot.entry, len(numbers)) for slot in slots], np.int32)


def gram(rows: Matrix) -> Matrix:
    """The upper triangle of rowsᵀ·rows."""
    rows.sort_indices()
    width, amounts = rows.shape[1], rows.data.astype(np.float32, copy=False)
    indices, ends = (numbers.astype(np.int32, copy=False) for numbers in (rows.indices, rows.indptr))
    return sparse.csr_array(upper_gram(amounts, indices, ends, width), shape=(width, width))


def symmetric(upper: Matrix) -> Matrix:
    return sparse.csr_array(upper + sparse.triu(upper, 1, format="csr").T)
