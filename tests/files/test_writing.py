import os
import random
import stat
import subprocess
import sys
import threading
import time

import pytest

from marla.errors import InputError
from marla.files import check_output, data_folder, locked, replacing_text, write_text
from marla.rulebook.cache import cache_folder, read_cache, write_cache

PRELUDE = """
import itertools, resource, sys
from pathlib import Path
from marla.files import write_text
from marla.files import locked
path = Path(sys.argv[1])
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "mine.maxims"
    path.write_text("old")
    return path


def start(script, path):
    command = [sys.executable, "-c", PRELUDE + script, path]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(path):
    with pytest.raises(KeyboardInterrupt), replacing_text(path) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert (path.read_text(), os.listdir(path.parent)) == ("old", [path.name])


@pytest.mark.parametrize("text", ["", "much longer"])
def test_links_and_permissions_survive(path, text):
    symbolic, hard = path.with_name("symbolic"), path.with_name("hard")
    symbolic.symlink_to(path.name)
    path.chmod(0o640)
    write_text(symbolic, "new")
    hard.hardlink_to(path)
    write_text(symbolic, text)
    assert symbolic.is_symlink()
    assert hard.samefile(path)
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == (text, 0o640)
    assert len(os.listdir(path.parent)) == 3


def test_the_draft_is_synced_before_it_takes_the_files_place(path, monkeypatch):
    contents_when_synced = []
    monkeypatch.setattr(os, "fsync", lambda _descriptor: contents_when_synced.append(path.read_text()))
    write_text(path, "new")
    assert contents_when_synced == ["old", "new"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    writer = threading.Thread(target=write_text, args=(pipe, "new"))
    writer.start()
    assert pipe.read_text() == "new"
    writer.join()
    assert pipe.is_fifo()


def test_no_room_to_write(path):
    writer = start("resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); write_text(path, 'x' * 5000)", path)
    assert f"InputError: Cannot write {path}: File too large." in writer.communicate()[1]
    assert (path.read_text(), os.listdir(path.parent)) == ("old", [path.name])


@pytest.mark.parametrize("hard_link", [False, True])
def test_a_killed_writer_leaves_a_whole_file_and_no_lock(path, hard_link):
    script = """
for letter in itertools.cycle("ab"):
    with locked(path, patience=5):
        write_text(path, letter * 500_000)
    print(flush=True)
"""
    chance = random.Random(1)
    for attempt in range(3):
        if hard_link:
            path.with_name(f"link{attempt}").hardlink_to(path)
        with start(script, path) as writer:
            assert writer.stdout.readline()
            time.sleep(chance.random() / 50)
            writer.kill()
        assert path.read_text() in ("a" * 500_000, "b" * 500_000)


def test_writers_at_once_lose_nothing(path):
    script = """
for _ in range(40):
    with locked(path), locked(path):
        write_text(path, path.read_text() + "x")
"""
    alias = path.with_name("alias")
    alias.symlink_to(path)
    for writer in [start(script, name) for name in (path, alias, path, alias)]:
        assert writer.communicate()[1] == ""
    assert path.read_text() == "old" + "x" * 160
    assert sorted(os.listdir(path.parent)) == ["alias", path.name]


def test_waiting_for_a_lock_ends(path):
    with locked(path):
        assert "Another program" in start("with locked(path, patience=0.1): pass", path).communicate()[1]


def test_an_output_is_never_an_input(path, tmp_path):
    (tmp_path / "symbolic").symlink_to(path)
    (tmp_path / "hard").hardlink_to(path)
    for name in (path.name, "symbolic", "hard"):
        with pytest.raises(InputError, match="also an input"):
            check_output(tmp_path / name, ["missing", path])
    check_output(tmp_path / "other", [path])


def test_an_output_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    for output, cause in [(tmp_path, "is a folder"), (tmp_path / "missing" / "out", "no folder")]:
        with pytest.raises(InputError, match=cause):
            check_output(output)


def test_a_damaged_cache_is_as_good_as_none():
    write_cache("tests/entry", b"data")
    assert read_cache("tests/entry") == b"data"
    stored = cache_folder() / "tests" / "entry"
    for damaged in (stored.read_bytes()[:-1], stored.read_bytes().replace(b"data", b"date"), b""):
        stored.write_bytes(damaged)
        assert read_cache("tests/entry") is None


def test_a_home_that_cannot_be_written(path, monkeypatch):
    # Nothing can be made under a file, even by root.
    monkeypatch.setenv("XDG_CACHE_HOME", str(path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(path / "data"))
    write_cache("entry", b"data")
    assert read_cache("entry") is None
    assert not data_folder().exists()
    with pytest.raises(InputError, match="Cannot create"):
        data_folder(create=True)
