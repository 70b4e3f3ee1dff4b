"""What must hold in every command that it touches. Each test works in a folder with a small rulebook and games."""

import shlex

import pytest
from click.testing import CliRunner

from marla.cli.main import marla
from tests.everywhere.samples import furnish


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    furnish(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MARLA_RULEBOOK", "mine.maxims")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path


@pytest.fixture
def run():
    """Runs a command line, in which `{}` stands for `subject`. Nothing that it prints may have an escape code."""

    def run(line, subject=None, *, typed="", status=0):
        arguments = [subject if word == "{}" else word for word in shlex.split(line)]
        result = CliRunner().invoke(marla, arguments, input=typed, catch_exceptions=False, color=True)
        assert result.exit_code == status, result.output
        assert "\x1b" not in result.output
        return result

    return run
