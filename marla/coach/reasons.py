"""The sentences that say what is wrong with a move, and what is better."""

from functools import cached_property

import chess

from marla.coach import effects, pressure
from marla.coach.achievements import advice, breach, gain_words, is_recapture, mate_words
from marla.coach.assessment import Assessment
from marla.coach.combinations import MOST_MOTIFS, means, motif_threatened, named, names_a_man, through, victims
from marla.coach.consequences import GRAVE_LOSS, Consequence, Harm, consequence_of
from marla.coach.features import Course, Feature, features_in
from marla.coach.lines import Outcome, made_short, outcome_of
from marla.coach.phrasing import Account, Passage, drawing_rule, quoted
from marla.coach.position import AdvisedPosition
from marla.coach.relevance import idea_of, own_tactic, warning_against
from marla.games.words import after, kind_on, line_text, man_on, side_name
from marla.kernel.record import Record
from marla.rulebook.motifs import Motif
from marla.rulebook.probes.running import RulebookProbes
from marla.text import listed

LONGEST_MATE_SHOWN = 9  # plies
PLIES_OF_A_MATE_EXPLAINED = 7
PLIES_OF_A_POINT = 5
PLIES_OF_A_SECOND_LINE = 3
PLIES_OF_A_FEATURE = 3
PLIES_OF_CHECKS = 5
PLIES_OF_A_SACRIFICE = 3
MATE_THREAT = 10  # in pawns, when threats are compared


class Critic:
    """Gives the account of one move that is not the best: first its fault, and then the better move."""

    def __init__(self, probes: RulebookProbes, board: chess.Board, assessment: Assessment) -> None:
        self._probes, self._book, self._board, self._assessment = probes, probes.book, board, assessment
        self._move, self._best = assessment.played.move, assessment.best.move
        self._later = after(board, [self._move])
        self._opponent = side_name(not board.turn)
        self._account = Account()
        self.consequence: Consequence = consequence_of(self._book, board, assessment)

    @cached_property
    def position(self) -> AdvisedPosition:
        return AdvisedPosition(self._probes, self._board)

    def account(self, *, hinting: bool = False) -> Account:
        """`hinting` keeps the better move back."""
        self._account = Account()
        harm = self.consequence.harm
        if self.consequence.is_missed_chance and not self.consequence.allowed:
            self._say(f"It misses {_CHANCES[harm]}.") if hinting else self._missed_chance()
            return self._account
        if harm is Harm.ALLOWS_MATE:
            self._allowed_mate()
        elif harm is Harm.ALLOWS_DRAW:
            self._allowed_draw()
        elif harm is Harm.LOSES_MATERIAL:
            self._lost_material()
        elif not self._positional_fault():
            self._no_fault_of_its_own(hinting=hinting)
            return self._account
        if not hinting:
            self._better_move()
        return self._account

    # The fault

    def _allowed_mate(self) -> None:
        line, motifs = self.consequence.refutation, self.consequence.allowed
        mate = mate_words(self._later, line, motifs, -(self._assessment.played.mate or 0))
        cause = self._cause(line) if len(line) <= PLIES_OF_A_MATE_EXPLAINED or self._ignores(line[0]) else ""
        self._say(f"{cause}, and {self._opponent} has {mate}" if cause else f"It allows {mate}")
        self._end_with_reply(line if motifs else line[:LONGEST_MATE_SHOWN], motifs)

    def _allowed_draw(self) -> None:
        line, end = self.consequence.refutation, after(self._board, self._assessment.played.line)
        if end.is_stalemate():
            self._say("It allows stalemate" if line else "It gives stalemate")
        elif end.is_insufficient_material():
            self._say("It leaves too few men to mate")
        else:
            self._say(f"It allows a draw by {drawing_rule(end)}")
        self._end_with_reply(line, [])

    def _lost_material(self) -> None:
        line, motifs, outcome = self.consequence.refutation, self.consequence.allowed, self.consequence.played
        shown, gain = _in_brief(self._later, line, outcome, motifs)
        cause = self._cause(line)
        self._say(f"{cause}, and {self._opponent} {gain}" if cause else f"{self._opponent} {gain}")
        self._end_with_reply(shown, motifs)
        if line and not motifs:
            lost = outcome_of(self._later, line).captured & self._later.occupied_co[self._board.turn]
            self._account.crux = chess.SquareSet(lost)
            if not self._later.is_capture(line[0]) and (own := own_tactic(self._probes, self._later, line[0], lost)):
                self._say(f" The idea is {quoted(own)}.")

    def _cause(self, line: list[chess.Move]) -> str:
        """What the move did, or failed to do, that makes the reply work."""
        if not line:
            return ""
        board, later, move, reply = self._board, self._later, self._move, line[0]
        if self._ignores(reply):
            return f"It ignores the threat of {effects.passed(board).san(reply)}"
        if reply.to_square != move.to_square:
            return _capital(effects.opening_for(board, move, reply))
        if self.consequence.allowed or self.consequence.harm is not Harm.LOSES_MATERIAL:
            return ""
        if Record(board).exchange(move) >= 0:
            return ""
        if board.is_capture(move) and not board.is_en_passant(move):
            return f"{_capital(man_on(board, move.to_square))} is defended"
        return f"The {kind_on(later, move.to_square)} is not safe on {chess.square_name(move.to_square)}"

    def _ignores(self, reply: chess.Move) -> bool:
        board, before = self._board, effects.passed(self._board)
        if board.is_check() or not before.is_legal(reply) or reply.to_square == self._move.to_square:
            return False
        # A reply that hits the moved man, or that the move has made stronger, was not yet that threat.
        is_stronger = self._move.to_square in effects.played(self._later, reply).attacks(reply.to_square)
        is_stronger |= before.gives_check(reply) != self._later.gives_check(reply)
        if self._assessment.ignores_threat and not (is_stronger or effects.opening_for(board, self._move, reply)):
            return True
        return reply.to_square in effects.en_prise(board, board.turn) or effects.mate_threatened(board) == reply

    def _positional_fault(self) -> bool:
        """Says what the move allows or gives up, unless the better move has the stronger point."""
        line = self._assessment.played.line[1:]
        if self.consequence.allowed:
            return self._allowed_motif(self.consequence.refutation, self.consequence.allowed)
        if not line:
            return False
        if self._man_left(line):
            return True
        if self._best_motifs:
            return False
        if motifs := motif_threatened(self._book, self._later, line[0]):
            return self._allowed_motif(line[:1], motifs)
        if self._plain_fault(line):
            return True
        if self.consequence.harm is Harm.BAD_TRADE and len(self.consequence.refutation) <= PLIES_OF_A_POINT:
            is_sacrifice = Record(self._later).exchange(line[0]) < 0
            self._say("It allows a sacrifice" if is_sacrifice else f"It gives up {self.consequence.played.trade}")
            self._end_with_reply(self.consequence.refutation, [])
        elif (checks := effects.checks_in(self._later, line[:PLIES_OF_CHECKS])) > 1:
            self._say(f"It lets {self._opponent} chase the king with checks")
            self._end_with_reply(line[: 2 * checks - 1], [])
        elif pressure.is_hard_to_meet(self._board, self._assessment.best.line):
            return False
        elif self._weight(self._later, line[0]) > 1:
            return self._allowed_threat(line[0])
        elif conceded := self._conceded():
            words, shown, self._account.crux = conceded
            self._say(f"It {words}")
            self._end_with_reply(shown[1:], [])
        elif own := [change for change in self.consequence.changes if not change.valuation.file.shipped]:
            self._say(f"It does worse by {listed(quoted(change.valuation) for change in own)}")
            self._end_with_reply(self.consequence.refutation, [])
        else:
            return self._weight(self._later, line[0]) > 0 and self._allowed_threat(line[0])
        return True

    def _man_left(self, line: list[chess.Move]) -> bool:
        """A man that is simply taken comes before any finer point."""
        reply, best = line[0], self._assessment.best.line
        man = pressure.takes_for_nothing(self._later, reply)
        played, better = (outcome_of(self._board, moves).net for moves in ([self._move, *line[:2]], best[:3]))
        if not man or best[1:2] == [reply] or (played >= 0 and played >= better):
            return False
        cause, check = self._cause(line), " with check" * self._later.gives_check(reply)
        self._say(f"{cause}, and {self._opponent} takes" if cause else f"It lets {self._opponent} take")
        self._say(f" {man}{check}")
        self._end_with_reply([reply], [])
        self._account.crux = chess.SquareSet.from_square(reply.to_square)
        return True

    def _plain_fault(self, line: list[chess.Move]) -> bool:
        """What the reply sets going, if it does not after the better move too."""
        board, later, best = self._board, self._later, self._assessment.best
        other, is_new = after(board, [self._best]), best.line[1:2] != line[:1]
        if self._weight(later, line[0]) and pressure.is_hard_to_meet(later, line):
            return self._allowed_threat(line[0])
        if is_new and pressure.threat_after_trade(later, line):
            self._say("It allows ")
            self._reply(line[:3])
            self._say(f", which {effects.threat_made(after(later, line[:2]), line[2])}.")
        elif is_new and (words := pressure.undermined(later, line[0])):
            self._say("It allows ")
            self._reply(line[:1])
            self._say(f", which {words}.")
        elif (run := pressure.pawn_run(later, line)) and not pressure.pawn_run(other, best.line[1:]):
            self._say(f"It lets {self._opponent} run a pawn toward promotion")
            self._end_with_reply(run, [])
        elif is_new and (storm := pressure.pawn_storm(later, line)):
            self._say(f"It lets {self._opponent} attack the king with a pawn advance")
            self._end_with_reply(storm, [])
        elif pressure.trades_queens(board, [self._move, *line]) and not pressure.trades_queens(board, best.line):
            if best.centipawns > 0 and pressure.is_hard_to_meet(board, best.line):
                return False
            self._say(f"It trades queens, into a position that suits {self._opponent} better")
            self._end_with_reply(line[:1], [])
        else:
            return False
        return True

    def _weight(self, board: chess.Board, move: chess.Move) -> int:
        """What the move threatens, in pawns. A threat that comes in both lines tells neither from the other."""
        is_shared = board is self._later and self._assessment.best.line[1:2] == [move]
        men = effects.threatened_by(board, move)
        if (is_shared and self._move.to_square not in men) or is_recapture(board, move):
            return 0
        if not effects.threat_made(board, move):
            return 0
        later = effects.played(board, move)
        return MATE_THREAT if effects.mate_threatened(later) else effects.strength_on(later, men[0])

    def _allowed_threat(self, reply: chess.Move) -> bool:
        cause = effects.opening_for(self._board, self._move, reply)
        threat = effects.threat_made(self._later, reply)
        self._say(f"{_capital(cause)}, and " if cause else "It allows ")
        self._reply([reply])
        self._say(f" {threat}." if cause else f", which {threat}.")
        self._account.crux = chess.SquareSet(effects.threatened_by(self._later, reply))
        return True

    def _allowed_motif(self, line: list[chess.Move], motifs: list[Motif]) -> bool:
        cause, words = self._cause(line), named(self._later, line, motifs)
        if names_a_man(motifs[0]):
            motifs = motifs[:1]
            left = f"leaves {side_name(self._board.turn)} with {named(self._later, line, motifs)}"
            self._say(f"{cause}{' and' if self._ignores(line[0]) else ', which'} {left}" if cause else f"It {left}")
        else:
            self._say(
                f"{cause}, {'with' if self._ignores(line[0]) else 'which allows'} {words}"
                if cause
                else f"It allows {words}"
            )
        self._end_with_reply(line, motifs)
        return True

    @cached_property
    def _courses(self) -> tuple[Course, Course]:
        return Course(self._board, self._assessment.played.line), Course(self._board, self._assessment.best.line)

    @cached_property
    def _at_first(self) -> list[Feature]:
        return features_in(self._board)

    def _is_welcome(self, feature: Feature) -> bool:
        return feature.is_asset == (feature.owner == self._board.turn)

    def _conceded(self) -> tuple[str, list[chess.Move], chess.SquareSet] | None:
        """A feature that the move's line makes worse and the better line does not, and the moves that show it."""
        played, best = self._courses
        old = {feature.key for feature in self._at_first}
        # A feature that takes long to appear is incidental, and so is any that is far too small for the loss.
        longest = 1 + (1 if self._assessment.centipawns_lost >= GRAVE_LOSS else PLIES_OF_A_FEATURE)
        for feature in played.lasting:
            is_conceded = not self._is_welcome(feature) and feature.key not in best.seen | old
            if is_conceded and len(shown := played.leading_to(feature.key)) <= longest:
                return feature.given, shown, feature.squares
        kept = {feature.key for feature in best.lasting} - played.seen
        for feature in self._at_first:
            is_given_up = self._is_welcome(feature) and feature.is_asset and feature.key in kept
            if is_given_up and len(shown := played.leading_to(feature.key, is_there=False)) <= longest:
                return f"gives up {feature.words}", shown, feature.squares
        return None

    def _no_fault_of_its_own(self, *, hinting: bool) -> None:
        """The move is wrong only for what it leaves undone."""
        warning = warning_against(self.position, self._move, self._best)
        if hinting:
            self._say(f"{breach(warning.maxim)}." if warning else "There is a stronger move.")
            return
        line, motifs, point = self._point_of_best()
        if point:
            self._say("It misses ")
            self._better(line, motifs)
            self._say(f"{point}.")
            return
        reply = self.consequence.refutation[:1]
        if reply and self._later.gives_check(reply[0]) and self._assessment.best.line[1:2] != reply:
            self._say(f"It lets {man_on(self._later, reply[0].from_square)} come in with check")
            self._end_with_reply(reply, [])
        elif reply and self._later.is_capture(reply[0]) and Record(self._later).exchange(reply[0]) < 0:
            self._say(f"It lets {self._opponent} sacrifice {man_on(self._later, reply[0].from_square)}")
            self._end_with_reply(self._assessment.played.line[1 : 1 + PLIES_OF_A_SACRIFICE], [])
        elif feature := self._made_by_the_move():
            self._say(f"It {feature.given}.")
        elif reply and self._leaves_a_threat_standing(reply[0]):
            self._allowed_threat(reply[0])
        elif loss := self._distant_loss():
            self._say(f"In the end it costs {loss.words}, starting with ")
            self._reply(loss.line[1:2])
            self._say(".")
        elif warning and not warning.maxim.file.shipped:
            self._say(f"{breach(warning.maxim)}.")
        elif reply and not idea_of(self.position, self._best, self._move):
            self._allowed_idea(reply[0])
        self._better_move()

    def _allowed_idea(self, reply: chess.Move) -> None:
        if self._assessment.best.line[1:2] == [reply] or self._later.is_capture(reply):
            return
        if idea := idea_of(AdvisedPosition(self._probes, self._later), reply):
            self._say("It allows ")
            self._reply([reply])
            self._say(f". {self._opponent}'s idea: {advice(idea)}.")

    def _made_by_the_move(self) -> Feature | None:
        other = after(self._board, [self._best])
        known = {feature.key for feature in self._at_first + features_in(other)}
        new = [] if other.is_check() else [feature for feature in features_in(self._later) if feature.key not in known]
        # With a check on the board nothing is known of the position before, but that the moved man was not there.
        new = [one for one in new if self._move.to_square in one.squares or not self._board.is_check()]
        return next((feature for feature in new if not self._is_welcome(feature)), None)

    def _leaves_a_threat_standing(self, reply: chess.Move) -> bool:
        return not is_recapture(self._later, reply) and bool(effects.threat_made(self._later, reply))

    def _distant_loss(self) -> Outcome | None:
        """Only a grave loss of score vouches for material that goes so late."""
        played, best = (outcome_of(self._board, one.line) for one in (self._assessment.played, self._assessment.best))
        if played.net >= min(-1, best.net) or self._assessment.centipawns_lost < GRAVE_LOSS:
            return None
        loss = made_short(self._board, played)
        return loss if loss.words and loss.line[1:] else None

    # The better move

    def _missed_chance(self) -> None:
        board, consequence = self._board, self.consequence
        line, motifs = consequence.better, consequence.missed
        if consequence.harm is Harm.MISSES_MATE:
            self._say(f"It misses {mate_words(board, line, motifs, self._assessment.best.mate or 0)}: ")
            self._better(line if motifs else line[:LONGEST_MATE_SHOWN], motifs)
            self._say(".")
            return
        self._say("It misses ")
        if consequence.harm is Harm.MISSES_DRAW:
            self._better(line, motifs)
            self._say(f", which draws by {drawing_rule(after(board, line))}.")
        else:
            shown, gain = _in_brief(board, line, consequence.best, motifs)
            self._better(shown, motifs)
            self._say(f", which {gain}.")

    @cached_property
    def _best_motifs(self) -> tuple[list[chess.Move], list[Motif]] | None:
        if self.consequence.missed:
            return self.consequence.better, self.consequence.missed
        motifs = motif_threatened(self._book, self._board, self._best)
        return ([self._best], motifs) if motifs else None

    def _point_of_best(self) -> tuple[list[chess.Move], list[Motif], str]:
        """What the better move achieves on the board, to follow its line."""
        board, best = self._board, self._best
        is_second = bool(self._account.passages)
        longest = PLIES_OF_A_SECOND_LINE if is_second and not self.consequence.is_missed_chance else PLIES_OF_A_POINT
        room = MOST_MOTIFS - len(self._account.allowed)
        if (moves := self._assessment.best.mate or 0) > 0:
            line = self._assessment.best.line
            return line if len(line) <= longest else [best], [], f", which mates in {moves}" if moves > 1 else ""
        if self.consequence.harm is Harm.MISSES_DRAW:
            return [best], [], f", which draws by {drawing_rule(after(board, self._assessment.best.line))}"
        line, motifs = self._best_motifs or ([], [])
        motifs = motifs[:room]
        won = self.consequence.best
        if won.net > max(0, self.consequence.played.net) and outcome_of(board, self._assessment.best.line).net > 0:
            line = line if motifs else made_short(board, won).line
            is_sure = self.consequence.is_missed_chance or bool(motifs) or len(line) == 1
            if is_sure and len(line) <= longest and (outcome := outcome_of(board, line)).net > 0:
                return line, motifs, f", which {gain_words(board, line, outcome, motifs)}"
            if self.consequence.harm is Harm.MISSES_MATERIAL and won.words:
                return [best], [], f", which goes on to win {won.words}"
        elif motifs and len(line) <= longest and not self._is_tactical:
            return line, motifs, f",{means(board, line, motifs).removeprefix(',')}"
        checks = effects.checks_in(board, self._assessment.best.line[:PLIES_OF_CHECKS])
        if checks > 1 and not pressure.takes_for_nothing(board, best) and self._assessment.best.centipawns >= 0:
            return self._assessment.best.line[: 2 * checks - 1], [], ", which chases the king with checks"
        if not is_second and (man := pressure.takes_for_nothing(board, best)):
            return [best], [], f", which takes {man}{' with check' * board.gives_check(best)}"
        threat = effects.threat_made(board, best)
        if threat and (
            not is_second or (not self._is_tactical and pressure.is_hard_to_meet(board, self._assessment.best.line))
        ):
            return [best], [], f", which {threat}"
        if not self._is_tactical and not is_second:
            played, better = self._courses
            old = {feature.key for feature in self._at_first}
            for feature in better.lasting:
                is_gained = self._is_welcome(feature) and feature.is_asset and feature.key not in played.seen | old
                if is_gained and len(shown := better.leading_to(feature.key)) <= PLIES_OF_A_FEATURE:
                    return shown, [], f", which {feature.given}"
        return [best], [], ""

    @property
    def _is_tactical(self) -> bool:
        """Then the better move is better for not falling into it, and its finer points are beside the point."""
        return self.consequence.harm in (Harm.ALLOWS_MATE, Harm.LOSES_MATERIAL) or bool(self._account.allowed)

    def _better_move(self) -> None:
        line, motifs, point = self._point_of_best()
        is_a_win = self.consequence.is_missed_chance or (self._assessment.best.mate or 0) > 0
        if not is_a_win and (defense := self._defense() or (not point and self._guard_kept())):
            line, motifs, point = [self._best], [], f", which {defense}"
        idea = None if is_a_win or self._is_tactical else idea_of(self.position, self._best, self._move)
        if idea and not idea.maxim.file.shipped:
            point += f": {advice(idea)}"
        elif idea and not (point or self._account.passages):
            is_check = self._board.gives_check(self._best)
            point = ", which gains time with a check" if is_check else f". The idea: {advice(idea)}"
        self._say(" Better is " if self._account.passages else "Better is ")
        self._better(line, motifs)
        self._say(f"{point}.")

    def _defense(self) -> str:
        board, best, line = self._board, self._best, self._account.refutation
        if not line or (not self._is_tactical and not self._account.crux):
            return ""
        lost = chess.SquareSet(outcome_of(board, [self._move, *line]).captured) | self._account.crux
        if saving := effects.rescue(board, best, lost):
            return saving
        if line[0].to_square == self._move.to_square:
            return ""
        if parry := effects.parry(board, best, line[0]):
            return parry
        is_hit = best.from_square in self._account.crux and board.piece_type_at(best.from_square) != chess.PAWN
        is_moved_off = is_hit and not board.is_capture(best)
        return f"takes the {kind_on(board, best.from_square)} out of the way" if is_moved_off else ""

    def _guard_kept(self) -> str:
        board, line = self._board, self._account.refutation
        if not line or not self._is_tactical or not self._later.is_capture(line[0]):
            return ""
        target = line[0].to_square
        guards, left = (after(board, [move]).attackers(board.turn, target) for move in (self._best, self._move))
        is_kept = len(guards) > len(left) and target not in (self._best.from_square, self._move.to_square)
        other = after(board, [self._best])
        is_kept = is_kept and other.is_legal(line[0]) and Record(other).exchange(line[0]) < 0
        return f"keeps {chess.square_name(target)} guarded" if is_kept else ""

    # Writing

    def _say(self, text: str) -> None:
        self._account.passages.append(Passage(text))

    def _reply(self, line: list[chess.Move]) -> None:
        self._account.refutation = line
        self._account.passages.append(Passage(line_text(self._later, line), "reply"))

    def _end_with_reply(self, line: list[chess.Move], motifs: list[Motif]) -> None:
        if line:
            self._say(": ")
            self._reply(line)
        self._say(".")
        self._account.allowed = motifs
        if motifs and motifs[0].ply == 0:
            self._account.crux = victims(self._later, line, motifs[0])

    def _better(self, line: list[chess.Move], motifs: list[Motif]) -> None:
        self._account.better, self._account.missed = line, motifs
        self._account.passages.append(Passage(line_text(self._board, line), "better"))


_CHANCES = {Harm.MISSES_MATE: "a mate", Harm.MISSES_MATERIAL: "a chance to win material", Harm.MISSES_DRAW: "a draw"}


def _in_brief(
    board: chess.Board, line: list[chess.Move], outcome: Outcome, motifs: list[Motif]
) -> tuple[list[chess.Move], str]:
    """The moves to show of a line that wins material, and what it wins. A reader follows only a few."""
    gain = gain_words(board, line, outcome, motifs)
    if len(line) <= PLIES_OF_A_POINT:
        return line, gain
    shown = through(line, PLIES_OF_A_POINT if len(line) == PLIES_OF_A_POINT + 1 else PLIES_OF_A_SECOND_LINE, motifs)
    return shown, gain.replace("wins ", "goes on to win ", 1) if line[len(shown) + 1 :] else gain


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
