"""What a move may be: a check, a loss, a recapture. Each answer is kept in the frame."""

cdef enum:
    FEW_UNSIFTED = 2  # up to here it is quicker to try each than to sift them first


cdef bint repeats(const Frame *frame, const Position *position, Move move) noexcept nogil:
    cdef Position after
    cdef int ply
    play(position, move, &after)
    while frame.parent != NULL:
        if frame.position.key == after.key:
            return True
        frame = frame.parent
    for ply in range(max(0, frame.key_count - 1 - after.halfmove_clock), frame.key_count):
        if frame.keys[ply] == after.key:
            return True
    return frame.position.key == after.key


cdef bint gives_mate(const Position *position, Move move) noexcept nogil:
    cdef Position after
    if not gives_check(position, move):
        return False
    play(position, move, &after)
    return not has_legal_move(&after)


cdef inline bint has_flag(const Frame *frame, const Position *position, Move move, int flag) noexcept nogil:
    cdef int progress = rank_of(destination_of(move)) - rank_of(origin_of(move))
    if flag == op.LOSES:
        return not exchange_at_least(position, move, 0)
    if flag == op.PROFITS:
        return (captured_kind(position, move) | promotion_of(move)) != 0 and exchange_at_least(position, move, 1)
    if flag == op.CASTLES_KINGSIDE or flag == op.CASTLES_QUEENSIDE:
        return is_castling(move) and (destination_of(move) > origin_of(move)) == (flag == op.CASTLES_KINGSIDE)
    if flag == op.ADVANCES or flag == op.RETREATS:
        return progress != 0 and (progress > 0) == ((position.turn == WHITE) == (flag == op.ADVANCES))
    if flag == op.GIVES_CHECK:
        return gives_check(position, move)
    if flag == op.GIVES_MATE:
        return gives_mate(position, move)
    if flag == op.REPEATS:
        return repeats(frame, position, move)
    if flag == op.RECAPTURES:
        if position != frame.position or not position.captured:
            return False
        return position.last_moved[1 - position.turn] == bit(destination_of(move))
    return promotion_of(move) == KNIGHT + flag - op.PROMOTES_TO_KNIGHT


cdef inline Bitboard possible_checks(Choices *choices, int word, Bitboard among) noexcept nogil:
    cdef Checks checks
    find_checks(choices.position, &checks)
    return leaving(choices, word, checks.screens) | landing_by_kind(choices, word, among, checks.squares)


cdef inline Bitboard possible_losses(Frame *frame, const Choices *choices, int word) noexcept nogil:
    """A man can be taken where he lands only if that square is covered, or a line to it opens behind him."""
    cdef const Bitboard *enemy = with_covers(frame).cover_of + (1 - choices.position.turn)
    cdef Bitboard lines = enemy[2 * BISHOP] | enemy[2 * ROOK] | enemy[2 * QUEEN]
    return landing_on(choices, word, enemy[0]) | leaving(choices, word, lines)


cdef inline Bitboard flag_suspects(Frame *frame, Choices *choices, int word, Bitboard among, int flag) noexcept nogil:
    """Every plain move that has the flag, and perhaps others."""
    if flag == op.LOSES:
        return possible_losses(frame, choices, word)
    if flag == op.PROFITS:
        return landing_on(choices, word, choices.position.occupied)
    if flag == op.GIVES_CHECK or flag == op.GIVES_MATE:
        return possible_checks(choices, word, among)
    if flag == op.RECAPTURES:
        return landing_on(choices, word, choices.position.last_moved[1 - choices.position.turn])
    return EVERY_SQUARE if flag == op.ADVANCES or flag == op.RETREATS or flag == op.REPEATS else 0


cdef void flagged(Frame *frame, Choices *choices, const MoveSet *moves, int flag, MoveSet *result) noexcept nogil:
    cdef Bitboard untried, found
    cdef int word, index
    if not choices.flags_begun >> flag & 1:
        choices.flags_begun |= 1 << flag
        clear_moves(&choices.tried[flag])
        clear_moves(&choices.flagged[flag])
    for word in range((choices.count + 63) >> 6):
        untried, found = moves.words[word] & choices.every.words[word] & ~choices.tried[flag].words[word], 0
        choices.tried[flag].words[word] |= untried
        if popcount(untried) > FEW_UNSIFTED:
            untried &= flag_suspects(frame, choices, word, untried, flag) | choices.special.words[word]
        while untried:
            index = pop_square(&untried)
            found |= <Bitboard>has_flag(frame, choices.position, choices.moves[64 * word + index], flag) << index
        choices.flagged[flag].words[word] |= found
    result[0] = moves_and(moves, &choices.flagged[flag])
