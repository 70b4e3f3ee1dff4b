"""What a line achieves, or a maxim says, as part of a sentence."""

import chess

from marla.coach import effects
from marla.coach.combinations import gives_mate, means, names_a_man, with_article
from marla.coach.lines import Outcome, outcome_of
from marla.coach.phrasing import quoted
from marla.coach.position import MoveReason
from marla.games.words import man_on, men_on
from marla.rulebook.entry import Entry
from marla.rulebook.motifs import Motif


def advice(reason: MoveReason) -> str:
    """The maxim's name, and why it holds."""
    maxim = reason.maxim
    name = maxim.title[0].lower() + maxim.title[1:] if maxim.file.shipped else quoted(maxim)
    return f"{name}, because {maxim.because}" if maxim.because else name


def breach(maxim: Entry) -> str:
    return f"It goes against {quoted(maxim)}" + (f": {maxim.because}" if maxim.because else "")


def mate_words(board: chess.Board, line: list[chess.Move], motifs: list[Motif], moves: int) -> str:
    pattern = [motif for motif in motifs if gives_mate(board, line, motif)]
    others = [motif for motif in motifs if motif not in pattern]
    return f"{with_article(pattern[0]) if pattern else 'mate'} in {moves}{means(board, line, others)}"


def gain_words(board: chess.Board, line: list[chess.Move], outcome: Outcome, motifs: list[Motif]) -> str:
    """As in "wins a knight with a fork of ...". The line is the winner's."""
    if not line:
        return f"wins {outcome.words}"
    first = line[0]
    if len(line) == len(motifs) == 1 and names_a_man(motifs[0]) and board.is_capture(first):
        return f"takes {man_on(board, first.to_square)}, {with_article(motifs[0])}"
    if not outcome.words:
        made = next((move.promotion for move in line[::2] if move.promotion), chess.QUEEN)
        return f"gets a new {chess.piece_name(made)}{means(board, line, motifs)}"
    if motifs:
        return f"wins {outcome.words}{means(board, line, motifs)}"
    taken = chess.SquareSet(outcome_of(board, line).captured & board.occupied_co[not board.turn])
    is_one_man = len(taken) == 1 and (outcome.won + outcome.lost).total() == 1
    is_one_man = is_one_man and all(move.from_square not in taken for move in line)
    words = men_on(board, taken) if is_one_man else outcome.words
    if outcome.line[0] == first and is_recapture(board, first):
        return f"takes back {words}"
    if (checks := effects.checks_in(board, line)) > 1 and 2 * checks >= len(line) - 1:
        return f"wins {words} with a series of checks"
    if not board.is_capture(first) and (threat := effects.threat_made(board, first)):
        prize = "it" if words in threat and threat.count(" on ") == 1 else words
        return f"{threat}{',' * (' and ' in threat)} and wins {prize}"
    return f"wins {words}"


def is_recapture(board: chess.Board, move: chess.Move) -> bool:
    if not board.move_stack or board.peek().to_square != move.to_square:
        return False
    earlier = board.copy(stack=1)
    return earlier.is_capture(earlier.pop())
