import pytest
from click.testing import CliRunner

from marla.cli.main import marla as marla_command


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, and has taught the default rulebook nothing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def run():
    """Runs `marla`, checks its exit status, and gives all that it printed."""

    def run(*arguments, status=0, typed=None):
        result = CliRunner().invoke(marla_command, arguments, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout if "--json" in arguments else result.output

    return run
