"""What the search learns as it goes: which moves tend to cut off, and how far the evaluation tends to be out."""

from libc.stdint cimport int8_t, int16_t, uint64_t
from libc.stdlib cimport abs

from marla.kernel.bitboards cimport BLACK, PAWN, WHITE
from marla.kernel.board cimport Move, Position, captured_kind, destination_of, moving_kind, origin_of, promotion_of
from marla.kernel.search.scores cimport clamp
from marla.kernel.search.state cimport CORRECTION_SLOTS, Node, Worker, move_slot

cdef enum:
    HISTORY_LIMIT = 16384
    CORRECTION_LIMIT = 1024


cdef inline bint is_quiet(const Position *position, Move move) noexcept nogil:
    return not (captured_kind(position, move) or promotion_of(move))


cdef inline int arrival_of(const Position *position, Move move) noexcept nogil:
    return (6 * position.turn + moving_kind(position, move) - PAWN) * 64 + destination_of(move)


cdef inline void nudge(int16_t *value, int bonus, int limit) noexcept nogil:
    """The nearer a value is to its limit, the less it moves toward it."""
    value[0] += bonus - value[0] * abs(bonus) // limit


cdef inline int16_t *noisy_history(Worker *worker, const Position *position, Move move) noexcept nogil:
    return &worker.histories.noisy[arrival_of(position, move)][captured_kind(position, move)]


cdef inline int danger_of(const Node *node, Move move) noexcept nogil:
    return 2 * (node.attacked >> origin_of(move) & 1) + (node.attacked >> destination_of(move) & 1)


cdef inline int16_t *own_history(Worker *worker, const Node *node, Move move) noexcept nogil:
    return &worker.histories.quiet[node.position.turn][move_slot(move)][danger_of(node, move)]


cdef inline int quiet_history(Worker *worker, const Node *node, Move move) noexcept nogil:
    cdef int arrival = arrival_of(&node.position, move)
    return (
        own_history(worker, node, move)[0]
        + (node - 1).continuation[arrival]
        + worker.histories.arrival[arrival][danger_of(node, move)]
        + (node - 2).continuation[arrival]
        + (node - 4).continuation[arrival] // 2
    )


cdef inline int8_t *hearsay_of(Worker *worker, const Node *node, Move move) noexcept nogil:
    return &worker.histories.hearsay[node.position.turn][move_slot(move)][danger_of(node, move)]


cdef inline int history_bonus(const Worker *worker, int depth) noexcept nogil:
    return min(worker.margins.history_bonus * (2 * depth - 1) // 2, worker.margins.history_bonus_limit)


cdef inline void credit_move(Worker *worker, Node *node, Move move, int bonus) noexcept nogil:
    if not is_quiet(&node.position, move):
        nudge(noisy_history(worker, &node.position, move), bonus, HISTORY_LIMIT)
        return
    cdef int arrival = arrival_of(&node.position, move)
    nudge(own_history(worker, node, move), bonus, HISTORY_LIMIT)
    nudge(&worker.histories.arrival[arrival][danger_of(node, move)], bonus, HISTORY_LIMIT)
    if (node - 1).move:
        nudge(&(node - 1).continuation[arrival], bonus, HISTORY_LIMIT)
    if (node - 2).move:
        nudge(&(node - 2).continuation[arrival], bonus, HISTORY_LIMIT)
    if (node - 4).move:
        nudge(&(node - 4).continuation[arrival], bonus, HISTORY_LIMIT)


cdef inline int16_t *pawn_correction(Worker *worker, const Position *position) noexcept nogil:
    return &worker.histories.correction[2][position.turn][position.pawn_key % CORRECTION_SLOTS]


cdef inline int16_t *piece_correction(Worker *worker, const Position *position, int side) noexcept nogil:
    cdef uint64_t mixed = (position.by_side[side] & ~position.by_kind[PAWN]) * 0x9E3779B97F4A7C15ULL
    return &worker.histories.correction[side][position.turn][(mixed >> 50) % CORRECTION_SLOTS]


cdef inline int16_t *move_correction(Worker *worker, const Node *node) noexcept nogil:
    return &worker.histories.move_correction[(node - 1).arrival][node.position.captured]


cdef inline int correction(Worker *worker, const Node *node) noexcept nogil:
    cdef const Position *position = &node.position
    cdef int pieces = piece_correction(worker, position, WHITE)[0] + piece_correction(worker, position, BLACK)[0]
    return (
        worker.margins.pawn_correction * pawn_correction(worker, position)[0]
        + worker.margins.piece_correction * pieces
        + worker.margins.move_correction * move_correction(worker, node)[0]
    ) // CORRECTION_LIMIT


cdef inline void learn_correction(Worker *worker, const Node *node, int error, int depth) noexcept nogil:
    cdef const Position *position = &node.position
    cdef int bonus = clamp(error * depth * worker.margins.correction_rate // 100, CORRECTION_LIMIT // 4)
    nudge(move_correction(worker, node), bonus, CORRECTION_LIMIT)
    nudge(pawn_correction(worker, position), bonus, CORRECTION_LIMIT)
    nudge(piece_correction(worker, position, WHITE), bonus, CORRECTION_LIMIT)
    nudge(piece_correction(worker, position, BLACK), bonus, CORRECTION_LIMIT)
