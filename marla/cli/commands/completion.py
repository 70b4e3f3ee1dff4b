"""`marla completion`: tab completion for the shell."""

import os

import click
from click.shell_completion import get_completion_class

SHELLS = ("bash", "zsh", "fish")


@click.command("completion")
@click.argument("shell", required=False, type=click.Choice(SHELLS))
@click.option("-r", "--rulebook", hidden=True, expose_value=False)
@click.pass_context
def command(context: click.Context, shell: str | None) -> None:
    """Print the script that makes Tab complete marla in your shell.

    \b
    Examples, for ~/.bashrc or ~/.zshrc, and for config.fish:
      eval "$(marla completion)"
      marla completion fish | source
    """
    completion = get_completion_class(shell or os.path.basename(os.environ.get("SHELL", "")))
    if completion is None:
        raise click.UsageError(f"Name your shell: {', '.join(SHELLS)}.")
    click.echo(completion(context.find_root().command, {}, "marla", "_MARLA_COMPLETE").source())
