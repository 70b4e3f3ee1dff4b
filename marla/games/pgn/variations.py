"""A game's variations, read as its main line is. What cannot be read for certain becomes a comment."""

from collections.abc import Container
from dataclasses import dataclass, field

from marla.games.pgn.dialects import ANY_CASE, NULL_MOVES, translations
from marla.games.pgn.game import Game
from marla.games.pgn.scanner import GameText, scan_variation
from marla.games.replay import Node, is_move

_NO_MOVE = "?"
_BRACES = str.maketrans("", "", "{}")


@dataclass(slots=True)
class Step:
    before: Node
    after: Node
    notes: list[str] = field(default_factory=list)
    """The move's notes, which are among the variation's parts too."""


@dataclass
class Variation:
    """A variation and those inside it, as a flat list, so that no depth of parentheses can overflow the stack."""

    parts: list[Step | str] = field(default_factory=list)
    """Moves, parentheses, and notes as they were written."""
    unread: list[int] = field(default_factory=list)
    """The ply of each move at which a line was cut short."""

    @property
    def moves(self) -> tuple[int, ...]:
        return tuple(part.after.move for part in self.parts if isinstance(part, Step))


@dataclass(slots=True)
class _Line:
    node: Node | None
    first_part: int
    opening: int
    """Where its parenthesis is in the text."""
    step: Step | None = None
    lead: int | None = None
    """How far its first move number is from the true one."""
    unread_from: int | None = None
    unread_depth: int = 0


def read_variations(game: Game, plies: int | None = None) -> dict[int, Variation]:
    """Reads the variations on the first `plies` moves, or on all, keyed by their offsets in the game's text."""
    variations = {}
    node, played = Node(game.start if game.start_fen else None), 0
    for ply, start, end in game.note_spans:
        if game.text[start] == "(" and (plies is None or ply <= plies):
            for move in game.packed_moves[played : max(ply - 1, 0)]:
                node, played = node.after(move), played + 1
            variations[start] = _best_reading(node if ply else None, game.text[start:end], game.dialects)
    return variations


def _best_reading(node: Node | None, text: str, dialects: Container[str]) -> Variation:
    """Reads in the main line's dialect, unless another gets further: a main line may have no piece letters."""
    written = scan_variation(text)
    words = ["--" if word in NULL_MOVES else word if _looks_like_a_move(word) else _NO_MOVE for word in written.words]
    spellings = dict(translations(words, dialects))
    if "English" in dialects or not any(dialect in dialects for dialect in spellings):
        spellings["English"] = words
    best, best_length = None, -1
    for names in ([name for name in spellings if name in dialects], list(spellings)):
        readings = [_read(node, written, spellings[name], any_case=name == ANY_CASE) for name in names]
        lines = {reading.moves: reading for reading in readings}
        length = max(map(len, lines), default=0)
        furthest = [reading for moves, reading in lines.items() if len(moves) == length]
        if len(furthest) == 1 and length > best_length:
            best, best_length = furthest[0], length
            if length == len(words):
                break
    return best or _read(node, written, [_NO_MOVE] * len(words), any_case=False)


def _looks_like_a_move(word: str) -> bool:
    """Tells moves from prose, whose capitals must not be taken for piece letters."""
    if is_move(word):
        return True
    square = word.lower().removeprefix("np")
    return not word.isalpha() and any(is_move(form) for form in (square, square[1:], square[:-1], word.capitalize()))


def _read(node: Node | None, written: GameText, words: list[str], *, any_case: bool) -> Variation:
    variation, text = Variation(), written.text
    parts = variation.parts
    numbers = {index: number for number, index in written.numbers}
    notes = [(start, end, -1) for _, start, end in written.notes]
    lines: list[_Line] = []
    for start, end, index in sorted(notes + [(start, start, index) for index, start in enumerate(written.offsets)]):
        note = text[start:end]
        line = lines[-1] if lines else None
        if line and line.unread_from is not None and (note != ")" or line.unread_depth):
            line.unread_depth += (note == "(") - (note == ")")
        elif note == "(":
            branch = node if line is None else line.step.before if line.step else None
            lines.append(_Line(branch, len(parts), start, unread_from=None if branch else start))
            parts.append(note)
        elif line is None:
            parts.append(note or _comment(written.words[index]))
        elif note == ")":
            _close(lines.pop(), text, start, parts)
        elif note:
            if line.step:
                line.step.notes.append(note)
            parts.append(note)
        elif line.node:
            lead = numbers[index] - line.node.ply // 2 if index in numbers else line.lead
            line.lead = lead if line.lead is None else line.lead
            after = line.node.after_word(words[index], any_case) if (lead or 0) <= (line.lead or 0) else None
            if after:
                line.step, line.node = Step(line.node, after), after
                parts.append(line.step)
            else:
                line.unread_from = _before_number(text, start) if index in numbers else start
                if _looks_like_a_move(written.words[index]):
                    variation.unread.append(line.node.ply)
    while lines:
        _close(lines.pop(), text, len(text), parts)
    return variation


def _before_number(text: str, move: int) -> int:
    near = text[max(0, move - 16) : move]
    return move - len(near) + len(near.rstrip(" \n.…").rstrip("0123456789"))


def _close(line: _Line, text: str, closing: int, parts: list[Step | str]) -> None:
    if line.step is None:
        parts[line.first_part :] = [_comment(text[line.opening : closing + 1])]
        return
    if line.unread_from is not None:
        parts.append(_comment(text[line.unread_from : closing]))
    parts.append(")")


def _comment(text: str) -> str:
    return f"{{{text.translate(_BRACES).strip()}}}"
