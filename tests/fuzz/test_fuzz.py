"""The first few cases of each target. `make fuzz` runs many more, under the sanitizers."""

import pytest

from tests.fuzz.targets import TARGETS, run_case


@pytest.mark.parametrize("name", TARGETS)
def test_seeded_cases(name, tmp_path):
    for seed in range(TARGETS[name][1]):
        try:
            run_case(name, seed, tmp_path)
        except Exception as error:
            error.add_note(f"To run it again: python -m tests.fuzz {name} --seed {seed} --cases 1")
            raise
