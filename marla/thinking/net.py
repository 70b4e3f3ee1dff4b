"""Long-term memory: a discrimination net of chunks, after EPAM.

A chunk is seen from the side of its salient man, who is therefore always White. Each branch of the net asks for one
more man, next to those found so far. The net grows where it is used most, so its first N chunks are the net of size N.
"""

import heapq
import itertools
from dataclasses import dataclass, field

import chess
import numpy as np
from numpy.typing import NDArray

from marla.thinking.men import CODES, Diagrams, Man, mirrored
from marla.thinking.ties import MOST_MEN

FEWEST_SIGHTINGS = 5
# A man who is there this often joins the image without a test, which is how men come to be misplaced.
TAKEN_FOR_GRANTED = 0.8
MOST_VIEWS_TALLIED = 1000

Rows = NDArray[np.int32]


@dataclass(eq=False)
class Node:
    test: Man
    image: tuple[Man, ...]  # the salient man first
    number: int  # how many chunks were known once it was; 0 for a lone man, who is no chunk
    branches: list["Node"] = field(default_factory=list)


class Net:
    def __init__(self, diagrams: Diagrams, size: int) -> None:
        """Learns as many as `size` chunks, from both sides of each diagram."""
        self.views = np.concatenate([diagrams, mirrored(diagrams)])
        self.chunks: list[Node] = []
        self._entries: dict[Man, Node] = {}
        self._by_square = np.ascontiguousarray(self.views.T)
        self._offers: list[tuple[float, int, Node, Man, Rows]] = []
        self._serial = itertools.count()
        for man in itertools.starmap(Man, itertools.product(chess.SQUARES, chess.PIECE_TYPES)):
            self._entries[man] = Node(man, (man,), 0)
            self._offer(self._entries[man], np.flatnonzero(self._by_square[man.square] == man.code).astype(np.int32))
        while self._offers and len(self.chunks) < size:
            self._discriminate(*heapq.heappop(self._offers)[2:])
        self._offers.clear()

    def recognize(self, view: bytes, square: chess.Square, size: int) -> Node | None:
        """Sorts the white man on this square through the first `size` chunks."""
        node = self._entries[Man(square, view[square])]
        while True:
            for branch in node.branches:
                if branch.number <= size and view[branch.test.square] == branch.test.code:
                    node = branch
                    break
            else:
                return node if node.number else None

    def frequency(self, men: tuple[Man, ...]) -> float:
        """The share of the views learned from that have all these men."""
        return float(np.logical_and.reduce([self._by_square[man.square] == man.code for man in men]).mean())

    def _offer(self, node: Node, rows: Rows) -> None:
        """Queues the branch that would take the most of the views which now end at this node."""
        if len(rows) >= FEWEST_SIGHTINGS and len(node.image) < MOST_MEN:
            man, share = self._commonest_neighbor(node.image, rows)
            if share * len(rows) >= FEWEST_SIGHTINGS:
                heapq.heappush(self._offers, (-share * len(rows), next(self._serial), node, man, rows))

    def _discriminate(self, parent: Node, test: Man, rows: Rows) -> None:
        passed = self._by_square[test.square][rows] == test.code
        node = Node(test, self._familiarized((*parent.image, test), rows[passed]), len(self.chunks) + 1)
        parent.branches.append(node)
        self.chunks.append(node)
        self._offer(parent, rows[~passed])
        self._offer(node, rows[passed])

    def _familiarized(self, image: tuple[Man, ...], rows: Rows) -> tuple[Man, ...]:
        while len(image) < MOST_MEN:
            man, share = self._commonest_neighbor(image, rows)
            if share < TAKEN_FOR_GRANTED:
                break
            image = (*image, man)
        return image

    def _commonest_neighbor(self, image: tuple[Man, ...], rows: Rows) -> tuple[Man, float]:
        around = chess.SquareSet()
        for man in image:
            around |= chess.BB_KING_ATTACKS[man.square]
        squares = list(around - chess.SquareSet(man.square for man in image))
        sample = self.views[rows[:: 1 + len(rows) // MOST_VIEWS_TALLIED]][:, squares]
        tally = np.bincount((sample + CODES * np.arange(len(squares))).ravel())
        tally[::CODES] = 0  # empty squares
        place, code = divmod(int(tally.argmax()), CODES)
        return Man(squares[place], code), int(tally.max()) / len(sample)
