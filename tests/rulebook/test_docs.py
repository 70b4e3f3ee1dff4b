"""Runs every example in the manual of rulebooks and in the tutorial, in order, in one folder a page."""

import doctest
import re
import shlex
from itertools import islice
from pathlib import Path

import pytest
from click.testing import CliRunner

from marla import Rulebook
from marla.cli.main import marla
from marla.rulebook.illustration import master_games
from tests.rulebook.helpers import write

DOCS = Path(__file__).resolve().parents[2] / "docs"
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_session(block):
    """Lines after a prompt are typed, and the others are expected. "..." stands for any text."""
    for exchange in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, shown = exchange.partition("\n")
        program, *arguments = shlex.split(command)
        typed = "".join(re.findall(r"^(?:teach)?> (.*\n)", shown, flags=re.MULTILINE))
        expected = re.sub(r"^(?:teach)?> .*\n", "", shown, flags=re.MULTILINE)
        if program == "cat":
            output = Path(*arguments).read_text()
        else:
            assert program == "marla"
            result = CliRunner().invoke(marla, arguments, input=typed, catch_exceptions=False)
            assert result.exit_code == ("Error" in expected), result.output
            output = result.output
        assert doctest.OutputChecker().check_output(expected, output, FLAGS), f"$ {command}\n{output}"


@pytest.mark.parametrize("page", ["rulebooks.md", "tutorial.md"])
def test_every_example_runs_as_shown(page):
    blocks = re.findall(r"^```(\w*) *(\S*)\n(.*?)^```", (DOCS / page).read_text(), flags=re.MULTILINE | re.DOTALL)
    assert blocks
    # A few of the games stand in for them all, which would take seconds to train on.
    write("training/sample.pgn.zst", "\n\n".join(game.text for game in islice(master_games(), 400)))
    for kind, name, block in blocks:
        if name:
            write(name, block)
        if kind == "console":
            run_session(block)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, {}, page, page, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test).failed
        elif kind != "text":
            assert kind in ("maxims", "weights")
            Rulebook.load(Path(name).with_suffix(".maxims")) if name else Rulebook.parse(block)
