"""Small turns of phrase for messages, and typography undone."""

from collections.abc import Iterable

_PLAIN_FORMS = {
    "‘’‚‛′´": "'",
    "“”„‟″«»": '"',
    "‐‑‒–—―−": "-",
    "…": "...",
    "\xa0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000": " ",
    "\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff": "",
}
_TYPOGRAPHY = {ord(character): plain for characters, plain in _PLAIN_FORMS.items() for character in characters}


def tidy(text: str) -> str:
    """Undoes typography: curly quotes, dashes, ellipses, no-break spaces and invisible characters."""
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def excerpt(text: str, length: int = 60) -> str:
    """Quotes a user's text in a message, on one line and cut short."""
    text = " ".join(text[: 4 * length].split())
    return f'"{text}"' if len(text) <= length else f'"{text[:length]}..."'


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {conjunction} {final}" if most else final


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalized(text: str) -> str:
    """Leaves a square or a pawn's move as it is."""
    return text if text[1:2].isdigit() or text[1:2] == "x" else text[:1].upper() + text[1:]
