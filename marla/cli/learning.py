"""What the commands that learn from games share."""

from marla.cli.games import GameReader
from marla.files import check_output
from marla.learning.executor import ThreadExecutor
from marla.learning.selection import Selection
from marla.rulebook.book import Rulebook
from marla.rulebook.editing import Destination
from marla.rulebook.locations import locate
from marla.rulebook.weights_file import weights_path


class Study:
    """A rulebook and the games to try it on, as a command's options name them."""

    def __init__(
        self,
        pgn: tuple[str, ...],
        strict: bool,
        rulebook_name: str | None,
        jobs: int | None,
        player: str | None,
        min_elo: int | None,
    ) -> None:
        self._rulebook_name, self._jobs = rulebook_name, jobs
        self.book = Rulebook.load(rulebook_name)
        self.reader = GameReader(pgn, strict)
        self.selection = Selection(player, min_elo)
        self.examples = self.selection.examples(self.reader)

    def threads(self) -> ThreadExecutor:
        return ThreadExecutor(self._jobs)

    def destination(self, output: str | None) -> Destination:
        """Whatever would stop the result from being written is refused now, and not after the work."""
        destination = Destination.choose(locate(self._rulebook_name), output)
        for path in (destination.path, weights_path(destination.path)):
            check_output(path, self.reader.files)
        if output:
            Rulebook.of_text(destination.text(), destination.path, self.book)
        return destination
