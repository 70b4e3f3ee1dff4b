"""Games as PGN, with MARLA's remarks among the user's own tags, comments and variations."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from marla.games.pgn import Game
from marla.games.pgn.variations import Step, Variation, read_variations
from marla.games.san import replayed, san_between, sans
from marla.kernel.record import Record
from marla.text import tidy

COLUMNS = 79
"""The PGN standard asks for lines of fewer than 80 characters."""
SIGNATURE = "MARLA:"
MARK_NAGS = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}

_ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?", "Result": "*"}
_SIGN_NAGS = MARK_NAGS | {
    sign: f"${number}"
    for number, signs in {
        3: "‼",
        4: "⁇",
        5: "⁉",
        6: "⁈",
        7: "□",
        10: "=",
        13: "∞ ÷",
        14: "+= +/= ⩲ ²",
        15: "=+ =/+ ⩱ ³",
        16: "+/- ±",
        17: "-/+ ∓ µ",
        18: "+- +--",
        19: "-+ --+",
    }.items()
    for sign in signs.split()
}
_SIGN = re.compile("|".join(map(re.escape, sorted(_SIGN_NAGS, key=len, reverse=True))) + r"|\S+")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_OWN_NOTE = re.compile(r"(\(\s*)?\{\s*" + SIGNATURE)
# A line is never broken inside a command, nor between a move and its number.
_COMMENT_WORD = re.compile(r"(?:\[%[^\[\]]*\]|[^ ])+")
_VARIATION_WORD = re.compile(r"\(?\{[^}]*\}\){0,9}|\(?;[^\n]*\n|(?:\(?\d+\.+ )?[^\s)]+\){0,9}|\){1,9}")
# A line that begins with one of these could be taken for an escape or a tag.
_BAD_LINE_STARTS = ("%", "[")


@dataclass(frozen=True)
class Remark:
    """What MARLA adds after a move, or before the first."""

    comment: str
    mark: str = ""
    better: Sequence[str] = ()
    """The SAN of a line in place of the move."""


def record_of_game(game: Game) -> Record:
    return replayed(game.start if game.start_fen else None, game.packed_moves)


def first_ply(game: Game) -> int:
    """How many plies the move numbers say were played before the game's start."""
    return game.start.ply() if game.start_fen else 0


def game_as_pgn(game: Game, remarks: Mapping[int, Remark], *, annotating: bool = False) -> str:
    """`remarks` are keyed by the plies played before them. Annotating replaces the notes that MARLA made earlier."""
    tags = game.tags | {"Result": game.result}
    if game.start_fen:
        tags |= {"SetUp": "1", "FEN": game.start_fen}
    if annotating:
        tags.setdefault("Annotator", "MARLA")
    notes = {ply: users_notes(found) if annotating else found for ply, found in notes_of_game(game).items()}
    return as_pgn(tags, sans(record_of_game(game)), first_ply(game), notes, remarks)


def as_pgn(
    tags: Mapping[str, str],
    moves: Sequence[str],
    start: int,
    notes: Mapping[int, list[str]],
    remarks: Mapping[int, Remark],
) -> str:
    tags = {**_ROSTER, **tags}
    head = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())
    return f"{head}\n{_wrapped([*_movetext(moves, start, notes, remarks), tags['Result']])}\n\n"


def notes_of_game(game: Game) -> dict[int, list[str]]:
    """Gives `Game.notes` in standard PGN: variations too have English SAN and NAGs."""
    variations = read_variations(game) if game.note_spans else {}
    notes: dict[int, list[str]] = {}
    for ply, start, end in game.note_spans:
        note = _variation_text(variations[start]) if start in variations else game.text[start:end]
        if standard := standard_notes([note]):
            notes.setdefault(ply, []).extend(standard)
    return notes


def _variation_text(variation: Variation) -> str:
    words: list[str] = []
    needs_number = True
    for part in variation.parts:
        if isinstance(part, Step):
            ply, move = part.before.ply, san_between(part.before, part.after)
            added = [f"{move_number(ply)} {move}" if needs_number or ply % 2 == 0 else move]
        else:
            added = [part] if part in ("(", ")") else standard_notes([part])
        for word in added:
            words += [word] if not words or words[-1] == "(" or word == ")" else [" ", word]
            needs_number = not isinstance(part, Step)
    return "".join(words)


def users_notes(notes: Iterable[str]) -> list[str]:
    """One move's notes in standard PGN, without those that MARLA made."""
    notes = standard_notes(notes)
    kept = [note for note in notes if not _OWN_NOTE.match(note)]
    own = [note for note in notes if note.startswith("{") and _OWN_NOTE.match(note)]
    # MARLA's comment opens with the mark only where MARLA made that mark.
    marks = {MARK_NAGS.get(word) for note in own for word in note.split()[1:2]}
    return [note for note in kept if note not in marks]


def move_number(ply: int) -> str:
    """The number of the move that follows so many plies, such as "3." or "3..."."""
    return f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"


def standard_notes(notes: Iterable[str]) -> list[str]:
    """Signs become NAGs, and `;` comments get braces."""
    tidied = []
    for note in notes:
        if note.startswith(";") and "}" in note:
            lines = _filled(_COMMENT_WORD.findall(note[1:].strip()), COLUMNS - len("(; "))
            tidied += [f"; {line}\n" if "}" in line else f"{{{line}}}" for line in lines]
        elif note[0] in ";[":
            tidied.append(f"{{{note.removeprefix(';').strip()}}}")
        elif note[0] in "{($":
            tidied.append(note)
        else:
            signs = _SIGN.findall(tidy(note).strip(".:"))
            tidied += [_SIGN_NAGS.get(sign, f"{{{sign}}}") for sign in signs]
    return tidied


def _movetext(
    moves: Sequence[str], start: int, notes: Mapping[int, list[str]], remarks: Mapping[int, Remark]
) -> Iterator[str]:
    yield from _after_move(notes.get(0, []), remarks.get(0), start)
    needs_number = True
    for played, move in enumerate(moves, 1):
        ply = start + played - 1
        yield f"{move_number(ply)} {move}" if needs_number or ply % 2 == 0 else move
        needs_number = played in notes or played in remarks
        if needs_number:
            yield from _after_move(notes.get(played, []), remarks.get(played), ply)


def _after_move(notes: list[str], remark: Remark | None, ply: int) -> list[str]:
    if remark is None:
        return notes
    mark = "" if any(note in MARK_NAGS.values() for note in notes) else remark.mark
    # A comment that follows a variation would be taken to be about it.
    cut = next((place for place, note in enumerate(notes) if note.startswith("(")), len(notes))
    words = [MARK_NAGS[mark]] if mark else []
    words += [*notes[:cut], *_comment(f"{mark} {remark.comment}".strip()), *notes[cut:]]
    if remark.better:
        line = [*_comment("better is"), *_movetext(remark.better, ply, {}, {})]
        words += [f"({line[0]}", *line[1:-1], f"{line[-1]})"]
    return words


def _comment(text: str) -> list[str]:
    text = " ".join(text.replace("{", "(").replace("}", ")").split())
    words: list[str] = []
    for word in _COMMENT_WORD.findall(spelled_out(f"{{{SIGNATURE} {text}}}")):
        if word.startswith(_BAD_LINE_STARTS) and len(words[-1]) + 1 + len(word) < COLUMNS:
            words[-1] += f" {word}"
        else:
            words.append(word)
    return words


def _escaped(value: str) -> str:
    return spelled_out(" ".join(value.split("\n"))).replace("\\", "\\\\").replace('"', '\\"')


def spelled_out(text: str) -> str:
    """Shows control characters as text, since any file may get printed in a terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)


def _wrapped(notes_and_moves: list[str]) -> str:
    pieces: list[str] = []
    column = 0
    for word in _short_words(notes_and_moves):
        if column:
            fits = column + 1 + len(word.partition("\n")[0]) <= COLUMNS
            pieces.append(" " if fits else "\n")
            column = column + 1 if fits else 0
        if not column and word.startswith(_BAD_LINE_STARTS):
            pieces.append(" ")
            column = 1
        pieces.append(word)
        column = len(word) - word.rindex("\n") - 1 if "\n" in word else column + len(word)
    return "".join(pieces)


def _short_words(notes_and_moves: list[str]) -> Iterator[str]:
    """Variations are taken apart. A comment keeps its own lines, and only those that are too long are broken."""
    for text in map(spelled_out, notes_and_moves):
        is_whole_variation = text[0] == "(" and text[-1] == ")"
        for word in _VARIATION_WORD.findall(text) if is_whole_variation else [text]:
            yield word if len(word) <= COLUMNS or word.endswith("\n") else "\n".join(map(_broken, word.split("\n")))


def _broken(line: str) -> str:
    if len(line) <= COLUMNS:
        return line
    lines = _filled(_COMMENT_WORD.findall(line), COLUMNS - 1)
    return "\n".join(f" {line}" if line.startswith(_BAD_LINE_STARTS) else line for line in lines)


def _filled(words: list[str], width: int) -> list[str]:
    lines = words[:1]
    for word in words[1:]:
        if len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
