import bz2
import gzip
import io
import lzma
import random

import pytest
import zstandard

from marla import read_games
from marla.errors import InputError
from tests.fuzz.files import tarred, zipped

GAME = b'[Event "%d"]\n\n1. e4 e5 2. Nf3 1-0\n\n'


def games(count):
    chance = random.Random(count)
    return b"".join(GAME % chance.getrandbits(200) for _ in range(count))


STREAMS = [gzip.compress, lambda data: bz2.compress(data, 1), lzma.compress, zstandard.compress]
PACKERS = [
    *STREAMS,
    zipped,
    lambda data: gzip.compress(tarred(data)),
    lambda data: gzip.compress(zipped(gzip.compress(data))),
]


@pytest.fixture
def read(tmp_path):
    def read(data):
        path, skips = tmp_path / "misnamed.txt", []
        path.write_bytes(data)
        return len(list(read_games(path, skips.append))), [skip.cause for skip in skips]

    return read


@pytest.mark.parametrize("pack", PACKERS)
def test_packing_is_known_by_content(read, pack):
    assert read(pack(games(3))) == (3, [])


@pytest.mark.parametrize("pack", PACKERS)
def test_standard_input(monkeypatch, pack):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(Pipe(pack(games(3)))))
    assert len(list(read_games("-", pytest.fail))) == 3


@pytest.mark.parametrize("pack", STREAMS)
def test_joined_archives(read, pack):
    assert read(pack(games(3)) + pack(games(2))) == (5, [])


@pytest.mark.parametrize("pack", STREAMS)
def test_a_cut_archive_gives_the_games_before_the_cut(read, pack):
    packed = pack(games(4000))
    count, causes = read(packed[: len(packed) * 9 // 10])
    assert 2000 < count < 4000
    assert causes == ["truncated"]


@pytest.mark.parametrize("pack", PACKERS)
def test_any_cut_is_reported_once(read, pack):
    packed = pack(games(3))
    for end in range(8, len(packed) - 40, 9):
        assert len(read(packed[:end])[1]) == 1, end


def test_only_an_archives_pgn_files_are_read(read):
    assert read(zipped(games(2), ["a.pgn", "b/c.PGN", "readme.txt", "__MACOSX/._a.pgn"])) == (4, [])
    assert read(zipped(games(2), ["word/document.xml", "word/styles.xml"])) == (0, ["not a PGN file"])


@pytest.mark.parametrize(
    "data", [b"7z\xbc\xaf\x27\x1c", b"%PDF-1.4", b"{\\rtf1 1. e4}", random.Random(1).randbytes(9999)]
)
def test_other_formats(read, data):
    assert read(data) == (0, ["not a PGN file"])


def test_archives_nested_too_deep(read):
    data = games(1)
    for _ in range(5):
        data = gzip.compress(data)
    assert read(data) == (0, ["too large"])


def test_an_archive_that_unpacks_without_end_is_stopped(read, monkeypatch):
    monkeypatch.setattr("marla.games.unpack.UNCHECKED_BYTES", 100_000)
    count, causes = read(zstandard.compress(games(1) * 100_000))
    assert count < 5000
    assert causes == ["too large"]


@pytest.mark.parametrize("pack", [zstandard.compress, lzma.compress])
def test_a_swarm_of_tiny_games_is_stopped_by_their_number(read, monkeypatch, pack):
    monkeypatch.setattr("marla.games.unpack.UNCHECKED_GAMES", 100)
    count, causes = read(pack(games(1) * 50_000))
    assert (count < 10_000, causes) == (True, ["too large"])
    assert read(pack(games(5000))) == (5000, [])


def test_a_zstd_window_that_is_too_large_is_named(tmp_path):
    settings = zstandard.ZstdCompressionParameters(window_log=31)
    packer = zstandard.ZstdCompressor(compression_params=settings).compressobj()
    (tmp_path / "games.zst").write_bytes(packer.compress(games(1)) + packer.flush())
    skips = []
    assert list(read_games(tmp_path / "games.zst", skips.append)) == []
    assert [(skip.cause, "window" in skip.detail) for skip in skips] == [("too large", True)]


def test_folders(tmp_path):
    for name in ("b.pgn", "a/z.PGN", "notes.txt", ".hidden.pgn", ".git/x.pgn"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(games(1))
    (tmp_path / "c.pgn.gz").write_bytes(gzip.compress(games(1)))
    assert [game.file for game in read_games(tmp_path)] == [
        str(tmp_path / name) for name in ("a/z.PGN", "b.pgn", "c.pgn.gz")
    ]


def test_paths_with_nothing_to_read(tmp_path):
    for path in (tmp_path, tmp_path / "missing.pgn"):
        with pytest.raises(InputError, match="There is no"):
            next(read_games(path))


def test_zstd_that_begins_with_a_skippable_frame(read):
    assert read(b"\x50\x2a\x4d\x18\x04\0\0\0size" + zstandard.compress(games(3))) == (3, [])
