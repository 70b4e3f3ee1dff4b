"""The `marla` command: finds the subcommand, and turns bad input into a message and exit status 1."""

import importlib
import io
import os
import pkgutil
import sys
from typing import Any

import click

from marla.cli import commands
from marla.cli.output import plain
from marla.errors import InputError
from marla.language.problems import LanguageError


class LazyGroup(click.Group):
    """Imports only the command that is run, since start-up time is part of every answer."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            # Python would try to flush again at exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(0)
        except (InputError, LanguageError) as error:
            raise click.ClickException(plain(str(error))) from error
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(plain(f"{place}{error.strerror or error}")) from error
        return result


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="marla", prog_name="marla")
def marla() -> None:
    """MARLA, the chess player that you teach in English."""


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    marla(arguments, prog_name="marla")


def uci_main() -> None:
    main(["uci", *sys.argv[1:]])
