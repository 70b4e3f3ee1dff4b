import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from marla.cli.main import marla
from marla.rulebook.book import Rulebook

PRIMER = Path(__file__).with_name("primer.maxims")


@pytest.fixture(scope="session")
def primer():
    return Rulebook.load(PRIMER)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder. It has the default rulebook, a copy of the primer, and the user's data folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MARLA_RULEBOOK", str(shutil.copy(PRIMER, tmp_path)))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "100")
    return tmp_path


@pytest.fixture
def run(folder):
    def invoke(*arguments, typed=None, status=0):
        result = CliRunner().invoke(marla, list(map(str, arguments)), input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        assert "\x1b" not in result.output
        result.prose = " ".join(result.output.split())
        return result

    return invoke
