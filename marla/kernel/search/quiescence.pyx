"""Plays out captures and answers checks, until a position is quiet enough to be valued."""

from marla.kernel.board cimport NO_MOVE, Move, captured_kind, promotion_of
from marla.kernel.exchange cimport STRENGTH, exchange_at_least
from marla.kernel.moves cimport gives_check, has_legal_move
from marla.kernel.search.history cimport is_quiet
from marla.kernel.search.line cimport (
    adopt_line,
    appraise,
    captures_may_decide,
    descend,
    evaluate_afresh,
    is_drawn,
    survey,
)
from marla.kernel.search.picker cimport ALL_MOVES, GOOD_NOISY_MOVES, Picker, pick_move, start_picking
from marla.kernel.search.polling cimport must_stop
from marla.kernel.search.scores cimport (
    CENTIPAWNS,
    DRAW,
    INFINITE,
    LOWER_BOUND,
    MATE,
    MAX_PLY,
    NO_BOUND,
    NO_SCORE,
    SLOWEST_MATE,
    UPPER_BOUND,
    is_mate,
)
from marla.kernel.search.table cimport Memory, proves, recall, remember


cdef inline int standing_score(const Node *node, const Memory *memory) noexcept nogil:
    if node.position.checkers:
        return node.ply - MATE
    # A drawn ending has so few positions that one wrong score, once remembered, would go on confirming itself.
    if node.evaluation == DRAW or is_mate(memory.score):
        return node.evaluation
    return memory.score if proves(memory, node.evaluation) else node.evaluation


cdef inline bint has_parried(const Worker *worker, const Node *node, int best) noexcept nogil:
    """Whether an answer to the check keeps about what there was before it, so that quiet ones need not be tried."""
    cdef int expected = -(node - 1).evaluation - CENTIPAWNS * STRENGTH[node.position.captured]
    return best > -SLOWEST_MATE and best >= expected - worker.margins.threat_margin


cdef inline int most_from(const Worker *worker, const Node *node, Move move, int alpha) noexcept nogil:
    """Delta pruning: the most that a capture can be hoped to score, wherever that is no more than alpha."""
    cdef int hope = node.evaluation + worker.margins.delta_margin
    if hope > alpha or promotion_of(move) or captures_may_decide(&node.position) or gives_check(&node.position, move):
        return INFINITE
    cdef int with_victim = hope + CENTIPAWNS * STRENGTH[captured_kind(&node.position, move)]
    return with_victim if with_victim <= alpha or exchange_at_least(&node.position, move, 1) else hope


cdef inline int search_captures(Worker *worker, Node *node, int alpha, int beta, int best, Move *found) noexcept nogil:
    """`found` brings the hash move in, and takes the best move out."""
    cdef Picker picker
    cdef Move move
    cdef int score
    start_picking(&picker, node, found[0], ALL_MOVES if node.position.checkers else GOOD_NOISY_MOVES)
    found[0] = NO_MOVE
    if node.position.checkers:
        survey(node)
    while best < beta:
        move = pick_move(&picker, worker, node)
        if not move or (is_quiet(&node.position, move) and has_parried(worker, node, best)):
            break
        score = most_from(worker, node, move, alpha)
        if score > alpha:
            score = -quiesce(worker, descend(worker, node, move), -beta, -alpha)
        if worker.bounds.stopped:
            break
        best = max(best, score)
        if score > alpha:
            alpha, found[0] = score, move
            adopt_line(node, move)
    return best


cdef int at_the_horizon(Worker *worker, Node *node) noexcept nogil:
    """A weak player stops here, even in the middle of an exchange."""
    if has_legal_move(&node.position):
        return evaluate_afresh(worker, &node.position)
    return node.ply - MATE if node.position.checkers else DRAW


cdef int quiesce(Worker *worker, Node *node, int alpha, int beta) noexcept nogil:
    node.line_length = 0
    worker.deepest_ply = max(worker.deepest_ply, node.ply)
    if must_stop(worker) or is_drawn(worker, node) or node.ply >= MAX_PLY - 1:
        return DRAW
    if node.ply >= worker.horizon:
        return at_the_horizon(worker, node)
    cdef Memory memory = recall(worker.table, node.position.key, node.ply)
    if beta == alpha + 1 and proves(&memory, beta):
        return memory.score
    cdef int raw = appraise(worker, node, &memory), best = standing_score(node, &memory)
    if best >= beta:
        if memory.evaluation != raw:
            remember(worker.table, node.position.key, node.ply, Memory(NO_MOVE, NO_SCORE, raw, -1, NO_BOUND, False))
        return best
    cdef Move move = memory.move
    best = search_captures(worker, node, max(alpha, best), beta, best, &move)
    if not worker.bounds.stopped:
        memory = Memory(move, best, raw, 0, LOWER_BOUND if best >= beta else UPPER_BOUND, memory.was_principal)
        remember(worker.table, node.position.key, node.ply, memory)
    return best
