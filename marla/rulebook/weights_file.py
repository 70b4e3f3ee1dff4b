"""NAME.weights, format 1: a header, a sorted line for each weight, and an end mark.

    # MARLA weights, format 1
    "A knight is worth 3 pawns." endgame = 2.91
    "Pieces out" advice 1, to c3 = 0.412
    end

The quoted subject is a maxim's name, or the whole sentence when it has none. A stored sentence is read again by
whichever MARLA opens the file, so it finds its maxim by meaning without the format depending on how meanings are held.
"""

import json
import math
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from marla.errors import InputError
from marla.files import MEGABYTE, read_text
from marla.rulebook import cache
from marla.rulebook.locations import SUFFIX, real
from marla.text import excerpt, tidy

FORMAT = 1
MAX_WEIGHT = 100.0
MAX_WEIGHTS_BYTES = 64 * MEGABYTE
CHARACTERS_WORTH_CACHING = 50_000
FACTOR = "factor"

# For each subject, its weights by part: "advice 1, to c3", "middlegame", "factor".
WeightTable: TypeAlias = dict[str, dict[str, float]]

_HEADER = re.compile(r"#\s*MARLA weights, format (\d{1,9})", re.IGNORECASE)
_END = "end"


def weights_path(maxims_path: Path) -> Path:
    """Beside the rulebook. A link to a rulebook shares its weights, unless it has some of its own."""
    stem = maxims_path.stem if maxims_path.suffix.lower() == SUFFIX else maxims_path.name
    path = maxims_path.with_name(f"{stem}.weights")
    return (
        weights_path(real(maxims_path))
        if maxims_path.is_symlink() and maxims_path.exists() and not path.exists()
        else path
    )


def read_weights(path: Path) -> WeightTable:
    """A missing file has no weights. A damaged one is refused."""
    if not path.exists():
        return {}
    text = read_text(path, MAX_WEIGHTS_BYTES)
    if len(text) < CHARACTERS_WORTH_CACHING:
        return parse_weights(text, str(path))
    name = f"weights-{cache.digest(cache.code_version(), text)}"
    if table := next(map(cache.from_json, cache.copies(name)), None):
        return table
    table = parse_weights(text, str(path))
    cache.keep(name, cache.to_json(table))
    return table


def parse_weights(text: str, name: str) -> WeightTable:
    lines = [(number, line.strip()) for number, line in enumerate(tidy(text).split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f"{name} is empty: it has been cut short.")
    _check_header(lines[0][1], name)
    lines = [(number, line) for number, line in lines if not line.startswith("#")]
    if not lines or lines[-1][1] != _END:
        raise InputError(f'{name} is cut short: its last line should be "{_END}".')
    table: WeightTable = {}
    for number, line in lines[:-1]:
        try:
            subject, part, value = _parse_line(line)
        except ValueError as error:
            raise InputError(f"{name}:{number}: {error}") from error
        parts = table.setdefault(subject, {})
        if part in parts:
            raise InputError(f"{name}:{number}: {excerpt(subject)} has a second weight for {excerpt(part)}.")
        parts[part] = value
    return table


def line_numbers(path: Path) -> dict[tuple[str, str], int]:
    """Of each subject and part, in a file that can be read."""
    lines = enumerate(map(str.strip, tidy(read_text(path, MAX_WEIGHTS_BYTES)).split("\n")), 1)
    return {_parse_line(line)[:2]: number for number, line in lines if line.startswith('"')}


def format_weights(table: Mapping[str, Mapping[str, float]]) -> str:
    lines = []
    for subject, parts in table.items():
        quoted = json.dumps(tidy(subject), ensure_ascii=False)
        for part, value in parts.items():
            check_weight(part, value)
            # Adding zero turns -0.0 into 0.0.
            lines.append(f"{quoted} {part} = {round(value, 5) + 0.0:.7g}")
    return "\n".join([f"# MARLA weights, format {FORMAT}", *sorted(lines), _END, ""])


def check_weight(part: str, value: float) -> None:
    highest = 1 if part == FACTOR else MAX_WEIGHT
    if not math.isfinite(value):
        raise InputError(f'The weight "{value}" is not a finite number.')
    if not 0 <= value <= highest:
        raise InputError(f"The weight {value:g} is not between 0 and {highest:g}.")


def _check_header(line: str, name: str) -> None:
    header = _HEADER.fullmatch(line)
    if not header:
        raise InputError(
            f'{name} is cut short, or is not a weights file: it should begin "# MARLA weights, format {FORMAT}".'
        )
    if int(header[1]) != FORMAT:
        advice = " A later version of MARLA wrote it: upgrade to read it." if int(header[1]) > FORMAT else ""
        raise InputError(f"{name} is in weights format {header[1]}, and this MARLA reads format {FORMAT}.{advice}")


def _parse_line(line: str) -> tuple[str, str, float]:
    head, _, number = line.rpartition("=")
    quoted, _, written_part = head.rpartition('"')
    subject, part = _subject(quoted + '"'), _part(written_part)
    if subject is None or not part:
        raise InputError(f'{excerpt(line)} is not a weight. One looks like this: "Castle early" advice 1 = 1.5')
    try:
        value = float(number)
    except ValueError:
        raise InputError(f"The weight {excerpt(number)} is not a number.") from None
    if not 0 <= value <= 1:
        check_weight(part, value)
    return subject, part, value


# A trained rulebook has tens of thousands of lines, and far fewer subjects and parts.
@lru_cache(maxsize=16)
def _subject(quoted: str) -> str | None:
    try:
        subject = json.loads(quoted, strict=False) if quoted.startswith('"') else None
    except ValueError:
        return None
    return subject


@lru_cache(maxsize=4096)
def _part(written: str) -> str:
    return "" if "=" in written else " ".join(written.lower().split())
