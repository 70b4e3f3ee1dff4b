import pytest

from marla.errors import InputError
from marla.files import decode, read_text
from marla.text import excerpt, tidy

TEXT = "“Réti’s” rule – take the centre.\nAnd\xa0keep it.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n", "\x0b"])
def test_every_way_of_saving_gives_the_same_text(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


def test_a_line_added_in_another_encoding():
    assert (
        decode(TEXT.encode("utf-8-sig") + "# Réti\nCastle.".encode("cp1252") + b"\x1a") == TEXT + "# R\ufffdti\nCastle."
    )


def test_tidy():
    assert tidy(TEXT + "a\u200bb\xad…") == '"Réti\'s" rule - take the centre.\nAnd keep it.\nab...'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"{\\rtf1\\ansi Castle.}", "RTF"),
        (b"PK\x03\x04....", "Word"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0", "not a text file"),
        (b"\x7fELF" + bytes(99), "not a text file"),
        (TEXT.encode("utf-16")[:-1], "cut short"),
    ],
)
def test_what_is_not_text(data, cause):
    with pytest.raises(InputError, match=f"mine.maxims .*{cause}"):
        decode(data, "mine.maxims")


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "large").write_bytes(b"x" * 101)
    for name, cause in [("missing", "No such file"), (".", "directory"), ("large", "too large")]:
        with pytest.raises(InputError, match=cause):
            read_text(tmp_path / name, limit=100)


def test_an_excerpt_is_one_short_line():
    assert excerpt("a\n  b" + "c" * 999, 5) == '"a bcc..."'


@pytest.mark.parametrize("text", ["Réti", "é", "Ñ: Castle.", "Don’t castle.", "1.\xa0e4\xa0e5", "„groß“", "1. e4 ½-½"])
def test_a_short_text_with_one_accent_is_not_misread(text):
    assert decode(text.encode("cp1252")) == decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    "text",
    [
        "1. e4",
        "e4 e5\n",
        "1. ♘f3 ♞f6 ½–½",
        "# ──── ♔\nCastle kingside, and connect the rooks.",
        "Go! " * 63 + "a 😀😀😀",
    ],
)
def test_notation_and_symbols_in_wide_encodings(text, mark, encoding):
    assert decode((mark + text).encode(encoding)) == text
