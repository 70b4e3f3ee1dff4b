"""Principal variation search. `search_node` lists the steps in order; margins.pyx holds their numbers."""

from libc.stdint cimport int64_t

from marla.kernel.board cimport NO_MOVE
from marla.kernel.exchange cimport exchange_at_least
from marla.kernel.moves cimport is_check
from marla.kernel.search.advice cimport consult, wants_advice
from marla.kernel.search.history cimport (
    credit_move,
    history_bonus,
    is_quiet,
    learn_correction,
    noisy_history,
    quiet_history,
)
from marla.kernel.search.line cimport (
    FIFTY_MOVES,
    adopt_line,
    appraise,
    descend,
    descend_by_passing,
    is_drawn,
    survey,
)
from marla.kernel.search.picker cimport (
    ALL_MOVES,
    FORCING_MOVES,
    GOOD_NOISY_MOVES,
    Picker,
    pick_move,
    start_picking,
    start_picking_by_advice,
)
from marla.kernel.search.polling cimport must_stop
from marla.kernel.search.pruning cimport (
    depth_after_passing,
    has_tried_enough,
    is_beyond_width,
    is_pruned,
    looks_hopeless,
    may_pass,
    merit_of,
    reduction_of,
    stands_above_beta,
)
from marla.kernel.search.quiescence cimport quiesce
from marla.kernel.search.scores cimport (
    CENTIPAWNS,
    DRAW,
    INFINITE,
    LOWER_BOUND,
    MATE,
    MAX_PLY,
    NO_SCORE,
    UPPER_BOUND,
    bound_of,
    is_mate,
)
from marla.kernel.search.state cimport Branch
from marla.kernel.search.table cimport Memory, proves, recall, remember

cdef enum:
    REMEMBERED_FAILURES = 32
    HASH_BLIND_PLIES = 10  # this near the fifty-move rule, a remembered score may no longer hold
    SINGULAR_DEPTH_SLACK = 3
    MULTI_CUT = -100  # in place of an extension

cdef struct Failures:  # the moves that were searched and did not cut off
    int count
    Move moves[REMEMBERED_FAILURES]


cdef int search(Worker *worker, Node *node, int depth, int alpha, int beta, bint expects_cut) noexcept nogil:
    if depth <= 0:
        return quiesce(worker, node, alpha, beta)
    node.line_length = 0
    if must_stop(worker) or is_drawn(worker, node) or node.ply >= MAX_PLY - 1:
        return DRAW
    cdef Visit visit
    visit.depth, visit.expects_cut, visit.excluded = min(depth, MAX_PLY - 1), expects_cut, NO_MOVE
    visit.is_principal = beta > alpha + 1
    # Mate distance: no line from here can beat a shorter mate that is already known.
    visit.alpha, visit.beta = max(alpha, node.ply - MATE), min(beta, MATE - node.ply - 1)
    return visit.alpha if visit.alpha >= visit.beta else search_node(worker, node, &visit)


cdef inline int probe(Worker *worker, Node *node, int depth, int threshold, bint expects_cut) noexcept nogil:
    """Asks of a child only whether its parent's move scores at least `threshold`."""
    return -search(worker, node, depth, -threshold, 1 - threshold, expects_cut)


cdef inline int search_node(Worker *worker, Node *node, Visit *visit) noexcept nogil:
    visit.memory = recall(worker.table, node.position.key, node.ply)
    if is_settled_by_memory(node, visit):
        return visit.memory.score
    visit.memory.was_principal |= visit.is_principal
    take_stock(worker, node, visit)
    cdef int score = shortcut(worker, node, visit)
    if score != NO_SCORE:
        return score
    if not visit.memory.move and visit.depth >= worker.margins.unhashed_depth:
        visit.depth -= visit.is_principal or visit.expects_cut
    cdef int first_alpha = visit.alpha
    score = search_moves(worker, node, visit)
    if not worker.bounds.stopped:
        store_result(worker, node, visit, score, bound_of(score, first_alpha, visit.beta))
    return score


cdef inline bint is_settled_by_memory(const Node *node, const Visit *visit) noexcept nogil:
    return (
        not visit.is_principal
        and visit.memory.depth >= visit.depth
        and proves(&visit.memory, visit.beta)
        and node.position.halfmove_clock < FIFTY_MOVES - HASH_BLIND_PLIES
    )


cdef inline void take_stock(Worker *worker, Node *node, Visit *visit) noexcept nogil:
    cdef int earlier = (node - 2).evaluation if (node - 2).evaluation != NO_SCORE else (node - 4).evaluation
    visit.raw_evaluation = appraise(worker, node, &visit.memory)
    visit.estimate = visit.memory.score if proves(&visit.memory, node.evaluation) else node.evaluation
    visit.is_improving = not node.position.checkers and (earlier == NO_SCORE or node.evaluation > earlier)
    node[1].killer, node[2].cutoffs = NO_MOVE, 0


cdef inline int shortcut(Worker *worker, Node *node, const Visit *visit) noexcept nogil:
    """A score that spares the search of every move, or NO_SCORE."""
    if visit.is_principal or node.position.checkers or is_mate(visit.beta):
        return NO_SCORE
    if stands_above_beta(worker, visit):
        return (visit.estimate + visit.beta) // 2
    cdef int score = razor(worker, node, visit) if looks_hopeless(worker, visit) else NO_SCORE
    if score == NO_SCORE and may_pass(worker, node, visit):
        score = try_passing(worker, node, visit)
    if score == NO_SCORE and visit.depth >= worker.margins.probcut_depth:
        score = try_winning_captures(worker, node, visit)
    return score


cdef inline int razor(Worker *worker, Node *node, const Visit *visit) noexcept nogil:
    cdef int score = quiesce(worker, node, visit.alpha, visit.beta)
    return score if score <= visit.alpha else NO_SCORE


cdef inline int try_passing(Worker *worker, Node *node, const Visit *visit) noexcept nogil:
    """The null move: a position that holds even after a pass will hold after a move, unless it is zugzwang."""
    cdef int depth = depth_after_passing(worker, visit)
    cdef int score = probe(worker, descend_by_passing(worker, node), depth, visit.beta, not visit.expects_cut)
    # A mate after a pass proves no mate, and any number in its place would be remembered as an evaluation.
    if score < visit.beta or is_mate(score):
        return NO_SCORE
    if visit.depth >= worker.margins.pass_verification_depth and not worker.no_pass_before:
        if not holds_without_passing(worker, node, depth, visit.beta):
            return NO_SCORE
    return score


cdef inline bint holds_without_passing(Worker *worker, Node *node, int depth, int beta) noexcept nogil:
    cdef bint was_traced = node.is_traced
    worker.no_pass_before, node.is_traced = node.ply + 1 + max(0, depth) * 3 // 4, False
    cdef int score = search(worker, node, depth, beta - 1, beta, False)
    worker.no_pass_before, node.is_traced = 0, was_traced
    return score >= beta


cdef inline int try_winning_captures(Worker *worker, Node *node, const Visit *visit) noexcept nogil:
    """ProbCut: a capture that is well above beta in a shallow search will be above it in a deep one."""
    cdef int target = visit.beta + worker.margins.probcut_margin, depth = visit.depth - worker.margins.probcut_reduction
    if worker.is_selective or (visit.memory.depth > depth and visit.memory.score < target):
        return NO_SCORE
    cdef Picker picker
    cdef Move move
    cdef int score
    start_picking(&picker, node, visit.memory.move, GOOD_NOISY_MOVES)
    while move := pick_move(&picker, worker, node):
        if not exchange_at_least(&node.position, move, (target - node.evaluation) // CENTIPAWNS):
            continue
        score = probe(worker, descend(worker, node, move), 0, target, False)
        if score >= target:
            score = probe(worker, node + 1, depth, target, not visit.expects_cut)
        if score >= target and not worker.bounds.stopped:
            remember(
                worker.table,
                node.position.key,
                node.ply,
                Memory(move, score, visit.raw_evaluation, depth + 1, LOWER_BOUND, visit.memory.was_principal),
            )
            return score
    return NO_SCORE


cdef int search_moves(Worker *worker, Node *node, Visit *visit) noexcept nogil:
    cdef Picker picker
    cdef Failures failures
    cdef Candidate candidate
    cdef Move move
    cdef int extension, score
    begin_moves(worker, node, visit, &picker)
    failures.count = 0
    while move := pick_move(&picker, worker, node):
        if move == visit.excluded or is_beyond_width(node, visit, move):
            continue
        visit.move_number += 1
        candidate = describe(worker, node, move)
        if has_tried_enough(worker, node, visit):
            picker.scope = FORCING_MOVES
        if is_pruned(worker, node, visit, &candidate):
            continue
        extension = extension_of(worker, node, visit, &candidate)
        if extension == MULTI_CUT:
            return visit.beta
        score = search_move(worker, node, visit, &candidate, extension)
        if worker.bounds.stopped:
            return DRAW
        if cuts_off(node, visit, move, score):
            learn_from_cutoff(worker, node, visit, &failures)
            break
        if failures.count < REMEMBERED_FAILURES and move != visit.best_move:
            failures.moves[failures.count] = move
            failures.count += 1
    if visit.move_number:
        return visit.best_score
    return visit.alpha if visit.excluded else node.ply - MATE if node.position.checkers else DRAW


cdef inline void begin_moves(Worker *worker, Node *node, Visit *visit, Picker *picker) noexcept nogil:
    visit.move_number, visit.best_score, visit.best_move = 0, -INFINITE, NO_MOVE
    node.line_length = 0
    survey(node)
    if worker.is_selective:
        consult(worker, node)
        start_picking_by_advice(picker, node, visit.memory.move)
    else:
        start_picking(picker, node, visit.memory.move, ALL_MOVES)
        picker.wants_advice = wants_advice(worker, visit.depth)


cdef Candidate describe(Worker *worker, const Node *node, Move move) noexcept nogil:
    cdef bint quiet = is_quiet(&node.position, move)
    cdef int history = quiet_history(worker, node, move) if quiet else noisy_history(worker, &node.position, move)[0]
    cdef Candidate candidate = Candidate(move, quiet, is_check(&node.position, &node.checks, move), history, 0)
    candidate.merit = merit_of(worker, node, &candidate)
    return candidate


cdef inline int extension_of(Worker *worker, Node *node, const Visit *visit, const Candidate *candidate) noexcept nogil:
    if node.ply >= 2 * worker.root_depth:
        return 0
    if candidate.move == visit.memory.move and may_be_singular(worker, visit):
        return singular_extension(worker, node, visit)
    return candidate.gives_check and exchange_at_least(&node.position, candidate.move, 0)


cdef inline bint may_be_singular(const Worker *worker, const Visit *visit) noexcept nogil:
    return (
        visit.depth >= worker.margins.singular_depth
        and not visit.excluded
        and visit.memory.bound & LOWER_BOUND != 0
        and visit.memory.depth >= visit.depth - SINGULAR_DEPTH_SLACK
        and not is_mate(visit.memory.score)
    )


cdef inline int singular_extension(Worker *worker, Node *node, const Visit *visit) noexcept nogil:
    """Searches all moves but the hash move, to see whether it is the only good one."""
    cdef int target = visit.memory.score - worker.margins.singular_margin * visit.depth
    cdef bint was_traced = node.is_traced
    cdef Visit others = visit[0]
    others.depth, others.alpha, others.beta = (visit.depth - 1) // 2, target - 1, target
    others.is_principal, others.excluded, node.is_traced = False, visit.memory.move, False
    cdef int score = search_moves(worker, node, &others)
    node.is_traced, node.line_length = was_traced, 0
    if score < target:
        return 1 + (
            not visit.is_principal
            and score < target - worker.margins.double_extension_margin
            and node.double_extensions < worker.margins.double_extensions
        )
    if target >= visit.beta and not visit.is_principal and not is_mate(visit.beta):
        return MULTI_CUT
    return -1 if visit.memory.score >= visit.beta or visit.expects_cut else 0


cdef int search_move(
    Worker *worker, Node *node, const Visit *visit, const Candidate *candidate, int extension
) noexcept nogil:
    """The first move gets the whole window. A later one must first show, with less effort, that it may be better."""
    cdef int64_t nodes_before = worker.nodes
    cdef Node *child = descend(worker, node, candidate.move)
    cdef int depth = visit.depth - 1 + extension, score = INFINITE, trace_start = worker.trace.length
    child.double_extensions += extension > 1
    child.is_traced = node.is_traced and child.ply < worker.trace.plies
    if visit.move_number > 1:
        score = scout(worker, node, visit, candidate, &depth)
    elif not visit.is_principal:
        score = probe(worker, child, depth, visit.beta, not visit.expects_cut)
    if visit.is_principal and score > visit.alpha:
        worker.trace.length = trace_start
        score = -search(worker, child, depth, -visit.beta, -visit.alpha, False)
    if node.is_traced and worker.trace.length < worker.trace.capacity:
        worker.trace.branches[worker.trace.length] = Branch(
            node.ply, candidate.move, score, bound_of(score, visit.alpha, visit.beta), worker.nodes - nodes_before
        )
        worker.trace.length += 1
    return score


cdef inline int scout(
    Worker *worker, Node *node, const Visit *visit, const Candidate *candidate, int *depth
) noexcept nogil:
    """Late move reductions. A reduced move that surprises is searched again, at a depth that suits the surprise."""
    cdef int reduced = depth[0], trace_start = worker.trace.length, score
    if visit.depth >= 2 and visit.move_number > 1 + visit.is_principal + (node.ply == 0):
        reduced = max(1, depth[0] - reduction_of(worker, node, visit, candidate))
    if reduced < depth[0]:
        score = probe(worker, node + 1, reduced, visit.alpha + 1, True)
        if score <= visit.alpha:
            return score
        depth[0] += node.ply > 0 and score > visit.best_score + worker.margins.deeper_margin
        worker.trace.length = trace_start
    return probe(worker, node + 1, depth[0], visit.alpha + 1, not visit.expects_cut)


cdef inline bint cuts_off(Node *node, Visit *visit, Move move, int score) noexcept nogil:
    visit.best_score = max(visit.best_score, score)
    if score > visit.alpha:
        visit.alpha, visit.best_move = score, move
        if visit.is_principal:
            adopt_line(node, move)
    return score >= visit.beta


cdef inline void learn_from_cutoff(
    Worker *worker, Node *node, const Visit *visit, const Failures *failures
) noexcept nogil:
    cdef bint is_surprise = node.evaluation <= visit.beta
    cdef int index, bonus = history_bonus(worker, visit.depth + is_surprise)
    cdef bint quiet = is_quiet(&node.position, visit.best_move)
    cdef int penalty = bonus * worker.margins.history_penalty // 100
    node.cutoffs += 1
    credit_move(worker, node, visit.best_move, bonus)
    if quiet:
        node.killer = visit.best_move
    for index in range(failures.count):
        if quiet or not is_quiet(&node.position, failures.moves[index]):
            credit_move(worker, node, failures.moves[index], -penalty)


cdef inline void store_result(Worker *worker, Node *node, const Visit *visit, int score, int bound) noexcept nogil:
    cdef Memory memory = Memory(
        visit.best_move, score, visit.raw_evaluation, visit.depth, bound, visit.memory.was_principal
    )
    cdef int bonus = history_bonus(worker, visit.depth) * worker.margins.refutation_bonus // 100
    remember(worker.table, node.position.key, node.ply, memory)
    if bound == UPPER_BOUND and (node - 1).move_is_quiet:
        credit_move(worker, node - 1, (node - 1).move, bonus)
    if node.position.checkers or is_mate(score) or (visit.best_move and not is_quiet(&node.position, visit.best_move)):
        return
    if proves(&memory, node.evaluation):
        learn_correction(worker, node, score - node.evaluation, visit.depth)
