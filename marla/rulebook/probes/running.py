"""Looking inside maxims: which men and places made one fire, and which clause kept one from firing.

A signature has only the crux. For the rest, each maxim gets probes: variants that the same kernel runs. They are
compiled in chunks and cached like the rulebook's own tables, so that a usual run reads no English.
"""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, reduce
from operator import or_
from typing import Literal, NamedTuple, TypeAlias

import chess

from marla.errors import InputError
from marla.games.words import after, men_on, place_name
from marla.kernel.productions import Adviser
from marla.kernel.program import Program
from marla.kernel.record import Record
from marla.kernel.tables import Tables
from marla.rulebook import cache
from marla.rulebook.book import Rulebook
from marla.rulebook.entry import Entry
from marla.rulebook.judgements import Reason
from marla.rulebook.probes.descriptions import AdviceTraits, Probe, Wording
from marla.rulebook.probes.frequency import Frequency, frequencies
from marla.rulebook.programs import small_chunks
from marla.text import listed

MOST_ITEMS_NAMED = 4
MOST_MOVES_NEAR = 0.2
"""A shipped maxim that more than this share of the moves miss in one way is not nearly firing for any of them."""

Purpose: TypeAlias = Literal["witnesses", "misses"]
PURPOSES: tuple[Purpose, ...] = ("witnesses", "misses")
Firings: TypeAlias = dict[chess.Move, list[tuple[Probe, list[tuple[int, ...]]]]]

_SQUARE = re.compile(r"\b([KQRBN]?[a-h]?x?[a-h])([1-8])\b")


def as_seen_by(side: chess.Color, words: str) -> str:
    """A maxim's squares are written as White sees them, and are mirrored for Black."""
    return words if side == chess.WHITE else _SQUARE.sub(lambda square: f"{square[1]}{9 - int(square[2])}", words)


class Fact(NamedTuple):
    """Something that a maxim found on the board."""

    text: str
    wording: Wording
    mask: chess.Bitboard = chess.BB_EMPTY  # its squares, with men where they stand before the move
    items: int = 0  # how many men or places it speaks of


class NearMiss(NamedTuple):
    maxim: Entry
    advice_index: int
    amount: float  # about what the move would have got
    clause: str
    failure: str


class _ChunkProbes:
    """The compiled probes of one chunk of maxims, for one purpose."""

    def __init__(self, book: Rulebook, maxims: Sequence[Entry], purpose: Purpose) -> None:
        sentences = (part for maxim in maxims for part in (maxim.sentence, maxim.note.fingerprint))
        name = f"probes-{cache.digest(cache.code_version(), purpose, *sentences)}"
        stored = next(cache.copies(name), None)
        if stored is None:
            from marla.rulebook.probes.building import compile_probes

            stored = compile_probes([book.contents.reading(maxim) for maxim in maxims], purpose)
            if book.path or maxims[0].file.path:
                cache.keep(name, stored)
        outline, _, self._tables = stored.partition(b"\n")
        traits, self._probes = json.loads(outline)
        self.traits = [[AdviceTraits(*advice) for advice in maxim] for maxim in traits]

    def firings(self, record: Record) -> Firings:
        # A probe may cost more than its maxim. That must not stop the explanation, which only says less.
        with suppress(InputError):
            return {
                move: [(self._read_probes[number], cruxes) for number, _, cruxes in signatures]
                for move, signatures in self._adviser.signatures(record).items()
            }
        return {}

    @cached_property
    def _read_probes(self) -> list[Probe]:
        return list(map(Probe.from_json, self._probes))

    @cached_property
    def _adviser(self) -> Adviser:
        return Adviser(Program([Tables.from_bytes(self._tables)]))


class RulebookProbes:
    """The probes of a rulebook's maxims. Each chunk is loaded when it is first needed."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.chunks = list(small_chunks(book.maxims))
        self.places = {
            maxim: (number, place) for number, chunk in enumerate(self.chunks) for place, maxim in enumerate(chunk)
        }
        self._loaded: dict[tuple[int, Purpose], _ChunkProbes] = {}
        self._frequencies: dict[int, list[list[Frequency]]] = {}

    def frequency(self, maxim: Entry, advice_index: int) -> Frequency:
        """A user's own maxim is not counted, since nobody should wait for that."""
        if not maxim.file.shipped:
            return Frequency()
        chunk, place = self.places[maxim]
        if chunk not in self._frequencies:
            self._frequencies[chunk] = frequencies(self.book, self.chunks[chunk])
        return self._frequencies[chunk][place][advice_index]

    def traits(self, maxim: Entry, advice_index: int) -> AdviceTraits:
        chunk, place = self.places[maxim]
        return self.load(chunk, "witnesses").traits[place][advice_index]

    def load(self, chunk: int, purpose: Purpose) -> _ChunkProbes:
        if (chunk, purpose) not in self._loaded:
            self._loaded[chunk, purpose] = _ChunkProbes(self.book, self.chunks[chunk], purpose)
        return self._loaded[chunk, purpose]


class ProbedPosition:
    """What the probes find in one position."""

    def __init__(self, probes: RulebookProbes, board: chess.Board) -> None:
        self._probes, self._board, self._record = probes, board, Record(board)
        self._witnessed: dict[int, Firings] = {}

    def facts(self, moves: Sequence[chess.Move], reason: Reason) -> list[Fact]:
        """What the reason's advice found for these moves. What holds afterwards is said of the first alone."""
        chunk, place = self._probes.places[reason.maxim]
        if chunk not in self._witnessed:
            self._witnessed[chunk] = self._probes.load(chunk, "witnesses").firings(self._record)
        # Phrases that are worded alike make one fact: "it attacks the king on e8 and the rook on a8".
        items: dict[Wording, dict[chess.Bitboard, None]] = defaultdict(dict)
        for move in moves:
            for probe, cruxes in self._witnessed[chunk].get(move, ()):
                if (probe.maxim, probe.advice_index) != (place, reason.advice_index):
                    continue
                for wording in probe.wordings:
                    if move == moves[0] or not wording.is_later:
                        items[wording._replace(place=0)] |= dict.fromkeys(crux[wording.place] for crux in cruxes)
        return [self._fact(moves[0], wording, list(masks)) for wording, masks in items.items()]

    def near_misses(self, move: chess.Move) -> list[NearMiss]:
        """The user's own maxims come first, and the rest by weight and by how few other moves come as near."""
        found: list[tuple[bool, float, NearMiss]] = []
        for chunk, maxims in enumerate(self._probes.chunks):
            firings = self._probes.load(chunk, "misses").firings(self._record)
            for probe, cruxes in firings.get(move, ()):
                maxim = maxims[probe.maxim]
                if maxim.file.is_habits:
                    continue
                share = sum(other is probe for fired in firings.values() for other, _ in fired) / len(firings)
                if (share <= MOST_MOVES_NEAR and not probe.is_faint) or not maxim.file.shipped:
                    miss = self._near_miss(maxim, move, probe, cruxes)
                    found.append((maxim.file.shipped, -abs(miss.amount) / share, miss))
        nearest: dict[tuple[Entry, int], NearMiss] = {}
        for *_, miss in sorted(found, key=lambda row: row[:2]):
            nearest.setdefault((miss.maxim, miss.advice_index), miss)
        return list(nearest.values())

    def _near_miss(self, maxim: Entry, move: chess.Move, probe: Probe, cruxes: list[tuple[int, ...]]) -> NearMiss:
        slots = [slot for slot in self._probes.book.weights.slots([maxim]) if slot.advice_index == probe.advice_index]
        amount = slots[0].sign * sum(slot.value for slot in slots) / len(slots)
        failure = as_seen_by(self._board.turn, probe.failure)
        for wording in probe.wordings:
            failure = self._fact(move, wording, list({crux[wording.place] for crux in cruxes})).text
        return NearMiss(maxim, probe.advice_index, amount, probe.clause, failure)

    def _fact(self, move: chess.Move, wording: Wording, masks: list[chess.Bitboard]) -> Fact:
        mask = reduce(or_, masks, chess.BB_EMPTY)
        subject = self._subject(move, wording, sorted(masks))
        predicate = as_seen_by(self._board.turn, wording.plural if masks[1:] else wording.predicate)
        if predicate:
            text = f"{subject} {_then(predicate) if wording.is_later else predicate}"
        else:
            text = wording.verb and f"it {wording.verb} {subject}"
        return Fact(text, wording, mask, len(masks))

    def _subject(self, move: chess.Move, wording: Wording, masks: list[chess.Bitboard]) -> str:
        named, others = masks[:MOST_ITEMS_NAMED], ["others"] * bool(masks[MOST_ITEMS_NAMED:])
        if not wording.is_man:
            return listed([*map(place_name, named), *others])
        board, squares = self._board, list(map(chess.lsb, named))
        if wording.is_later:
            squares = [_square_after(board, move, square) for square in squares]
            board = after(board.copy(stack=False), [move])
        return listed([men_on(board, squares), *others])


def _then(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    return f"{verb} then {rest}" if verb in ("is", "are", "can") else f"then {predicate}"


def _square_after(board: chess.Board, move: chess.Move, square: chess.Square) -> chess.Square:
    if square == move.from_square:
        return move.to_square
    if board.is_castling(move) and square == move.from_square + (3 if board.is_kingside_castling(move) else -4):
        return (move.from_square + move.to_square) // 2
    return square
