"""A glance at a position, and what short-term memory keeps of it: Simon and Gilmartin's MAPP."""

import random
from dataclasses import dataclass

import chess

from marla.thinking.men import BLACK, Man, board_of, men_in, mirrored, stacked
from marla.thinking.net import Net
from marla.thinking.ties import bonds_of, by_salience

SPAN = 7  # the chunks that short-term memory holds

Image = frozenset[Man]


class Stimulus:
    """A position that is shown."""

    def __init__(self, diagram: bytes) -> None:
        self.diagram = diagram
        self.men = men_in(diagram)
        self._from_black = mirrored(stacked([diagram])).tobytes()
        self._salient = [Man(square, diagram[square]) for square in by_salience(bonds_of(board_of(self.men)))]

    def memorize(self, net: Net, size: int, span: int = SPAN) -> list[Image]:
        """Looks at each man not yet accounted for, by salience. A full memory lets go of the chunk that adds least."""
        held: list[Image] = []
        for man in self._salient:
            if not any(man in image for image in held) and (image := self._chunk_round(man, net, size)):
                held.append(image)
                if len(held) > span:
                    del held[min(reversed(range(len(held))), key=lambda place: _men_only_in(held, place))]
        return held

    def shuffled(self, rng: random.Random) -> "Stimulus":
        """The same men placed at random, though no pawn on a back rank."""
        diagram = bytearray(64)
        for man in sorted(self.men, key=lambda man: man.code % BLACK):
            allowed = range(chess.A2, chess.A8) if man.code % BLACK == chess.PAWN else range(64)
            diagram[rng.choice([square for square in allowed if not diagram[square]])] = man.code
        return Stimulus(bytes(diagram))

    def _chunk_round(self, man: Man, net: Net, size: int) -> Image | None:
        if man.code < BLACK:
            node = net.recognize(self.diagram, man.square, size)
            return frozenset(node.image) if node else None
        node = net.recognize(self._from_black, chess.square_mirror(man.square), size)
        return frozenset(map(Man.mirrored, node.image)) if node else None


def _men_only_in(held: list[Image], place: int) -> int:
    return len(held[place].difference(*held[:place], *held[place + 1 :]))


def rebuild(held: list[Image]) -> set[Man]:
    """Sets up the chunks on an empty board, with no sight of the position. A square keeps the first man put there."""
    return set({man.square: man for image in reversed(held) for man in image}.values())


@dataclass(frozen=True)
class Score:
    recall: float  # men put back on their squares, as a share of those shown
    misplaced: float  # men put where they were not, as a share of the same
    chunk_size: float  # the mean number of men in a chunk held


def score(stimuli: list[Stimulus], net: Net, size: int, span: int = SPAN) -> Score:
    shown = right = wrong = chunks = men_held = 0
    for stimulus in stimuli:
        held = stimulus.memorize(net, size, span)
        placed = rebuild(held)
        shown += len(stimulus.men)
        right += len(placed.intersection(stimulus.men))
        wrong += len(placed.difference(stimulus.men))
        chunks += len(held)
        men_held += sum(map(len, held))
    return Score(right / shown, wrong / shown, men_held / max(chunks, 1))
