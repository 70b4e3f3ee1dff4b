"""Options that the commands which search share."""

import functools
import math
from collections.abc import Callable
from typing import Any

import click

from marla.cli.options import Command
from marla.player.limits import Limits
from marla.player.settings import RANGES


class FiniteRange(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is not a finite number.", param, ctx)


def setting_option(flag: str, setting: str, default: int | None, description: str) -> Callable[[Command], Command]:
    kind = click.IntRange(*RANGES[setting])
    return click.option(flag, setting, type=kind, default=default, metavar="N", help=description)


def limit_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds three options, which the command gets as the one parameter `limits`."""

    @click.option("--depth", type=click.IntRange(1), metavar="N", help="Search N plies deep.")
    @click.option("--nodes", type=click.IntRange(1), metavar="N", help="Search N positions.")
    @click.option("--time", "seconds", type=FiniteRange(0, min_open=True), metavar="S", help="Search for S seconds.")
    @functools.wraps(command)
    def with_limits(depth: int | None, nodes: int | None, seconds: float | None, **others: Any) -> None:
        command(limits=Limits(depth, nodes, seconds), **others)

    return with_limits


threads_option = setting_option("--threads", "threads", 1, "Search on N threads.")
hash_option = setting_option("--hash", "hash_megabytes", 32, "Megabytes for the hash table.")
advice_option = click.option("--advice/--no-advice", default=True, help="Whether the maxims guide the search.")
