"""A decision told aloud, episode by episode. It puts words to the positions examined, and examines no other."""

from collections.abc import Iterator, Sequence
from itertools import count

import chess

from marla.games.words import after, kind_on, line_sans, move_text, side_name
from marla.kernel.record import Record
from marla.kernel.search.searcher import moves_to_mate
from marla.language.meaning import STRENGTH, Kind
from marla.player.scores import score_text
from marla.rulebook.book import Rulebook
from marla.rulebook.judgements import RankedMove
from marla.thinking.deepening import Aim, Decision, Episode

NOTICEABLE = 10  # centipawns
REASONS_GIVEN = 2

OPENINGS = {
    Aim.EXPLORE: "Let me start with {base}{why}.",
    Aim.TEST: "{base} again. What if {new}?",
    Aim.SWITCH: "What else? {base}{why}.",
    Aim.RETURN: "Back to {base}. What if {new}?",
    Aim.HOPE: "Could {base} come to anything, if {opponent} obliges with {new}?",
    Aim.REPAIR: "Perhaps I can mend {base} with {new}.",
    Aim.TRY_DISCOVERY: "That gives me an idea: {base} at once.",
    Aim.FEAR_DISCOVERY: "Wait: does {new} answer {base} too?",
    Aim.LOOK_ROUND: "Before I settle, is there anything else? {base}{why}.",
}


def mover_score(centipawns: int) -> str:
    return score_text(centipawns, moves_to_mate(centipawns))


class Protocol:
    def __init__(self, book: Rulebook, board: chess.Board, decision: Decision) -> None:
        self._book, self._board, self._decision = book, board, decision
        self._advice = {ranked.move: ranked for ranked in book.advise(board)}
        self._me, self._opponent = side_name(board.turn), side_name(not board.turn)

    def orientation(self) -> str:
        lead = self._material(self._board)
        balance = f"I am {_pawns(abs(lead))} {'up' if lead > 0 else 'down'}" if lead else "Material is level"
        remarks = [f"{self._me} to move.", f"{balance}."]
        if self._board.is_check():
            remarks.append("I am in check.")
        for whose, color in (("My", self._board.turn), (f"{self._opponent}'s", not self._board.turn)):
            for square in filter(Record(self._board).can_be_won, chess.scan_reversed(self._board.occupied_co[color])):
                remarks.append(f"{whose} {kind_on(self._board, square)} on {chess.square_name(square)} can be won.")
        return " ".join(remarks)

    def episode(self, episode: Episode) -> str:
        opening = OPENINGS[episode.aim].format(
            base=self._named(episode.line[:1]),
            new=self._named(episode.line[: episode.retraced + 1]),
            why=_reasons(self._advice[episode.line[0]]),
            opponent=self._opponent,
        )
        line = self._board.variation_san(episode.line)
        if not episode.finished:
            return f"{opening} {line}, and I lose the thread: that is all the positions I can look at."
        return f"{opening} {line}: {self._result(episode)} ({mover_score(episode.score)}). {self._verdict(episode)}"

    def conclusion(self) -> str:
        move = self._named(self._decision.line[:1])
        if len(self._advice) == 1:
            return f"{move} is my only move."
        if not self._decision.verdicts:
            return f"With nothing worked out, I follow the advice: {move}."
        rival, score = max(self._decision.verdicts.items(), key=lambda verdict: verdict[1])
        if score > self._decision.centipawns:
            return f"{self._named([rival])} came out at {mover_score(score)}, but I trust the advice, and play {move}."
        return f"So I play {move}."

    def tree(self) -> Iterator[str]:
        """An episode a row and a ply a column, as in the paper. A move gone over before is in parentheses."""
        rows = [list(self._cells(episode)) for episode in self._decision.episodes]
        columns = range(max(map(len, rows), default=0))
        widths = [max(len(row[ply]) for row in rows if ply < len(row)) for ply in columns]
        for number, episode, row in zip(count(1), self._decision.episodes, rows):
            cells = [f"{cell} ".ljust(width + 2, "-") for cell, width in zip(row[:-1], widths, strict=False)]
            end = f"{mover_score(episode.score)}{' !' if episode.favorable else ''}" if episode.finished else "..."
            yield f"E{number:<2} R{episode.aim.rule} {' '.join([*cells, row[-1]])}  {end}"

    def _cells(self, episode: Episode) -> Iterator[str]:
        for ply, san in enumerate(line_sans(self._board, episode.line)):
            yield f"({san})" if ply < episode.retraced else san

    def _verdict(self, episode: Episode) -> str:
        base = self._named(episode.line[:1])
        if episode.verdict != episode.score:
            better = self._opponent if episode.verdict < episode.score else "I"
            return f"But {better} can do better, so {base} stands at {mover_score(episode.verdict)}."
        if episode.favorable:
            return "I like that."
        return "Possible, but I don't trust it." if episode.verdict > episode.to_beat else "Not good enough."

    def _result(self, episode: Episode) -> str:
        """Like the paper's subject, it names one feature of the position."""
        end = after(self._board, episode.line)
        if end.is_checkmate():
            return "mate"
        if end.is_game_over() or end.is_repetition(2) or end.is_fifty_moves():
            return "a draw" if not episode.score else "we have been here before"
        if gain := self._material(end) - self._material(self._board):
            return f"I {'win' if gain > 0 else 'lose'} {_pawns(abs(gain))}"
        old, new = self._terms(self._board), self._terms(end)
        changes = {title: new.get(title, 0) - old.get(title, 0) for title in old | new}
        title = max(changes, key=lambda title: abs(changes[title]), default="")
        if abs(changes.get(title, 0)) < NOTICEABLE:
            return "nothing much changes"
        return f'"{title}" shifts to {"me" if changes[title] > 0 else self._opponent}'

    def _terms(self, board: chess.Board) -> dict[str, float]:
        sign = 1 if board.turn == self._board.turn else -1
        return {
            term.valuation.title.removesuffix("."): sign * term.centipawns
            for term in self._book.evaluate(board).terms
            # What men are worth cancels out in an even trade.
            if term.valuation.note.advice[0].worth is None
        }

    def _material(self, board: chess.Board) -> int:
        men = board.piece_map().values()
        return sum(STRENGTH[Kind(man.piece_type)] * (1 if man.color == self._board.turn else -1) for man in men)

    def _named(self, line: Sequence[chess.Move]) -> str:
        """The line's last move, with its number."""
        return move_text(after(self._board, line[:-1]), line[-1])


def _pawns(amount: int) -> str:
    return "a pawn" if amount == 1 else f"{amount} pawns' worth"


def _reasons(ranked: RankedMove) -> str:
    titles = dict.fromkeys(reason.maxim.title.removesuffix(".") for reason in ranked.reasons if reason.amount > 0)
    return f" ({'; '.join(list(titles)[:REASONS_GIVEN])})" if titles else ""
