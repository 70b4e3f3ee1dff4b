import json
import subprocess
import sys
from pathlib import Path

from tests.everywhere import excesses

MANUAL = Path(__file__).parents[2] / "docs" / "limits.md"


def test_terms_that_each_use_the_last_twice_are_not_written_out(run):
    excesses.doubling_terms()
    for line in ("check", "why 'e4 d5' --move exd5 --depth 1", "why e4 --move a6 --depth 1", "analyze e4 --depth 2"):
        run(f"{line} -r big.maxims")


def test_past_each_limit_comes_a_refusal_that_names_it_within_caps_on_memory_and_time():
    names = [name for name in excesses.EXCESSES if name not in excesses.LEFT_OUT_OF_TESTS]
    done = subprocess.run([sys.executable, excesses.__file__, *names], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    refusals = {name: (status, message) for name, _, status, message in map(json.loads, done.stdout.splitlines())}
    for name in names:
        limit, status = excesses.EXCESSES[name][1], 2 if name == "many threads" else 1  # that one is a usage error
        assert refusals[name][0] == status and limit in refusals[name][1], (name, refusals[name])
        assert limit in MANUAL.read_text(encoding="utf-8"), name
