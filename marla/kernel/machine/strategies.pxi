"""What a move does: the filters that strategies are made of. The expensive answers are kept in the frame."""


cdef inline int trait_of(const Position *position, Move move, int trait) noexcept nogil:
    cdef int landing = destination_of(move) ^ 56 * position.turn
    if trait == op.TRAIT_MOVING_KIND:
        return moving_kind(position, move) - PAWN
    if trait == op.TRAIT_CAPTURED_KIND:
        return captured_kind(position, move)
    if trait == op.TRAIT_LEAVING_SQUARE:
        return origin_of(move) ^ 56 * position.turn
    if trait == op.TRAIT_LANDING_RANK:
        return rank_of(landing)
    return file_of(landing) if trait == op.TRAIT_LANDING_FILE else landing


cdef enum:
    FEW_MOVES = 3  # up to here it is quicker to try each than to sift them first
    FEW_TARGETS = 7
    MANY_MOVES = 12  # beyond here an aspect is found for all the moves, and kept


cdef void list_choices(Frame *frame, int side) noexcept nogil:
    cdef Choices *choices = &frame.choices[side]
    cdef const Position *position = frame.position
    cdef int word, left
    choices.position, choices.count = position, 0
    if position.turn != side and not position.checkers:
        pass_turn(position, &choices.turned)
        # Nobody has really passed, so the game's history stands.
        choices.turned.last_moved[position.turn] = position.last_moved[position.turn]
        choices.turned.last_left[position.turn] = position.last_left[position.turn]
        choices.turned.fullmove_number = position.fullmove_number
        choices.position = &choices.turned
    if choices.position.turn == side:
        choices.count = legal_moves(choices.position, choices.moves)
    for word in range(MOVE_WORDS):
        left = choices.count - 64 * word
        choices.every.words[word] = EVERY_SQUARE if left >= 64 else bit(left) - 1 if left > 0 else 0
        choices.special.words[word] = ~sifted(choices, word, 12, 1) if left > 0 else 0
    choices.shared = frame.parent == NULL
    choices.flags_begun = choices.aspects_found = choices.sorted_words = 0


cdef inline Bitboard occupied_after(const Position *position, Move move) noexcept nogil:
    cdef Bitboard occupied = position.occupied & ~bit(origin_of(move)) & ~bit(victim_square(move))
    if is_castling(move):
        occupied ^= bit(castling_rook_origin(move)) | bit(castling_rook_destination(move))
    return occupied | bit(destination_of(move))


cdef inline int kind_after(const Position *position, Move move) noexcept nogil:
    return promotion_of(move) or moving_kind(position, move)


cdef Bitboard uncovered(const Position *position, Move move) noexcept nogil:
    cdef Bitboard squares = 0, occupied = occupied_after(position, move), vacated = position.occupied & ~occupied
    cdef Bitboard sliders = 0
    cdef int square, kind
    while vacated:
        sliders |= sliders_to(position, pop_square(&vacated), position.occupied)
    sliders &= position.by_side[position.turn] & occupied
    while sliders:
        square = pop_square(&sliders)
        kind = position.kind_on[square]
        squares |= attacks_of(WHITE, kind, square, occupied) & ~attacks_of(WHITE, kind, square, position.occupied)
    return squares


cdef Bitboard newly_pinned(const Position *position, Move move, Bitboard shielded) noexcept nogil:
    cdef int side = position.turn, landing = destination_of(move)
    cdef Bitboard pinned = 0, one, after, occupied = occupied_after(position, move)
    after = pinned_by(position, side, kind_after(position, move), landing, occupied, shielded)
    while after and shielded:
        one = bit(pop_square(&shielded))
        pinned |= (
            pinned_by(position, side, kind_after(position, move), landing, occupied, one)
            & ~pinned_by(position, side, moving_kind(position, move), origin_of(move), position.occupied, one)
        )
    return pinned


cdef Bitboard pinned_to_stronger(const Position *position, int kind, int square, Bitboard occupied) noexcept nogil:
    cdef Bitboard pinned = 0, stronger = 0, weaker = position.occupied
    cdef int shielded_kind
    for shielded_kind in range(KING, KNIGHT, -1):
        stronger = position.by_kind[shielded_kind] | (position.by_kind[KNIGHT] if shielded_kind == BISHOP else 0)
        weaker &= ~stronger
        pinned |= weaker & pinned_by(position, position.turn, kind, square, occupied, stronger)
    return pinned


cdef Bitboard newly_pinned_to_stronger(const Position *position, Move move) noexcept nogil:
    if not BISHOP <= kind_after(position, move) <= QUEEN:
        return 0
    cdef Bitboard pinned = pinned_to_stronger(
        position, kind_after(position, move), destination_of(move), occupied_after(position, move)
    )
    if not pinned:
        return 0
    return pinned & ~pinned_to_stronger(position, moving_kind(position, move), origin_of(move), position.occupied)


cdef inline Bitboard find_aspect(const Position *position, Move move, int aspect) noexcept nogil:
    cdef Bitboard before = 0, after
    if aspect == op.ORIGIN:
        return bit(origin_of(move))
    if aspect == op.LANDING:
        return bit(destination_of(move))
    if aspect == op.VICTIM:
        return bit(victim_square(move)) & position.by_side[1 - position.turn]
    if aspect == op.UNCOVERS:
        return uncovered(position, move)
    if aspect == op.PINS_TO_STRONGER:
        return newly_pinned_to_stronger(position, move)
    if aspect == op.COVERED or aspect == op.NEWLY_COVERS or aspect == op.NEWLY_COVERS_OTHERS:
        before = attacks_of(position.turn, moving_kind(position, move), origin_of(move), position.occupied)
    if aspect == op.COVERED:
        return before
    after = attacks_of(position.turn, kind_after(position, move), destination_of(move), occupied_after(position, move))
    if aspect == op.COVERS_OTHERS or aspect == op.NEWLY_COVERS_OTHERS:
        after &= ~bit(origin_of(move))
    return after & ~before


cdef void take_away(Choices *choices, int aspect, int whole, int part) noexcept nogil:
    cdef const Bitboard *wholes = aspect_of_all(choices, whole)
    cdef const Bitboard *parts = aspect_of_all(choices, part)
    cdef int index
    for index in range(choices.count):
        choices.aspects[aspect][index] = wholes[index] & ~parts[index]


cdef const Bitboard *aspect_of_all(Choices *choices, int aspect) noexcept nogil:
    cdef int index
    if choices.aspects_found >> aspect & 1:
        return choices.aspects[aspect]
    choices.aspects_found |= 1 << aspect
    if aspect == op.NEWLY_COVERS:
        take_away(choices, aspect, op.COVERS, op.COVERED)
    elif aspect == op.COVERS_OTHERS:
        take_away(choices, aspect, op.COVERS, op.ORIGIN)
    elif aspect == op.NEWLY_COVERS_OTHERS:
        take_away(choices, aspect, op.NEWLY_COVERS, op.ORIGIN)
    else:
        for index in range(choices.count):
            choices.aspects[aspect][index] = find_aspect(choices.position, choices.moves[index], aspect)
    return choices.aspects[aspect]


cdef inline Bitboard aspect_of(const Choices *choices, int index, int aspect) noexcept nogil:
    if choices.aspects_found >> aspect & 1:
        return choices.aspects[aspect][index]
    return find_aspect(choices.position, choices.moves[index], aspect)


cdef inline Bitboard possible_attacks(Choices *choices, int word, Bitboard among, Bitboard targets) noexcept nogil:
    """The plain moves that land where their man would attack a target, but for those that back away along its line."""
    cdef Bitboard posts[KING + 1]
    cdef int kind, target
    for kind in range(PAWN, KING + 1):
        posts[kind] = 0
    while targets:
        target = pop_square(&targets)
        for kind in range(PAWN, KING + 1):
            posts[kind] |= attacks_of(1 - choices.position.turn, kind, target, choices.position.occupied)
    return landing_by_kind(choices, word, among, posts)


cdef inline Bitboard possible_pins(Choices *choices, int word, Bitboard among, Bitboard targets) noexcept nogil:
    """The plain moves that land in line with a target, across from one of its own men who is stronger."""
    cdef const Position *position = choices.position
    cdef Bitboard posts[KING + 1]
    cdef Bitboard seen, shielded, line, enemies = position.by_side[1 - position.turn]
    cdef int kind, target, other
    for kind in range(PAWN, KING + 1):
        posts[kind] = 0
    targets &= enemies
    while targets:
        target = pop_square(&targets)
        # A man of the mover's may be the one that moves, and so hides nothing.
        seen = attacks_of(WHITE, QUEEN, target, enemies)
        shielded = seen & enemies
        while shielded:
            other = pop_square(&shielded)
            if STRENGTH[position.kind_on[other]] > STRENGTH[position.kind_on[target]]:
                line = seen & line_through(target, other)
                posts[<int>QUEEN] |= line
                posts[BISHOP if bishop_reach(target) & bit(other) else ROOK] |= line
    return landing_by_kind(choices, word, among, posts)


cdef inline Bitboard possible_uncoverings(const Choices *choices, int word, Bitboard targets) noexcept nogil:
    """The plain moves that leave a line between a target and one of the mover's men."""
    cdef const Position *position = choices.position
    cdef Bitboard aiming, screens = 0
    cdef int target
    while targets:
        target = pop_square(&targets)
        aiming = sliders_to(position, target, 0) & position.by_side[position.turn]
        while aiming:
            screens |= between(target, pop_square(&aiming))
    return leaving(choices, word, screens)


cdef inline Bitboard suspects(Choices *choices, int word, Bitboard among, Bitboard targets, int aspect) noexcept nogil:
    """Every plain move whose aspect has one of the targets, and perhaps others."""
    if aspect == op.NEWLY_COVERS or aspect == op.NEWLY_COVERS_OTHERS:
        return possible_attacks(choices, word, among, targets)
    if aspect == op.PINS_TO_STRONGER:
        return possible_pins(choices, word, among, targets)
    return possible_uncoverings(choices, word, targets) if aspect == op.UNCOVERS else EVERY_SQUARE


cdef inline Bitboard touching_in_word(Choices *choices, int word, Bitboard left, Bitboard squares,
                                      int aspect) noexcept nogil:
    cdef Bitboard kept = 0
    cdef int index
    cdef bint for_all = choices.aspects_found >> aspect & 1 or choices.shared and several(left)
    if aspect == op.ORIGIN:
        return left & leaving(choices, word, squares)
    if aspect == op.LANDING:
        return left & landing_on(choices, word, squares)
    if aspect == op.VICTIM and choices.position.en_passant == NO_SQUARE:
        return left & landing_on(choices, word, squares & choices.position.by_side[1 - choices.position.turn])
    if not for_all and popcount(left) > FEW_MOVES and popcount(squares) <= FEW_TARGETS:
        left &= suspects(choices, word, left, squares, aspect) | choices.special.words[word]
    if for_all or popcount(left) > MANY_MOVES:
        return left & which_meet(
            aspect_of_all(choices, aspect) + 64 * word, min(64, choices.count - 64 * word), squares
        )
    while left:
        index = pop_square(&left)
        kept |= <Bitboard>(aspect_of(choices, 64 * word + index, aspect) & squares != 0) << index
    return kept


cdef void touching(Choices *choices, const MoveSet *moves, Bitboard squares, int aspect,
                   MoveSet *result) noexcept nogil:
    cdef Bitboard left
    cdef int word
    for word in range(MOVE_WORDS):
        left = moves.words[word] & choices.every.words[word]
        result.words[word] = touching_in_word(choices, word, left, squares, aspect) if left and squares else 0


cdef Bitboard aspect_of_any(Choices *choices, const MoveSet *moves, int aspect) noexcept nogil:
    cdef MoveSet left = moves_and(moves, &choices.every)
    cdef Bitboard squares = 0
    cdef int index = 0
    while pop_move(&left, &index):
        squares |= aspect_of(choices, index, aspect)
    return squares


cdef MoveSet approaching(const Choices *choices, const MoveSet *moves, Bitboard goals, bint toward) noexcept nogil:
    cdef MoveSet result, left = moves_and(moves, &choices.every)
    cdef int index = 0, gain
    cdef Move move
    clear_moves(&result)
    while goals and pop_move(&left, &index):
        move = choices.moves[index]
        gain = distance(bit(origin_of(move)), goals) - distance(bit(destination_of(move)), goals)
        if gain > 0 if toward else gain < 0:
            add_move(&result, index)
    return result


cdef MoveSet pinning(const Choices *choices, const MoveSet *moves, Bitboard men, Bitboard shielded) noexcept nogil:
    cdef MoveSet result, left = moves_and(moves, &choices.every)
    cdef int index = 0
    clear_moves(&result)
    while men and shielded and pop_move(&left, &index):
        if newly_pinned(choices.position, choices.moves[index], shielded) & men:
            add_move(&result, index)
    return result


cdef int move_trait(const Choices *choices, const MoveSet *moves, int trait) noexcept nogil:
    cdef MoveSet left = moves_and(moves, &choices.every)
    cdef int index = 0
    return trait_of(choices.position, choices.moves[index], trait) if pop_move(&left, &index) else 0
