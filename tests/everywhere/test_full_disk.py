"""Every command that writes, on a small file system that really is full."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from marla.cli.main import marla
from tests.everywhere.samples import snapshot
from tests.everywhere.test_outputs import CHANGERS, RULEBOOK_WRITERS, WRITERS

LINES = [
    *(line.format(name) for line, name in WRITERS.items()),
    *(line.format("new.maxims") for line in RULEBOOK_WRITERS),
    *CHANGERS,
]
# The mount belongs to the one process, and goes when it ends.
ON_A_SMALL_DISK = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"']


def write_to_full_disk(samples, disk):
    shutil.copytree(samples, disk, dirs_exist_ok=True)
    os.chdir(disk)
    for name in WRITERS.values():
        Path(name).write_text("old")
    with suppress(OSError):
        Path("ballast").write_bytes(bytes(2 << 20))
    before = snapshot(disk)
    for line in LINES:
        result = CliRunner().invoke(marla, shlex.split(line))
        print(json.dumps([line, result.exit_code, result.stderr, snapshot(disk) == before]))


def test_a_full_disk_is_named_and_every_file_stays_as_it_was(folder, tmp_path_factory):
    disk = tmp_path_factory.mktemp("disk")
    if not shutil.which("unshare") or subprocess.run([*ON_A_SMALL_DISK, disk, "true"]).returncode:
        pytest.skip("this system does not let a process mount a file system of its own")
    command = [*ON_A_SMALL_DISK, disk, sys.executable, "-m", "tests.everywhere.test_full_disk", folder, disk]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    outcomes = list(map(json.loads, done.stdout.splitlines()))
    assert len(outcomes) == len(LINES), done.stderr
    for line, status, message, unchanged in outcomes:
        assert (status, unchanged) == (1, True) and "No space left on device" in message, (line, message)


if __name__ == "__main__":
    write_to_full_disk(*map(Path, sys.argv[1:]))
