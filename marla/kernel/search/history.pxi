"""What the search learns as it goes: which moves tend to cut off, and how far the evaluation tends to be out."""

cdef enum:
    HISTORY_LIMIT = 16384
    CORRECTION_LIMIT = 1024


cdef inline bint is_quiet(const Position *position, Move move) noexcept nogil:
    return not (captured_kind(position, move) or promotion_of(move))


cdef inline int arrival_of(const Position *position, Move move) noexcept nogil:
    return (6 * position.turn + moving_kind(position, move) - PAWN) * 64 + destination_of(move)


cdef inline void update_history(int16_t *value, int bonus, int limit) noexcept nogil:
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
        + (node - 4).continuation[arrival] * worker.margins.distant_history_share // 100
    )


cdef inline int8_t *advice_history(Worker *worker, const Node *node, Move move) noexcept nogil:
    return &worker.histories.advice[node.position.turn][move_slot(move)][danger_of(node, move)]


cdef inline int history_bonus(const Worker *worker, int depth) noexcept nogil:
    return min(worker.margins.history_bonus * (2 * depth - 1) // 2, worker.margins.history_bonus_limit)


cdef inline void update_move_histories(Worker *worker, Node *node, Move move, int bonus) noexcept nogil:
    if not is_quiet(&node.position, move):
        update_history(noisy_history(worker, &node.position, move), bonus, HISTORY_LIMIT)
        return
    cdef int arrival = arrival_of(&node.position, move)
    update_history(own_history(worker, node, move), bonus, HISTORY_LIMIT)
    update_history(&worker.histories.arrival[arrival][danger_of(node, move)], bonus, HISTORY_LIMIT)
    if (node - 1).move:
        update_history(&(node - 1).continuation[arrival], bonus, HISTORY_LIMIT)
    if (node - 2).move:
        update_history(&(node - 2).continuation[arrival], bonus, HISTORY_LIMIT)
    if (node - 4).move:
        update_history(&(node - 4).continuation[arrival], bonus, HISTORY_LIMIT)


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


cdef inline void update_correction(Worker *worker, const Node *node, int error, int depth) noexcept nogil:
    cdef const Position *position = &node.position
    cdef int bonus = clamp(error * depth * worker.margins.correction_rate // 100, worker.margins.correction_step_limit)
    update_history(move_correction(worker, node), bonus, CORRECTION_LIMIT)
    update_history(pawn_correction(worker, position), bonus, CORRECTION_LIMIT)
    update_history(piece_correction(worker, position, WHITE), bonus, CORRECTION_LIMIT)
    update_history(piece_correction(worker, position, BLACK), bonus, CORRECTION_LIMIT)
