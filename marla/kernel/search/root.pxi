"""One iteration at the root.

The root keeps its moves in order, the best first, so that a search may be stopped at any moment.
"""


cdef inline Node *root_of(Worker *worker) noexcept nogil:
    return &worker.line[<int>LOOK_BACK]


cdef inline int with_bonus(int score, int bonus) noexcept nogil:
    return score if is_mate(score) else score + bonus


cdef inline int ranking_score(const RootMove *root_move) noexcept nogil:
    return with_bonus(root_move.score, root_move.bonus)


cdef void move_up(Worker *worker, int index, int place) noexcept nogil:
    cdef RootMove risen = worker.root_moves[index]
    memmove(&worker.root_moves[place + 1], &worker.root_moves[place], (index - place) * sizeof(RootMove))
    worker.root_moves[place] = risen


cdef void promote(Worker *worker, int index, int place) noexcept nogil:
    worker.root_moves[index].depth = worker.root_depth
    move_up(worker, index, place)


cdef void note_result(RootMove *root_move, Node *root, int score) noexcept nogil:
    root_move.score = score
    update_pv(root, root_move.move)
    root_move.line_length = root.line_length
    memcpy(root_move.line, root.line, root.line_length * sizeof(Move))


cdef bint note_fail_high(RootMove *root_move, const RootMove *leader, int score) noexcept nogil:
    """Whether the move takes the lead. It has no new line, so a mate must wait for the search that gives one."""
    if is_mate(score):
        if score < 0 or is_mate(leader.score):
            return False
        score = leader.score
    if is_mate(root_move.score):
        root_move.line_length = 1
    root_move.score = score
    return True


cdef int search_root_moves(Worker *worker, int place, int depth, int alpha, int beta) noexcept nogil:
    """Brings the best of the moves from `place` on to that place. The window and the result count the bonuses."""
    cdef Node *root = root_of(worker)
    cdef RootMove *root_move
    cdef Candidate candidate
    cdef SearchFrame frame
    cdef int64_t nodes_before
    cdef int index, score
    frame.depth, frame.move_number, frame.best_score = depth, 0, -INFINITE
    frame.is_pv_node, frame.is_cut_node, frame.is_improving = True, False, True
    frame.entry = HashEntry(NO_MOVE, NO_SCORE, NO_SCORE, -1, NO_BOUND, True)
    root.is_traced = place == 0 and worker.trace.plies > 0
    if root.is_traced:
        worker.trace.length = 0
    for index in range(place, worker.root_move_count):
        root_move = &worker.root_moves[index]
        if is_beyond_width(root, &frame, root_move.move):
            continue
        frame.move_number += 1
        frame.alpha, frame.beta = with_bonus(alpha, -root_move.bonus), with_bonus(beta, -root_move.bonus)
        candidate, nodes_before = candidate_for(worker, root, root_move.move), worker.nodes
        score = search_move(worker, root, &frame, &candidate, 0)
        root_move.nodes += worker.nodes - nodes_before
        if worker.bounds.stopped:
            break
        frame.best_score = max(frame.best_score, with_bonus(score, root_move.bonus))
        if score >= frame.beta:
            if note_fail_high(root_move, &worker.root_moves[place], score):
                promote(worker, index, place)
            break
        if score > frame.alpha:
            note_result(root_move, root, score)
            alpha = ranking_score(root_move)
            promote(worker, index, place)
    return frame.best_score


cdef inline int window_edge(const Worker *worker, int score, int offset) noexcept nogil:
    """Pruning makes scores out of the edges, so none may lie in the gap between evaluations and mates."""
    if abs(offset) > worker.margins.aspiration_limit or is_mate(score) != is_mate(score + offset):
        return INFINITE if offset > 0 else -INFINITE
    return clamp(score + offset, INFINITE)


cdef void aspiration_search(Worker *worker, int place) noexcept nogil:
    """Searches in a narrow window around the last score, and widens it until the score falls inside."""
    cdef int depth = worker.root_depth, window = worker.margins.aspiration_window
    cdef int score = ranking_score(&worker.root_moves[place]), alpha = -INFINITE, beta = INFINITE
    if depth >= worker.margins.aspiration_depth and worker.root_moves[place].depth:
        alpha, beta = window_edge(worker, score, -window), window_edge(worker, score, window)
    while True:
        score = search_root_moves(worker, place, depth, alpha, beta)
        if worker.bounds.stopped or alpha < score < beta:
            return
        window += window * worker.margins.aspiration_growth // 100
        if score <= alpha:
            if beta - alpha <= 2 * worker.margins.aspiration_limit:
                beta = (alpha + beta) // 2 + 1
            alpha, depth = window_edge(worker, score, -window), worker.root_depth
        else:
            beta = window_edge(worker, score, window)
            depth -= depth > worker.root_depth - worker.margins.fail_high_reduction and not is_mate(score)


cdef void search_iteration(Worker *worker, int depth, int lines) noexcept nogil:
    cdef int place, rank
    worker.root_depth = depth
    for place in range(min(lines, worker.root_move_count)):
        aspiration_search(worker, place)
        if worker.bounds.stopped:
            return
        rank = place
        while rank and ranking_score(&worker.root_moves[rank - 1]) < ranking_score(&worker.root_moves[place]):
            rank -= 1
        move_up(worker, place, rank)
