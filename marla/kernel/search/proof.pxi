"""An exhaustive search for short mates, which the main search's pruning may hide. It needs no evaluation."""

cdef enum:
    STEPS_BETWEEN_POLLS = 1024


cdef inline Node *step(Worker *worker, Node *node, Move move) noexcept nogil:
    play(&node.position, move, &node[1].position)
    node[1].plies_since_null_move = node.plies_since_null_move + 1
    worker.keys[worker.root_index + node.ply + 1] = node[1].position.key
    worker.proof_steps += 1
    if worker.proof_steps % STEPS_BETWEEN_POLLS == 0:
        poll(worker)
    return node + 1


cdef inline bint is_out_of_reach(const Worker *worker, const Node *node) noexcept nogil:
    return worker.bounds.stopped or node.position.halfmove_clock >= FIFTY_MOVES or is_repetition(worker, node)


cdef Move mating_move(Worker *worker, Node *node, int moves) noexcept nogil:
    cdef Move candidates[MAX_MOVES]
    cdef int index
    if not moves or is_out_of_reach(worker, node):
        return NO_MOVE
    find_checks(&node.position, &node.checks)
    cdef int count = legal_moves(&node.position, candidates)
    for index in range(count):
        if is_check(&node.position, &node.checks, candidates[index]):
            if forces_mate(worker, node, candidates[index], moves):
                return candidates[index]
            candidates[index] = NO_MOVE
    for index in range(count if moves > 1 else 0):
        if candidates[index] and forces_mate(worker, node, candidates[index], moves):
            return candidates[index]
    return NO_MOVE


cdef Move defense(Worker *worker, Node *node, int moves) noexcept nogil:
    """A move after which there is no mate in so many. What saved the last such position is tried first."""
    cdef Move replies[MAX_MOVES]
    cdef Move tried = node.last_defense
    if is_legal(&node.position, tried) and not mating_move(worker, step(worker, node, tried), moves):
        return tried
    cdef int index, count = noisy_moves(&node.position, replies)
    count += quiet_moves(&node.position, replies + count)
    for index in range(count):
        if replies[index] != tried and not mating_move(worker, step(worker, node, replies[index]), moves):
            node.last_defense = replies[index]
            return node.last_defense
    return NO_MOVE


cdef bint forces_mate(Worker *worker, Node *node, Move move, int moves) noexcept nogil:
    """Whether the move mates in so many moves, itself included."""
    cdef Node *child = step(worker, node, move)
    if moves == 1 or is_out_of_reach(worker, child):
        return child.position.checkers and not has_legal_move(&child.position)
    return not defense(worker, child, moves - 1) and (child.position.checkers or has_legal_move(&child.position))


cdef int mating_line(Worker *worker, Node *node, Move move, int moves, Move *line) noexcept nogil:
    """Fills `line` for a move that forces mate in no fewer moves, with the longest defense, and returns its length."""
    line[0] = move
    if moves == 1:
        return 1
    line[1] = defense(worker, step(worker, node, move), moves - 2)
    move = mating_move(worker, step(worker, node + 1, line[1]), moves - 1) if line[1] else NO_MOVE
    return 2 + mating_line(worker, node + 2, move, moves - 1, line + 2) if move else 1
