from pathlib import Path

import pytest

from marla.games.epd import read_suite

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture
def shared():
    """The outside data beside the checkout, which the project may not ship."""
    if not SHARED.is_dir():
        pytest.skip("there is no ../shared")
    return SHARED


@pytest.fixture
def mates(moves):
    """Problems that are mate in `moves`: the project's own, and a sample of the public suite where there is one."""
    own = [case for case in read_suite(Path(__file__).with_name("mates.epd")) if case.moves_to_mate == moves]
    assert own
    return own + (read_suite(SHARED / f"data/suites/mate-in-{moves}.epd", print)[::20] if SHARED.is_dir() else [])


@pytest.fixture(autouse=True, scope="session")
def private_folders(tmp_path_factory):
    """Keeps tests out of the user's own rulebook, saved game and cache."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
        patch.delenv("MARLA_RULEBOOK", raising=False)
        yield
