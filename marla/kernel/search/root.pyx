"""The root keeps its moves in order of merit, so that a search may be stopped at any moment."""

from libc.stdint cimport int64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memmove

from marla.kernel.board cimport NO_MOVE, Move
from marla.kernel.search.line cimport adopt_line
from marla.kernel.search.pruning cimport is_beyond_width
from marla.kernel.search.scores cimport INFINITE, NO_BOUND, NO_SCORE, clamp, is_mate
from marla.kernel.search.state cimport Candidate, RootMove, Visit
from marla.kernel.search.table cimport Memory
from marla.kernel.search.tree cimport describe, search_move

cdef enum:
    WIDEST_WINDOW = 1000  # short of none at all


cdef inline int with_bonus(int score, int bonus) noexcept nogil:
    return score if is_mate(score) else score + bonus


cdef inline int merit_of(const RootMove *root_move) noexcept nogil:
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
    adopt_line(root, root_move.move)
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
    cdef Visit visit
    cdef int64_t nodes_before
    cdef int index, score
    visit.depth, visit.move_number, visit.best_score = depth, 0, -INFINITE
    visit.is_principal, visit.expects_cut, visit.is_improving = True, False, True
    visit.memory = Memory(NO_MOVE, NO_SCORE, NO_SCORE, -1, NO_BOUND, True)
    root.is_traced = place == 0 and worker.trace.plies > 0
    if root.is_traced:
        worker.trace.length = 0
    for index in range(place, worker.root_move_count):
        root_move = &worker.root_moves[index]
        if is_beyond_width(root, &visit, root_move.move):
            continue
        visit.move_number += 1
        visit.alpha, visit.beta = with_bonus(alpha, -root_move.bonus), with_bonus(beta, -root_move.bonus)
        candidate, nodes_before = describe(worker, root, root_move.move), worker.nodes
        score = search_move(worker, root, &visit, &candidate, 0)
        root_move.nodes += worker.nodes - nodes_before
        if worker.bounds.stopped:
            break
        visit.best_score = max(visit.best_score, with_bonus(score, root_move.bonus))
        if score >= visit.beta:
            if note_fail_high(root_move, &worker.root_moves[place], score):
                promote(worker, index, place)
            break
        if score > visit.alpha:
            note_result(root_move, root, score)
            alpha = merit_of(root_move)
            promote(worker, index, place)
    return visit.best_score


cdef inline int window_edge(int score, int offset) noexcept nogil:
    """Pruning makes scores out of the edges, so none may lie in the gap between evaluations and mates."""
    if abs(offset) > WIDEST_WINDOW or is_mate(score) != is_mate(score + offset):
        return INFINITE if offset > 0 else -INFINITE
    return clamp(score + offset, INFINITE)


cdef void aspire(Worker *worker, int place) noexcept nogil:
    """Searches in a narrow window around the last score, and widens it until the score falls inside."""
    cdef int depth = worker.root_depth, window = worker.margins.aspiration_window
    cdef int score = merit_of(&worker.root_moves[place]), alpha = -INFINITE, beta = INFINITE
    if depth >= worker.margins.aspiration_depth and worker.root_moves[place].depth:
        alpha, beta = window_edge(score, -window), window_edge(score, window)
    while True:
        score = search_root_moves(worker, place, depth, alpha, beta)
        if worker.bounds.stopped or alpha < score < beta:
            return
        window += window // 2
        if score <= alpha:
            if beta - alpha <= 2 * WIDEST_WINDOW:
                beta = (alpha + beta) // 2 + 1
            alpha, depth = window_edge(score, -window), worker.root_depth
        else:
            beta = window_edge(score, window)
            depth -= depth > worker.root_depth - 2 and not is_mate(score)


cdef void search_iteration(Worker *worker, int depth, int lines) noexcept nogil:
    cdef int place, rank
    worker.root_depth = depth
    for place in range(min(lines, worker.root_move_count)):
        aspire(worker, place)
        if worker.bounds.stopped:
            return
        rank = place
        while rank and merit_of(&worker.root_moves[rank - 1]) < merit_of(&worker.root_moves[place]):
            rank -= 1
        move_up(worker, place, rank)
