"""Mating combinations, after Baylor and Simon's MATER.

The attacker tries checks, and quiet moves that threaten mate in one. The search always goes on where the fewest
replies are left to answer. Each new move that is played counts as a position, also one played only to see whether
there is a threat.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from marla.kernel.board.moves cimport MAX_MOVES, gives_check, has_legal_move, legal_moves
from marla.kernel.board.position cimport FIFTY_MOVES, NO_MOVE, Move, Position, pass_turn, play
from marla.kernel.productions cimport Adviser, Guidance, advise
from marla.kernel.record cimport Record, to_chess_move

from time import monotonic

cdef enum:  # a step's effort guesses the work left to prove it, in quarters of a reply
    PROVED = 0
    REPLY = 4
    EACH_MOVE_DEEPER = 1
    LOOKING_FOR_THREATS = 40  # so that the checks are followed first
    DOUBT = 8  # for each unit of weight by which a quiet move is advised less than the best
    MOST_DOUBT = 40
    FAILED = 1 << 28

cdef enum:
    SIGNALS_EVERY = 1024


class LimitReached(Exception):
    pass


@cython.final
@cython.no_gc  # a tree has no cycles
cdef class Step:
    """A move by either side, and what has been tried after it."""

    cdef Move packed
    cdef int effort
    cdef int effort_of_threats  # after a defender's move: that of the quiet moves, until they are listed
    cdef readonly bint examined  # an attacker's move has been played; after a defender's, the checks are listed
    cdef readonly int replies  # to an attacker's move: those that must be answered
    cdef Move packed_threat
    cdef readonly list steps

    @property
    def move(self):
        return to_chess_move(self.packed)

    @property
    def threat(self):
        """The mate that a quiet move threatens."""
        return to_chess_move(self.packed_threat) if self.packed_threat else None

    @property
    def proved(self):
        return self.effort == PROVED

    @property
    def failed(self):
        return self.effort >= FAILED


cdef Step new_step(Move move, int effort):
    cdef Step step = Step.__new__(Step)
    step.packed, step.effort, step.steps = move, effort, []
    return step


cdef Step easiest(list steps):
    cdef Step step, best = None
    for step in steps:
        if best is None or step.effort < best.effort:
            best = step
    return best


cdef Step likeliest_to_hold(list replies):
    """One reply that holds ends an attempt, so the new ones are looked at first, and then the hardest."""
    cdef Step reply, hardest = None
    for reply in replies:
        if not reply.examined:
            return reply
        if hardest is None or reply.effort > hardest.effort:
            hardest = reply
    return hardest


cdef void take_easiest(Step turn):
    turn.effort = min(turn.effort_of_threats, easiest(turn.steps).effort if turn.steps else <int>FAILED)


cdef void add_up_replies(Step attempt):
    cdef Step reply
    attempt.effort = PROVED
    for reply in attempt.steps:
        attempt.effort = min(attempt.effort + reply.effort, <int>FAILED)


@cython.final
cdef class MatingSearch:
    """`root.steps` are the attacker's first moves. A line is dropped if the defender has over `width` replies."""

    cdef readonly Step root
    cdef readonly long long positions
    cdef Record record
    cdef Adviser adviser
    cdef int first_ply, width, most_moves
    cdef long long most_positions
    cdef double deadline

    def __cinit__(self, board, Adviser adviser not None, int width, int most_moves):
        self.record, self.adviser, self.width, self.most_moves = Record(board), adviser, width, most_moves
        self.first_ply = self.record.plies
        self.root = new_step(NO_MOVE, REPLY)
        self.positions = 1

    def run(self, long long most_positions, double seconds):
        """Goes on until mate is proved, nothing is left to try, or a limit is reached."""
        self.most_positions, self.deadline = most_positions, monotonic() + seconds
        try:
            while PROVED < self.root.effort < FAILED:
                self.attack(self.root)
        except LimitReached:
            pass
        finally:
            self.record.plies = self.first_ply

    cdef int attack(self, Step turn) except -1:
        """Does one piece of work below a position in which the attacker is to move."""
        cdef Step attempt = easiest(turn.steps)
        if not turn.examined:
            return self.try_checks(turn, NO_MOVE)
        if attempt is None or turn.effort_of_threats < attempt.effort:
            self.list_quiet_moves(turn)
        else:
            self.record.append(attempt.packed)
            if attempt.examined:
                self.defend(attempt)
            else:
                self.try_threat(attempt)
            self.record.plies -= 1
        take_easiest(turn)
        return 0

    cdef int defend(self, Step attempt) except -1:
        cdef Step reply = likeliest_to_hold(attempt.steps)
        if not reply.examined:
            self.count_position()
        self.record.append(reply.packed)
        self.attack(reply)
        self.record.plies -= 1
        add_up_replies(attempt)
        return 0

    cdef int try_checks(self, Step turn, Move threat) except -1:
        """Plays each check to count its replies; first the mate that was threatened, if there is one."""
        cdef Move checks[MAX_MOVES]
        cdef Step attempt
        cdef bint drawn = self.record.plies > self.first_ply and self.is_drawn()
        cdef int index, count = 0 if drawn else checking_moves(self.record.current(), checks, threat)
        turn.examined = True
        turn.effort_of_threats = FAILED
        if not drawn and self.moves_made() + 1 < self.most_moves:
            turn.effort_of_threats = LOOKING_FOR_THREATS + self.effort_of_reply()
        for index in range(count):
            attempt = self.try_check(checks[index])
            turn.steps.append(attempt)
            if attempt.effort == PROVED:
                break
        take_easiest(turn)
        return 0

    cdef Step try_check(self, Move check):
        cdef Move replies[MAX_MOVES]
        cdef Step attempt = new_step(check, FAILED)
        self.count_position()
        self.record.append(check)
        attempt.examined, attempt.replies = True, legal_moves(self.record.current(), replies)
        if not attempt.replies:
            attempt.effort = PROVED
        elif attempt.replies <= self.width and self.moves_made() < self.most_moves and not self.is_drawn():
            attempt.steps = [new_step(replies[index], self.effort_of_reply()) for index in range(attempt.replies)]
            add_up_replies(attempt)
        self.record.plies -= 1
        return attempt

    cdef int list_quiet_moves(self, Step turn) except -1:
        """The advice only decides how soon each is looked at."""
        cdef Guidance *guidance = &self.adviser.guidance
        cdef const Position *position = self.record.current()
        cdef int index, doubt
        advise(&self.adviser.machine, position, self.record.keys, self.record.plies + 1, NULL, guidance)
        self.adviser.check_finished()
        quiet = [index for index in range(guidance.count) if not gives_check(position, guidance.moves[index])]
        cdef float best = max([guidance.weights[index] for index in quiet], default=0)
        for index in quiet:
            doubt = <int>min(<float>MOST_DOUBT, DOUBT * (best - guidance.weights[index]))
            turn.steps.append(new_step(guidance.moves[index], turn.effort_of_threats + doubt))
        turn.effort_of_threats = FAILED
        return 0

    cdef int try_threat(self, Step attempt) except -1:
        """The quiet move is on the board. If it threatens mate, its replies are those that leave no mate in one."""
        cdef Move replies[MAX_MOVES]
        cdef Step reply
        cdef int index, count = legal_moves(self.record.current(), replies)
        self.count_position()
        attempt.examined, attempt.effort = True, FAILED
        if not count or self.is_drawn():
            return 0
        attempt.packed_threat = self.threatened_mate()
        if not attempt.packed_threat:
            return 0
        for index in range(count):
            self.count_position()
            reply = new_step(replies[index], REPLY)
            attempt.steps.append(reply)
            self.record.append(replies[index])
            self.try_checks(reply, attempt.packed_threat)
            self.record.plies -= 1
            attempt.replies += reply.effort != PROVED
            if reply.effort >= FAILED or attempt.replies > self.width:
                return 0
        add_up_replies(attempt)
        return 0

    cdef int threatened_mate(self) except -1:
        cdef Move checks[MAX_MOVES]
        cdef Position passed, after
        cdef int index
        pass_turn(self.record.current(), &passed)
        for index in range(checking_moves(&passed, checks, NO_MOVE)):
            self.count_position()
            play(&passed, checks[index], &after)
            if not has_legal_move(&after):
                return checks[index]
        return NO_MOVE

    cdef bint is_drawn(self) noexcept:
        """Whether fifty moves or a third occurrence draws. Within the search, a second occurrence is enough."""
        cdef const Position *position = self.record.current()
        cdef int occurrences = 1, ply = self.record.plies - 2
        while ply >= max(0, self.record.plies - position.halfmove_clock):
            if self.record.keys[ply] == position.key:
                occurrences += 2 if ply >= self.first_ply else 1
            ply -= 2
        return occurrences >= 3 or position.halfmove_clock >= FIFTY_MOVES

    cdef int moves_made(self) noexcept:
        """The number of moves that the attacker has made."""
        return (self.record.plies - self.first_ply + 1) // 2

    cdef int effort_of_reply(self) noexcept:
        return REPLY + EACH_MOVE_DEEPER * self.moves_made()

    cdef int count_position(self) except -1:
        if self.positions % SIGNALS_EVERY == 0:
            PyErr_CheckSignals()
            if monotonic() > self.deadline:
                raise LimitReached
        if self.positions >= self.most_positions:
            raise LimitReached
        self.positions += 1
        return 0


cdef int checking_moves(const Position *position, Move *checks, Move first) noexcept:
    cdef Move moves[MAX_MOVES]
    cdef int index, count = 0
    for index in range(legal_moves(position, moves)):
        if gives_check(position, moves[index]):
            checks[count] = moves[index]
            if moves[index] == first:
                checks[0], checks[count] = first, checks[0]
            count += 1
    return count
