"""Which moves are not worth searching, and how much less deeply the others are searched."""

from marla.kernel.board cimport Move, captured_kind, promotion_of
from marla.kernel.exchange cimport STRENGTH, exchange_at_least
from marla.kernel.search.advice cimport favor_of, is_always_advised
from marla.kernel.search.history cimport HISTORY_LIMIT, is_quiet
from marla.kernel.search.line cimport captures_may_decide, has_pieces
from marla.kernel.search.scores cimport CENTIPAWNS, INFINITE, SLOWEST_MATE, is_mate
from marla.kernel.search.state cimport (
    ALWAYS_ADVISED,
    BEYOND_WIDTH,
    FAVOR_UNIT,
    Candidate,
    Node,
    Visit,
    Worker,
    has_standing,
)

cdef enum:
    ONE_PLY = 100  # of reduction


cdef inline bint stands_above_beta(const Worker *worker, const Visit *visit) noexcept nogil:
    """Reverse futility: near the leaves, the opponent will not make up so much."""
    cdef int margin = worker.margins.standing_margin * visit.depth
    margin -= worker.margins.improving_margin * visit.is_improving
    return (
        visit.depth <= worker.margins.standing_depth
        and visit.estimate - margin >= visit.beta
        and not is_mate(visit.estimate)
    )


cdef inline bint looks_hopeless(const Worker *worker, const Visit *visit) noexcept nogil:
    return (
        visit.depth <= worker.margins.razor_depth
        and visit.estimate + worker.margins.razor_margin * visit.depth < visit.alpha
    )


cdef inline bint may_pass(const Worker *worker, const Node *node, const Visit *visit) noexcept nogil:
    return (
        visit.depth >= worker.margins.pass_depth
        and visit.estimate >= visit.beta
        and (node - 1).move != 0
        and node.ply >= worker.no_pass_before
        and has_pieces(&node.position)
    )


cdef inline int depth_after_passing(const Worker *worker, const Visit *visit) noexcept nogil:
    cdef int surplus = min((visit.estimate - visit.beta) // worker.margins.pass_surplus, 3)
    return visit.depth - worker.margins.pass_reduction - visit.depth // worker.margins.pass_depth_divisor - surplus


cdef inline int usual_reduction(const Worker *worker, const Visit *visit) noexcept nogil:
    return worker.reductions[min(visit.depth, 63)][min(visit.move_number, 63)]


cdef inline int merit_of(const Worker *worker, const Node *node, const Candidate *candidate) noexcept nogil:
    """How much reduction a move's history and its advice undo."""
    cdef int learned = candidate.history * worker.margins.history_reduction // HISTORY_LIMIT
    if not node.is_advised:
        return learned
    cdef int advised = worker.margins.advice_reduction * favor_of(node, candidate.move) // FAVOR_UNIT
    # Masters seldom sacrifice, so the maxims frown on the very moves that a search is there to find.
    cdef int most = worker.margins.advice_penalty if candidate.is_quiet and not candidate.gives_check else 0
    return learned + max(worker.margins.advice_base + advised, -most)


cdef inline int most_at_the_root(const Worker *worker, const Visit *visit, const Candidate *candidate) noexcept nogil:
    cdef int share = visit.depth * worker.margins.root_reduction_limit // 100
    if candidate.gives_check or not candidate.is_quiet:
        return share
    return max(share, worker.margins.root_quiet_reduction)


cdef inline int reduction_of(
    const Worker *worker, const Node *node, const Visit *visit, const Candidate *candidate
) noexcept nogil:
    """In whole plies."""
    if has_standing(node, candidate.move, ALWAYS_ADVISED):
        return 0
    cdef bint hash_move_is_noisy = visit.memory.move and not is_quiet(&node.position, visit.memory.move)
    cdef int reduction = (
        usual_reduction(worker, visit)
        + worker.margins.noisy_reduction * (not candidate.is_quiet)
        + worker.margins.principal_reduction * visit.memory.was_principal
        + worker.margins.cut_reduction * visit.expects_cut
        + worker.margins.worsening_reduction * (not visit.is_improving)
        + worker.margins.check_reduction * candidate.gives_check
        + worker.margins.hash_capture_reduction * hash_move_is_noisy
        + worker.margins.refuted_reduction * (node[1].cutoffs > 2)
        - candidate.merit
    ) // ONE_PLY
    return reduction if node.ply else min(reduction, most_at_the_root(worker, visit, candidate))


cdef inline bint has_an_escape(const Visit *visit) noexcept nogil:
    """Nothing is pruned until one move is known to avoid mate, so that every mate announced is real."""
    return visit.best_score > -SLOWEST_MATE


cdef inline bint is_beyond_width(const Node *node, const Visit *visit, Move move) noexcept nogil:
    return has_standing(node, move, BEYOND_WIDTH) and has_an_escape(visit)


cdef inline bint is_late(const Worker *worker, const Visit *visit) noexcept nogil:
    cdef int more = worker.margins.late_move_growth * visit.depth * visit.depth // 100
    return visit.move_number >= (worker.margins.late_move_base + more) >> (not visit.is_improving)


cdef inline bint is_under_threat(const Worker *worker, const Node *node, const Visit *visit) noexcept nogil:
    """Every move so far has fallen well short of the evaluation, so the one that parries may be still to come."""
    return not node.position.checkers and visit.best_score < node.evaluation - worker.margins.threat_margin


cdef inline bint has_tried_enough(const Worker *worker, const Node *node, const Visit *visit) noexcept nogil:
    return (
        is_late(worker, visit)
        and has_an_escape(visit)
        and has_pieces(&node.position)
        and not is_under_threat(worker, node, visit)
    )


cdef inline int hope_of(const Worker *worker, const Node *node, const Candidate *candidate, int depth) noexcept nogil:
    """Futility: the most that a move can be expected to score, so near the leaves."""
    cdef Move move = candidate.move
    if depth > worker.margins.futility_depth or candidate.gives_check or node.position.checkers:
        return INFINITE
    if candidate.is_quiet:
        return node.evaluation + worker.margins.futility_base + worker.margins.futility_margin * depth
    if captures_may_decide(&node.position):
        return INFINITE
    cdef int gain = CENTIPAWNS * (STRENGTH[captured_kind(&node.position, move)] + STRENGTH[promotion_of(move)])
    return node.evaluation + gain + worker.margins.capture_futility_margin * (1 + depth)


cdef inline bint has_bad_history(const Worker *worker, const Visit *visit, const Candidate *candidate) noexcept nogil:
    return (
        visit.depth <= worker.margins.history_pruning_depth
        and candidate.history < -worker.margins.history_pruning_margin * visit.depth
    )


cdef inline bint loses_more_than(const Node *node, const Candidate *candidate, int centipawns) noexcept nogil:
    return not exchange_at_least(&node.position, candidate.move, -(centipawns // CENTIPAWNS))


cdef inline bint looks_bad(
    const Worker *worker, const Node *node, const Visit *visit, const Candidate *candidate, int depth
) noexcept nogil:
    if candidate.gives_check or not candidate.is_quiet:
        return loses_more_than(node, candidate, worker.margins.noisy_exchange_margin * visit.depth)
    return (
        has_bad_history(worker, visit, candidate)
        or loses_more_than(node, candidate, worker.margins.quiet_exchange_margin * depth * depth)
    )


cdef inline bint is_pruned(Worker *worker, Node *node, Visit *visit, const Candidate *candidate) noexcept nogil:
    if not has_an_escape(visit) or not has_pieces(&node.position):
        return False
    cdef int depth = max(0, visit.depth - 1 - (usual_reduction(worker, visit) - candidate.merit) // ONE_PLY)
    cdef int hope = hope_of(worker, node, candidate, depth)
    if hope > visit.alpha and not looks_bad(worker, node, visit, candidate, depth):
        return False
    if is_always_advised(worker, node, candidate.move):
        return False
    if hope <= visit.alpha and not is_mate(visit.best_score):
        # The move might have scored that much, so the node must not be remembered as worse.
        visit.best_score = max(visit.best_score, hope)
    return True
