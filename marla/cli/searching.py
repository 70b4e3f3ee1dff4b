"""Options that the commands which search share."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import click

from marla.player.settings import RANGES

Command = TypeVar("Command", bound=Callable[..., Any])


class FiniteRange(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is not a finite number.", param, ctx)


def setting_option(flag: str, setting: str, default: int | None, description: str) -> Callable[[Command], Command]:
    kind = click.IntRange(*RANGES[setting])
    return click.option(flag, setting, type=kind, default=default, metavar="N", help=description)


def limit_options(command: Command) -> Command:
    """Adds the parameters `depth`, `nodes` and `seconds`."""
    positive = FiniteRange(0, min_open=True)
    command = click.option("--time", "seconds", type=positive, metavar="S", help="Search for S seconds.")(command)
    command = click.option("--nodes", type=click.IntRange(1), metavar="N", help="Search N positions.")(command)
    return click.option("--depth", type=click.IntRange(1), metavar="N", help="Search N plies deep.")(command)


threads_option = setting_option("--threads", "threads", 1, "Search on N threads.")
hash_option = setting_option("--hash", "hash_megabytes", 32, "Megabytes for the hash table.")
advice_option = click.option("--advice/--no-advice", default=True, help="Whether the maxims guide the search.")
