import itertools

from marla import Player, read_games
from marla.player.prediction import COEFFICIENTS_FILE, coefficients
from marla.probability import softmax
from marla.resources import shipped
from tests.player.rulebooks import ADVISED, rulebook
from training.prediction import fit, sample, write_coefficients


def test_the_recipe_writes_the_file_that_the_player_reads(tmp_path):
    write_coefficients(coefficients(), tmp_path / "written.json")
    assert (tmp_path / "written.json").read_text() == COEFFICIENTS_FILE.read_text()


def test_fitting_makes_the_played_moves_likelier():
    player = Player(rulebook(ADVISED))
    examples = list(sample(itertools.islice(read_games(shipped("training") / "sample.pgn.zst"), 20), 40))
    found = [({one.move: one.evidence for one in player.predict(board, nodes=500)}, move) for board, move in examples]

    def likelihood(mix):
        product = 1.0
        for evidence, move in found:
            weights = (sum(a * b for a, b in zip(mix, row, strict=True)) for row in evidence.values())
            product *= dict(zip(evidence, softmax(weights), strict=True))[move]
        return product

    assert len(examples) == 40
    assert likelihood(fit(player, examples, nodes=500)) > 2 * likelihood(coefficients())
