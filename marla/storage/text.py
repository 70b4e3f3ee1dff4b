"""Text as Notepad, Word and web pages leave it."""

import codecs
import os
import sys
from pathlib import Path

from marla.errors import InputError

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 8 * MEGABYTE
STANDARD_INPUT = "-"

# UTF-32's marks begin like UTF-16's, so they come first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_DOCUMENTS = {
    b"{\\rtf": "an RTF document",
    b"PK\x03\x04": "a Word document or a zip archive",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"%PDF-": "a PDF document",
}
# Python's codec refuses the five bytes that Windows-1252 leaves unassigned. Windows reads them as Latin-1.
_WINDOWS_1252 = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029")
_PLAIN_FORMS = {
    "‘’‚‛′´": "'",
    "“”„‟″«»": '"',
    "‐‑‒–—―−": "-",
    "…": "...",
    "\xa0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000": " ",
    "\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff": "",
}
_TYPOGRAPHY = {ord(character): plain for characters, plain in _PLAIN_FORMS.items() for character in characters}


def wide_encoding(head: bytes) -> str | None:
    """Names the UTF-16 or UTF-32 codec of text that begins with `head`, with a byte order mark or without."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    # Text that is mostly ASCII has a zero in one half of most of its 16-bit units, and seldom in the other.
    even, odd = head[0:512:2], head[1:512:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) * 2 > len(high) > 1 and low.count(0) * 8 < len(low):
            return encoding
    return None


def decode_narrow(data: bytes) -> str:
    """Reads UTF-8, and Windows-1252 on the lines that are not UTF-8: files get pasted together."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.removeprefix(codecs.BOM_UTF8).decode("latin-1").translate(_WINDOWS_1252)


def unify_line_ends(text: str) -> str:
    for line_end in _LINE_ENDS:
        if line_end[0] in text:
            text = text.replace(line_end, "\n")
    return text


def document_kind(head: bytes) -> str | None:
    """Names the word processor's format that a file was saved in by mistake."""
    return next((kind for signature, kind in _DOCUMENTS.items() if head.startswith(signature)), None)


def decode(data: bytes, name: str = "the text") -> str:
    """Turns a file's bytes into text with `\\n` line ends and no byte order mark. Its typography is kept."""
    if kind := document_kind(data):
        raise InputError(f"{name} is {kind}. Save it as plain text.")
    encoding = wide_encoding(data)
    try:
        text = data.decode(encoding) if encoding else decode_narrow(data)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is cut short or damaged: it is not whole {encoding} text.") from error
    # C programs leave a zero at the end of a line, and DOS a Ctrl-Z at the end of a file.
    text = unify_line_ends(text).replace(" \0\n", "\n").replace("\0\n", "\n").lstrip("\ufeff").removesuffix("\x1a")
    if "\0" in text:
        raise InputError(f"{name} is not a text file.")
    return text


def tidy(text: str) -> str:
    """Undoes typography: curly quotes, dashes, ellipses, no-break spaces and invisible characters."""
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def display_name(path: Path | str) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_text(path: Path | str, limit: int = MAX_TEXT_BYTES) -> str:
    """Decodes a file of at most `limit` bytes. The string `-` is standard input."""
    name = display_name(path)
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        # Windows says of a folder that permission is denied.
        cause = "Is a directory" if os.path.isdir(path) else error.strerror
        raise InputError(f"Cannot read {name}: {cause}.") from error
    if len(data) > limit:
        raise InputError(f"{name} is too large: the limit is {limit / MEGABYTE:g} MB.")
    return decode(data, name)


def excerpt(text: str, length: int = 60) -> str:
    """Quotes a user's text in a message, on one line and cut short."""
    text = " ".join(text[: 4 * length].split())
    return f'"{text}"' if len(text) <= length else f'"{text[:length]}..."'
