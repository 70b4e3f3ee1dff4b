from libc.string cimport memset

from marla.kernel cimport operations as op
from marla.kernel.bitboards cimport (
    BISHOP,
    EVERY_SQUARE,
    KING,
    KNIGHT,
    PAWN,
    WHITE,
    attacks_of,
    bit,
    pop_square,
    rank_of,
)
from marla.kernel.board cimport (
    Move,
    Position,
    captured_kind,
    castling_rook_destination,
    castling_rook_origin,
    destination_of,
    is_castling,
    moving_kind,
    origin_of,
    pass_turn,
    play,
    promotion_of,
    sliders_to,
    victim_square,
)
from marla.kernel.exchange cimport exchange_at_least
from marla.kernel.geometry cimport distance
from marla.kernel.move_sets cimport (
    MOVE_WORDS,
    add_move,
    any_move,
    clear_moves,
    has_move,
    moves_and,
    moves_and_not,
    moves_or,
    pop_move,
)
from marla.kernel.moves cimport gives_check, has_legal_move, legal_moves
from marla.kernel.recognizers cimport pinned_by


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
    memset(choices.tried, 0, sizeof(choices.tried))
    memset(choices.flagged, 0, sizeof(choices.flagged))
    memset(choices.aspect_found, 0, sizeof(choices.aspect_found))


# Flags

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
        return (captured_kind(position, move) or promotion_of(move)) and exchange_at_least(position, move, 1)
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


cdef MoveSet flagged(const Frame *frame, Choices *choices, const MoveSet *moves, int flag) noexcept nogil:
    cdef MoveSet untried = moves_and(moves, &choices.every)
    cdef int index = 0
    untried = moves_and_not(&untried, &choices.tried[flag])
    choices.tried[flag] = moves_or(&choices.tried[flag], &untried)
    while pop_move(&untried, &index):
        if has_flag(frame, choices.position, choices.moves[index], flag):
            add_move(&choices.flagged[flag], index)
    return moves_and(moves, &choices.flagged[flag])


# Aspects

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


cdef Bitboard find_aspect(const Position *position, Move move, int aspect) noexcept nogil:
    cdef int kind = kind_after(position, move), landing = destination_of(move)
    cdef Bitboard pinned
    if aspect == op.COVERS:
        return attacks_of(position.turn, kind, landing, occupied_after(position, move))
    if aspect == op.UNCOVERS:
        return uncovered(position, move)
    pinned = pinned_to_stronger(position, kind, landing, occupied_after(position, move))
    if not pinned:
        return 0
    return pinned & ~pinned_to_stronger(position, moving_kind(position, move), origin_of(move), position.occupied)


cdef inline Bitboard kept_aspect(Choices *choices, int index, int aspect) noexcept nogil:
    if not has_move(&choices.aspect_found[aspect], index):
        add_move(&choices.aspect_found[aspect], index)
        choices.aspects[aspect][index] = find_aspect(choices.position, choices.moves[index], aspect)
    return choices.aspects[aspect][index]


cdef inline Bitboard aspect_of(Choices *choices, int index, int aspect) noexcept nogil:
    cdef const Position *position = choices.position
    cdef Move move = choices.moves[index]
    cdef Bitboard squares
    if aspect == op.ORIGIN:
        return bit(origin_of(move))
    if aspect == op.LANDING:
        return bit(destination_of(move))
    if aspect == op.VICTIM:
        return bit(victim_square(move)) & position.by_side[1 - position.turn]
    if aspect == op.COVERS or aspect == op.UNCOVERS or aspect == op.PINS_TO_STRONGER:
        return kept_aspect(choices, index, aspect)
    if aspect == op.COVERS_OTHERS:
        return kept_aspect(choices, index, op.COVERS) & ~bit(origin_of(move))
    squares = attacks_of(position.turn, moving_kind(position, move), origin_of(move), position.occupied)
    if aspect == op.COVERED:
        return squares
    squares = kept_aspect(choices, index, op.COVERS) & ~squares
    return squares if aspect == op.NEWLY_COVERS else squares & ~bit(origin_of(move))


cdef inline MoveSet touching_by(Choices *choices, const MoveSet *moves, Bitboard squares, int aspect) noexcept nogil:
    cdef MoveSet result
    cdef Bitboard left, kept
    cdef int word, index
    for word in range(MOVE_WORDS):
        left, kept = moves.words[word] & choices.every.words[word], 0
        while left:
            index = pop_square(&left)
            kept |= <Bitboard>(aspect_of(choices, 64 * word + index, aspect) & squares != 0) << index
        result.words[word] = kept
    return result


cdef MoveSet touching(Choices *choices, const MoveSet *moves, Bitboard squares, int aspect) noexcept nogil:
    cdef MoveSet nothing
    if not (squares and any_move(moves)):
        clear_moves(&nothing)
        return nothing
    # With the aspect a constant, the commonest loops have no branch in them.
    if aspect == op.ORIGIN:
        return touching_by(choices, moves, squares, op.ORIGIN)
    if aspect == op.LANDING:
        return touching_by(choices, moves, squares, op.LANDING)
    if aspect == op.VICTIM:
        return touching_by(choices, moves, squares, op.VICTIM)
    return touching_by(choices, moves, squares, aspect)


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
    if not pop_move(&left, &index):
        return 0
    cdef Move move = choices.moves[index]
    if trait == op.TRAIT_MOVING_KIND:
        return moving_kind(choices.position, move) - PAWN
    if trait == op.TRAIT_CAPTURED_KIND:
        return captured_kind(choices.position, move)
    return (destination_of(move) if trait == op.TRAIT_LANDING_SQUARE else origin_of(move)) ^ 56 * choices.position.turn
