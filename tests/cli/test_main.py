import shlex

import click
import pytest
from click.testing import CliRunner

from marla.cli.main import WELCOME, marla

COMMANDS = marla.list_commands(click.Context(marla))


def run(*arguments, **options):
    return CliRunner().invoke(marla, arguments, prog_name="marla", catch_exceptions=False, **options)


def examples_in(text):
    return [
        shlex.split(line.partition("|")[0])[1:]
        for line in text.splitlines()
        if line.startswith("  ") and line.split()[:1] == ["marla"]
    ]


def check_usage(example):
    """Raises a usage error unless the command takes these options."""
    name, *arguments = example
    command = marla.get_command(click.Context(marla), name)
    command.make_parser(click.Context(command)).parse_args(arguments)


def test_bare_marla_says_what_to_try():
    result = run()
    assert (result.exit_code, result.stdout) == (0, WELCOME + "\n")
    assert len(examples_in(WELCOME)) >= 4
    for example in examples_in(WELCOME):
        check_usage(example)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example_that_the_command_takes(name):
    examples = [example for example in examples_in(run(name, "--help").stdout) if example[0] == name]
    assert examples
    for example in examples:
        check_usage(example)


def test_the_help_lists_every_command():
    listed = {line.split()[0] for line in run("help").stdout.splitlines() if line.startswith("  ") and line.strip()}
    assert listed >= set(COMMANDS)


def test_a_mistyped_command_gets_the_nearest():
    result = run("anotate")
    assert result.exit_code == 2
    assert "Did you mean 'annotate'?" in result.stderr


@pytest.mark.parametrize(
    ("words", "offer"),
    [
        ("ann", "plain,annotate"),
        ("why --mo", "plain,--move"),
        ("why -r the", "plain,thesis"),
        ("annotate ga", "file,ga"),
    ],
)
def test_the_shell_completes_commands_options_rulebooks_and_files(words, offer):
    variables = {
        "_MARLA_COMPLETE": "bash_complete",
        "COMP_WORDS": f"marla {words}",
        "COMP_CWORD": str(len(words.split())),
    }
    assert offer in run(env=variables).stdout.splitlines()


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_completion_script_is_for_the_users_shell(shell):
    assert f"_MARLA_COMPLETE={shell}_complete" in run("completion", env={"SHELL": f"/bin/{shell}"}).stdout
