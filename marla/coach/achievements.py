"""What a line achieves, or a maxim says, as part of a sentence."""

import chess

from marla.coach import effects
from marla.coach.combinations import gives_mate, means, names_a_man, victims, with_article
from marla.coach.lines import Outcome, outcome_of
from marla.coach.phrasing import quoted
from marla.coach.position import MoveReason
from marla.games.words import kind_on, man_on, men_on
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
        if len(motifs) == 1 and any(move.promotion for move in line[motifs[0].ply :][:1]):
            return f"forces {with_article(motifs[0])}"
        made = next((move.promotion for move in line[::2] if move.promotion), chess.QUEEN)
        return f"gets a new {chess.piece_name(made)}{means(board, line, motifs)}"
    if motifs:
        how, men = means(board, line, motifs), victims(board, line, motifs[0])
        if len(men) == 1 and men.issubset(board.occupied_co[not board.turn]):
            # The man is named once: "wins the bishop on d5 with a pin".
            man, prize = men_on(board, men), f"a {kind_on(board, min(men))}"
            if outcome.words.startswith(prize) and f" of {man}" in how:
                return f"wins {man}{outcome.words.removeprefix(prize)}{how.replace(f' of {man}', '')}"
        return f"wins {outcome.words}{how}"
    taken = chess.SquareSet(outcome_of(board, line).captured & board.occupied_co[not board.turn])
    is_one_man = len(taken) == 1 and (outcome.won + outcome.lost).total() == 1
    is_one_man = is_one_man and all(move.from_square not in taken for move in line)
    words = men_on(board, taken) if is_one_man else outcome.words
    if outcome.line[0] == first and is_recapture(board, first):
        return f"takes back {words}"
    if (checks := effects.checks_in(board, line)) > 1 and 2 * checks >= len(line) - 1:
        return f"wins {words} with a series of checks"
    is_carried_out = any(square in taken for square in effects.threatened_by(board, first))
    if not board.is_capture(first) and is_carried_out and (threat := effects.threat_made(board, first)):
        prize = words
        if is_one_man and chess.square_name(min(taken)) in threat:
            prize = "it" if len(effects.threatened_by(board, first)) == 1 else "one of them"
        return f"{threat}{',' * (' and ' in threat)} and wins {prize}"
    return f"wins {words}"


def is_recapture(board: chess.Board, move: chess.Move) -> bool:
    if not board.move_stack or board.peek().to_square != move.to_square:
        return False
    earlier = board.copy(stack=1)
    return earlier.is_capture(earlier.pop())
