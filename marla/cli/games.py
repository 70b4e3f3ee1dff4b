"""How every command reads PGN: many files, a progress bar, and an account of the games that were skipped."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from marla.cli.output import console, note, plain
from marla.errors import InputError
from marla.files import display_name

if TYPE_CHECKING:
    from marla.games.pgn import Game, Skip

SKIPS_SHOWN = 10

Command = TypeVar("Command", bound=Callable[..., Any])
Result = TypeVar("Result")

strict_option = click.option("--strict", is_flag=True, help="Stop at the first game that cannot be read.")


def games_arguments(command: Command) -> Command:
    """Adds the parameters `pgn` and `strict`, for a GameReader."""
    return click.argument("pgn", nargs=-1, required=True, type=click.Path(readable=False))(strict_option(command))


class GameReader:
    """Iterate over it once. Its `files` are what `check_output` needs as inputs."""

    def __init__(self, paths: Sequence[str], strict: bool = False, activity: str | None = "Reading games") -> None:
        """With no `activity` there is no progress bar."""
        from marla.games.pgn.files import game_files

        self.files = game_files(paths)
        self.games = 0
        self._causes: Counter[str] = Counter()
        self._names = ", ".join(map(display_name, paths))
        self._strict = strict
        self._activity = activity

    @property
    def skipped(self) -> int:
        return self._causes.total()

    def __iter__(self) -> Iterator["Game"]:
        from marla.games.pgn.files import read_pieces

        return self._read_by(read_pieces)

    def mapped(self, work: Callable[["Game"], Result], jobs: int) -> Generator[Result, None, None]:
        """In place of iterating: `work(game)` for each game in order, with large files shared among processes."""
        from marla.games.pgn.sharing import SharedReader

        with closing(SharedReader(work, jobs)) as shared:
            yield from self._read_by(shared.read_pieces)

    def _read_by(self, read: Callable[[str, Iterable[str]], Iterator["Result | Skip"]]) -> Iterator[Result]:
        from marla.games.pgn import Skip
        from marla.games.pgn.files import read_file_by

        with self._progress() as advance:
            for file in self.files:
                for found in read_file_by(read, file, advance):
                    if isinstance(found, Skip):
                        self._report(found)
                    else:
                        self.games += 1
                        yield found
        if self.skipped > 1:
            note(self._summary())
        if not self.games:
            raise InputError(f"No game could be read from {self._names}.")

    def _report(self, skip: "Skip") -> None:
        if self._strict:
            raise InputError(str(skip))
        self._causes[skip.cause] += 1
        if self.skipped <= SKIPS_SHOWN or self._causes[skip.cause] == 1:
            # A progress bar replaces sys.stderr, to keep these lines above itself.
            print(plain(f"Skipped {skip}"), file=sys.stderr)

    def _summary(self) -> str:
        causes = ", ".join(f"{cause} ({count:,})" for cause, count in self._causes.most_common())
        return f"Skipped {self.skipped:,} of {self.skipped + self.games:,} games: {causes}."

    @contextmanager
    def _progress(self) -> Iterator[Callable[[int], object] | None]:
        if self._activity is None or not sys.stderr.isatty():
            yield None
            return
        from rich.progress import Progress

        size = sum(map(os.path.getsize, self.files)) if all(map(os.path.isfile, self.files)) else None
        with Progress(console=console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
            task = progress.add_task(self._activity, total=size)
            yield lambda count: progress.advance(task, count)
