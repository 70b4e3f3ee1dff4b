"""`marla analyze --search human` and `--search mate`."""

import math
from collections.abc import Iterator
from typing import Any

import chess
import click

from marla.cli.output import paragraph, print_json, say
from marla.games.words import after
from marla.player.limits import Limits
from marla.rulebook.book import Rulebook
from marla.text import counted
from marla.thinking import combinations
from marla.thinking.combinations import Combination, Mater, answer_to, moves_to_mate
from marla.thinking.deepening import MOST_POSITIONS, Episode, Habits, Thinker
from marla.thinking.mating import Step
from marla.thinking.protocol import Protocol, mover_score

INDENT = "    "


def analyze_human(
    board: chess.Board, rulebook_name: str | None, limits: Limits, width: int | None, tree: bool, as_json: bool
) -> None:
    if limits.nodes and limits.nodes > MOST_POSITIONS:
        raise click.UsageError(
            f"--search human examines at most {MOST_POSITIONS} positions, so --nodes can only be less."
        )
    book = Rulebook.load(rulebook_name)
    habits = Habits(limits.nodes or Habits.positions, width or Habits.width, plies=limits.depth or Habits.plies)
    decision = Thinker(book, habits).decide(board, limits.seconds or math.inf)
    protocol = Protocol(book, board, decision)
    if as_json:
        mate = decision.mate
        score = {"centipawns": decision.centipawns} if mate is None else {"mate": mate}
        episodes = [_episode_json(episode) | {"said": protocol.episode(episode)} for episode in decision.episodes]
        print_json(_line_json(list(decision.line), decision.positions) | score | {"episodes": episodes})
        return
    paragraph(protocol.orientation())
    for number, episode in enumerate(decision.episodes, 1):
        paragraph(protocol.episode(episode), lead=f"E{number:<3}")
    paragraph(protocol.conclusion())
    if tree:
        say("\n" + "\n".join(protocol.tree()))
    say(f"\n{mover_score(decision.centipawns)}  {board.variation_san(decision.line)}")
    effort = f"{counted(len(decision.episodes), 'episode')}, {counted(decision.positions, 'position')}"
    say(f"Best move: {board.san(decision.move)} ({effort})")


def _episode_json(episode: Episode) -> dict[str, Any]:
    return {
        "line": [move.uci() for move in episode.line],
        "rule": episode.aim.rule,
        "aim": episode.aim.label,
        "nodes": episode.positions,
        "centipawns": episode.score,
        "favorable": episode.favorable,
        "finished": episode.finished,
    }


def analyze_mate(
    board: chess.Board, rulebook_name: str | None, limits: Limits, width: int | None, tree: bool, as_json: bool
) -> None:
    width = combinations.MOST_REPLIES if width is None else width
    moves = (limits.depth + 1) // 2 if limits.depth else combinations.MOST_MOVES
    positions = limits.nodes or (combinations.MOST_POSITIONS if limits.seconds else combinations.POSITIONS)
    book = Rulebook.load(rulebook_name or combinations.RULEBOOK)
    mater = Mater(book.advice_program, width, moves)
    found = mater.search(board, positions, limits.seconds or math.inf, interruptible=True)
    if as_json:
        score = {"mate": moves_to_mate(found.proof)} if found.proof else {"centipawns": None}
        report = _line_json(found.line, found.positions) | score | {"found": found.proof is not None}
        print_json(report | ({"tree": list(map(_step_json, found.attempts))} if tree else {}))
        return
    if tree:
        for line in _tree_lines(board.copy(stack=False), found.attempts, ""):
            say(line)
    if found.proof:
        _report_mate(board, found, found.proof)
    elif found.exhausted:
        narrow = f" that leaves at most {_replies(width)}" if width else ""
        tried = f"Every check and threat of mate{narrow} was tried, up to {counted(moves, 'move')} deep"
        paragraph(f"No mate found in {counted(found.positions, 'position')}. {tried}.")
    else:
        paragraph(f"No mate found in {counted(found.positions, 'position')}. More --nodes or --time might find one.")


def _report_mate(board: chess.Board, found: Combination, proof: Step) -> None:
    if proof.steps:
        say("The proof, against every reply:")
        for line in _proof_lines(board.copy(stack=False), proof, ""):
            say(line)
        say()
    say(f"mate in {moves_to_mate(proof)}  {board.variation_san(found.line)}")
    say(f"Best move: {board.san(proof.move)} ({counted(found.positions, 'position')})")


def _proof_lines(board: chess.Board, attack: Step, start: str) -> Iterator[str]:
    """A line runs on while the replies are forced, and each of several replies has its own."""
    run = [attack.move]
    while len(attack.steps) == 1:
        run += [attack.steps[0].move, (attack := answer_to(attack.steps[0])).move]
    yield f"{start}{board.variation_san(run)}"
    board = after(board, run)
    indent = " " * (len(start) - len(start.lstrip())) + INDENT
    by_threat = [reply for reply in attack.steps if _is_mate_by(answer_to(reply), attack.threat)]
    for reply in attack.steps:
        if reply not in by_threat:
            named = board.variation_san([reply.move])
            yield from _proof_lines(after(board, [reply.move]), answer_to(reply), f"{indent}{named} ")
    if by_threat:
        named = ", ".join(board.san(reply.move) for reply in by_threat)
        board.push(by_threat[0].move)
        yield f"{indent}{named}: {board.variation_san([answer_to(by_threat[0]).move])}"


def _is_mate_by(attack: Step, move: chess.Move | None) -> bool:
    return attack.move == move and not attack.steps


def _tree_lines(board: chess.Board, attempts: list[Step], indent: str) -> Iterator[str]:
    """Quiet moves that turned out to threaten nothing share a line."""
    idle = []
    for attempt in attempts:
        if not attempt.examined:
            continue
        if not (attempt.threat or board.gives_check(attempt.move)):
            idle.append(board.san(attempt.move))
            continue
        yield f"{indent}{board.variation_san([attempt.move])}  {_fate(attempt)}"
        board.push(attempt.move)
        for reply in attempt.steps:
            if reply.examined:
                yield f"{indent}  {board.variation_san([reply.move])}{'  holds' if reply.failed else ''}"
                yield from _tree_lines(after(board, [reply.move]), reply.steps, indent + INDENT)
        board.pop()
    if idle:
        yield f"{indent}no threat: {' '.join(idle)}"


def _fate(attempt: Step) -> str:
    if attempt.proved and not attempt.steps:
        return "mate"
    fate = "mates" if attempt.proved else "left open" if not attempt.failed else "fails" if attempt.steps else "dropped"
    replies = counted(attempt.replies, "defense") if attempt.threat else _replies(attempt.replies)
    return f"{'threatens mate, ' if attempt.threat else ''}{replies}, {fate}"


def _step_json(step: Step) -> dict[str, Any]:
    replies = [_step_json(reply) for reply in step.steps if reply.examined]
    return {"move": step.move.uci(), "proved": step.proved, "replies": replies}


def _line_json(line: list[chess.Move], positions: int) -> dict[str, Any]:
    return {"move": line[0].uci() if line else None, "line": [move.uci() for move in line], "nodes": positions}


def _replies(count: int) -> str:
    return "1 reply" if count == 1 else f"{count:,} replies"
