"""What `marla evidence` reports, as data and in words."""

from typing import Any

import chess

from marla.cli.board import print_board
from marla.cli.output import say, say_wrapped
from marla.games.pgn.writing import move_number
from marla.learning.evidence import Evidence, Group, Illustration
from marla.text import counted

MOVES_LISTED = 6
CASES_LISTED = 3
_FIGURES = ("games", "positions", "applies", "followed", "followed_error", "expected", "excess_error")


def as_data(evidence: Evidence) -> dict[str, Any]:
    return {
        "sentence": evidence.maxim.sentence,
        **{name: getattr(evidence, name) for name in (*_FIGURES, "weight", "weight_error", "weights", "gain")},
        "sampled": evidence.is_sampled,
        "games_read": evidence.games_read,
        "weighed": evidence.weighed,
        "set_aside": [entry.title for entry in evidence.set_aside],
        "when_followed": _group_data(evidence.kept),
        "when_not_followed": _group_data(evidence.broken),
    }


def _group_data(group: Group) -> dict[str, Any]:
    losses, draws, wins = group.results.tolist()
    shown = [{"game": each.game, "fen": each.board.fen(), "played": each.played.uci()} for each in group.illustrations]
    return {"wins": wins, "draws": draws, "losses": losses, "examples": shown}


def show(evidence: Evidence) -> None:
    say_wrapped(evidence.maxim.sentence)
    say()
    if evidence.is_sampled:
        say_wrapped(_sampling(evidence), "Sampled   ")
    everything = f"{counted(evidence.positions, 'position')} of {counted(evidence.games, 'game')}"
    if not evidence.applies:
        say_wrapped(f"It never applies in the {everything}, so they say nothing for it or against it.")
        return
    say_wrapped(
        f"{evidence.applies:,} of the {everything} ({evidence.applies / evidence.positions:.1%})", "Applies   in "
    )
    say(f"Followed  in {evidence.followed:.1%} of those, give or take {2 * evidence.followed_error:.1%}")
    say(f"Expected  in {evidence.expected:.1%}, by the rest of the rulebook")
    error = f", give or take {2 * evidence.weight_error:.2f}" if evidence.weight_error else " on average"
    say(f"Weight    {evidence.weight:.2f}{error}" if evidence.weight else "Weight    none")
    _show_cases(evidence.weights)
    say(f"Gain      {evidence.gain:.5f} off the loss")
    say()
    say_wrapped(_verdict(evidence))
    if evidence.set_aside:
        say_wrapped(f"Set aside, for saying the same: {'; '.join(entry.title for entry in evidence.set_aside)}")
    say()
    for who, group in (("followed it", evidence.kept), ("did not", evidence.broken)):
        if games := int(group.results.sum()):
            lost, drew, won = group.results / games
            say_wrapped(
                f"Players who {who} won {won:.0%}, drew {drew:.0%} and lost {lost:.0%} of {counted(games, 'game')}."
            )
    for heading, group in (("For", evidence.kept), ("Against", evidence.broken)):
        for illustration in group.illustrations:
            _show_illustration(heading, illustration, evidence)


def _sampling(evidence: Evidence) -> str:
    parts = []
    if evidence.games < evidence.games_read:
        parts.append(f"{evidence.games:,} of the {counted(evidence.games_read, 'game')}")
    if evidence.weighed < evidence.applies:
        parts.append(f"{evidence.weighed:,} of the positions where it applies")
    return f"{', then '.join(parts)}, at random. --sample 0 takes all"


def _verdict(evidence: Evidence) -> str:
    excess, margin = evidence.followed - evidence.expected, 2 * evidence.excess_error
    if evidence.weight:
        return "The games bear it out: it adds to what the rulebook knows."
    if excess < -margin:
        return "The games contradict it: it is followed less often than the rulebook expects."
    return "It adds nothing that these games can tell from chance: the rulebook already expects about as much."


def _show_cases(weights: dict[str, float]) -> None:
    if len(weights) > 1:
        ranked = [
            f"{part.removeprefix('advice 1, ')} {weights[part]:.2f}"
            for part in sorted(weights, key=weights.__getitem__)
        ]
        if len(ranked) > 2 * CASES_LISTED:
            ranked[CASES_LISTED:-CASES_LISTED] = ["..."]
        say_wrapped("; ".join(reversed(ranked)), " " * 10)


def _show_illustration(heading: str, illustration: Illustration, evidence: Evidence) -> None:
    board, named = illustration.board, {False: list[chess.Move](), True: list[chess.Move]()}
    signs = evidence.book.verdicts(evidence.maxim, board)
    for advice in evidence.book.advise(board):
        for sign in signs.get(advice.move, ()):
            named[sign < 0].append(advice.move)
    say()
    say_wrapped(f"{heading}: {move_number(board.ply())} {board.san(illustration.played)} in {illustration.game}.")
    lit, warned = ({s for move in named[warns] for s in (move.from_square, move.to_square)} for warns in (False, True))
    print_board(board, lit=lit, warned=warned, flipped=not board.turn)
    for warns, moves in named.items():
        if moves:
            more = f" and {len(moves) - MOVES_LISTED} more" if moves[MOVES_LISTED:] else ""
            listed = ", ".join(map(board.san, moves[:MOVES_LISTED]))
            say_wrapped(f"It {'warns against' if warns else 'advises'} {listed}{more}.")
