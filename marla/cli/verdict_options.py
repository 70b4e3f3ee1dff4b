"""The options that choose who gives a coach's verdicts."""

import click

engine_option = click.option(
    "--engine", "engine_path", metavar="PATH", help="Take verdicts and lines from this UCI engine."
)
syzygy_option = click.option(
    "--syzygy", "syzygy_path", metavar="DIR", help="Take verdicts and lines from these tablebases, where they apply."
)
