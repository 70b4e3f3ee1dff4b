import re
from pathlib import Path

import pytest

from marla.errors import InputError
from marla.kernel.search import margins
from marla.kernel.search.margins import ALIASES, MARGINS, RANGES, margins_with


@pytest.mark.parametrize(("former", "name"), ALIASES.items())
def test_a_former_name_changes_its_margin_alone(former, name):
    assert margins_with({former: 7}) == {**MARGINS, name: 7} != MARGINS


@pytest.mark.parametrize("name", RANGES)
def test_a_margin_out_of_its_range_is_refused(name):
    least, most = RANGES[name]
    assert least <= MARGINS[name] <= most
    for value in (least - 1, most + 1):
        with pytest.raises(InputError, match=name):
            margins_with({name: value})


def test_the_search_reads_every_margin():
    sources = "".join(path.read_text() for path in Path(margins.__file__).parent.glob("*.p[xy][ix]"))
    assert set(re.findall(r"worker\.margins\.(\w+)", sources)) == MARGINS.keys()
