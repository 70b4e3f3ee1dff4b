"""Generates only legal moves: checks and pins narrow where each man may go."""

from marla.kernel.board.bitboards cimport (
    BISHOP,
    EVERY_SQUARE,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    RANK_1,
    RANK_8,
    ROOK,
    WHITE,
    all_pawn_attacks,
    attacks_of,
    between,
    bishop_attacks,
    bishop_reach,
    bit,
    east,
    forward,
    king_attacks,
    knight_attacks,
    line_through,
    lowest_square,
    pawn_attacks,
    pop_square,
    rook_attacks,
    rook_reach,
    several,
    west,
)
from marla.kernel.board.position cimport (
    CASTLING,
    EN_PASSANT,
    KINGSIDE,
    QUEENSIDE,
    attackers_to,
    castling_rights,
    destination_of,
    diagonal_sliders,
    en_passant_capturers,
    is_castling,
    is_en_passant,
    king_square,
    men_of,
    moving_kind,
    new_move,
    origin_of,
    play,
    promotion_of,
    sliders_to,
    straight_sliders,
)


cdef inline Move *add_moves(Move *end, int origin, Bitboard destinations) noexcept nogil:
    while destinations:
        end[0] = new_move(origin, pop_square(&destinations), 0)
        end += 1
    return end


cdef inline Move *add_pawn_steps(Move *end, Bitboard destinations, int step) noexcept nogil:
    cdef Bitboard promotions = destinations & (RANK_1 | RANK_8)
    cdef int destination, kind
    destinations ^= promotions
    while promotions:
        destination = pop_square(&promotions)
        for kind in range(QUEEN, PAWN, -1):
            end[0] = new_move(destination - step, destination, kind)
            end += 1
    while destinations:
        destination = pop_square(&destinations)
        end[0] = new_move(destination - step, destination, 0)
        end += 1
    return end


cdef inline Move *add_pawn_moves(const Position *position, Move *end, Bitboard pawns, Bitboard allowed) noexcept nogil:
    cdef int side = position.turn, step = 8 if side == WHITE else -8
    cdef Bitboard third_rank = RANK_1 << 16 if side == WHITE else RANK_8 >> 16
    cdef Bitboard ahead = forward(pawns, side), empty = ~position.occupied
    cdef Bitboard victims = position.by_side[side ^ 1] & allowed
    end = add_pawn_steps(end, east(ahead) & victims, step + 1)
    end = add_pawn_steps(end, west(ahead) & victims, step - 1)
    end = add_pawn_steps(end, ahead & empty & allowed, step)
    return add_pawn_steps(end, forward(ahead & empty & third_rank, side) & empty & allowed, 2 * step)


cdef inline Move *add_en_passant(const Position *position, Move *end, Bitboard origins) noexcept nogil:
    cdef Bitboard pawns = en_passant_capturers(position) & origins
    while pawns:
        end[0] = new_move(pop_square(&pawns), position.en_passant, EN_PASSANT)
        end += 1
    return end


cdef inline Bitboard freedom(const Position *position, int king, int square) noexcept nogil:
    return line_through(king, square) if position.pinned & bit(square) else EVERY_SQUARE


cdef inline Move *add_piece_moves(
    const Position *position, Move *end, int king, Bitboard men, Bitboard allowed
) noexcept nogil:
    cdef int origin
    cdef Bitboard occupied = position.occupied, pieces = men & position.by_kind[KNIGHT] & ~position.pinned
    while pieces:
        origin = pop_square(&pieces)
        end = add_moves(end, origin, knight_attacks(origin) & allowed)
    pieces = men & diagonal_sliders(position)
    while pieces:
        origin = pop_square(&pieces)
        end = add_moves(end, origin, bishop_attacks(origin, occupied) & allowed & freedom(position, king, origin))
    pieces = men & straight_sliders(position)
    while pieces:
        origin = pop_square(&pieces)
        end = add_moves(end, origin, rook_attacks(origin, occupied) & allowed & freedom(position, king, origin))
    return end


cdef inline bint is_safe_for_king(const Position *position, int king, int square) noexcept nogil:
    return not attackers_to(position, square, position.occupied ^ bit(king)) & position.by_side[position.turn ^ 1]


cdef inline Move *add_castling(
    const Position *position, Move *end, int king, int rook, Bitboard allowed
) noexcept nogil:
    cdef int step = 1 if rook > king else -1
    if between(king, rook) & position.occupied or not allowed & bit(king + 2 * step):
        return end
    if not (is_safe_for_king(position, king, king + step) and is_safe_for_king(position, king, king + 2 * step)):
        return end
    end[0] = new_move(king, king + 2 * step, CASTLING)
    return end + 1


cdef inline Move *add_king_moves(const Position *position, Move *end, int king, Bitboard allowed) noexcept nogil:
    cdef Bitboard steps = king_attacks(king) & allowed
    cdef int square, rights = 0 if position.checkers else castling_rights(position, position.turn)
    while steps:
        square = pop_square(&steps)
        if is_safe_for_king(position, king, square):
            end[0] = new_move(king, square, 0)
            end += 1
    if rights & KINGSIDE:
        end = add_castling(position, end, king, king + 3, allowed)
    if rights & QUEENSIDE:
        end = add_castling(position, end, king, king - 4, allowed)
    return end


cdef inline Bitboard answers_to_check(const Position *position, int king) noexcept nogil:
    """Where a man other than the king may go."""
    if not position.checkers:
        return EVERY_SQUARE
    if several(position.checkers):
        return 0
    return position.checkers | between(king, lowest_square(position.checkers))


cdef int generate(
    const Position *position, Bitboard origins, Bitboard for_pieces, Bitboard for_pawns, bint en_passant, Move *moves
) noexcept nogil:
    cdef int king = king_square(position, position.turn), pawn
    cdef Bitboard men = origins & position.by_side[position.turn], pawns = men & position.by_kind[PAWN]
    # A side that passed while in check leaves its king attacked; even then no move takes a king.
    cdef Bitboard open_squares = ~(position.by_side[position.turn] | position.by_kind[KING])
    cdef Bitboard allowed = open_squares & answers_to_check(position, king), pinned_pawns = pawns & position.pinned
    cdef Move *end = moves
    if pawns:
        end = add_pawn_moves(position, end, pawns ^ pinned_pawns, allowed & for_pawns)
    while pinned_pawns:
        pawn = pop_square(&pinned_pawns)
        end = add_pawn_moves(position, end, bit(pawn), allowed & for_pawns & line_through(king, pawn))
    if en_passant and position.en_passant != NO_SQUARE:
        end = add_en_passant(position, end, pawns)
    end = add_piece_moves(position, end, king, men, allowed & for_pieces)
    if men & bit(king):
        end = add_king_moves(position, end, king, open_squares & for_pieces)
    return <int>(end - moves)


cdef int legal_moves(const Position *position, Move *moves) noexcept nogil:
    return generate(position, EVERY_SQUARE, EVERY_SQUARE, EVERY_SQUARE, True, moves)


cdef int noisy_moves(const Position *position, Move *moves) noexcept nogil:
    return generate(position, EVERY_SQUARE, position.occupied, position.occupied | RANK_1 | RANK_8, True, moves)


cdef int quiet_moves(const Position *position, Move *moves) noexcept nogil:
    return generate(position, EVERY_SQUARE, ~position.occupied, ~(position.occupied | RANK_1 | RANK_8), False, moves)


cdef int moves_between(const Position *position, Bitboard origins, Bitboard destinations, Move *moves) noexcept nogil:
    cdef bint en_passant = position.en_passant != NO_SQUARE and destinations & bit(position.en_passant) != 0
    return generate(position, origins, destinations, destinations, en_passant, moves)


cdef bint has_legal_move(const Position *position) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Bitboard king = position.by_kind[KING]
    return moves_between(position, ~king, EVERY_SQUARE, moves) or moves_between(position, king, EVERY_SQUARE, moves)


cdef inline Bitboard piece_destinations(const Position *position, int origin) noexcept nogil:
    cdef int side = position.turn, king = king_square(position, side)
    if not position.by_side[side] & bit(origin):
        return 0
    return (
        attacks_of(side, position.kind_on[origin], origin, position.occupied)
        & ~(position.by_side[side] | position.by_kind[KING])
        & answers_to_check(position, king)
        & freedom(position, king, origin)
    )


cdef bint is_legal(const Position *position, Move move) noexcept nogil:
    cdef Move moves[4]
    cdef int index
    if not move >> 12 and KNIGHT <= moving_kind(position, move) <= QUEEN:
        return piece_destinations(position, origin_of(move)) & bit(destination_of(move)) != 0
    for index in range(moves_between(position, bit(origin_of(move)), bit(destination_of(move)), moves)):
        if moves[index] == move:
            return True
    return False


cdef bint gives_check(const Position *position, Move move) noexcept nogil:
    cdef Position after
    if is_castling(move) or is_en_passant(move):
        play(position, move, &after)
        return after.checkers != 0
    cdef int side = position.turn, origin = origin_of(move), destination = destination_of(move)
    cdef int kind = promotion_of(move) or moving_kind(position, move), king = king_square(position, side ^ 1)
    cdef Bitboard occupied = position.occupied ^ bit(origin) | bit(destination)
    if attacks_of(side, kind, destination, occupied) & men_of(position, side ^ 1, KING):
        return True
    if not line_through(king, origin):
        return False
    return sliders_to(position, king, occupied) & position.by_side[side] & ~bit(origin) != 0


cdef void find_checks(const Position *position, Checks *checks) noexcept nogil:
    cdef int king = king_square(position, position.turn ^ 1)
    cdef Bitboard screen, aiming = position.by_side[position.turn] & (
        bishop_reach(king) & diagonal_sliders(position) | rook_reach(king) & straight_sliders(position)
    )
    checks.squares[<int>PAWN] = pawn_attacks(position.turn ^ 1, king)
    checks.squares[<int>KNIGHT] = knight_attacks(king)
    checks.squares[<int>BISHOP] = bishop_attacks(king, position.occupied)
    checks.squares[<int>ROOK] = rook_attacks(king, position.occupied)
    checks.squares[<int>QUEEN] = checks.squares[<int>BISHOP] | checks.squares[<int>ROOK]
    checks.squares[<int>KING] = checks.screens = 0
    while aiming:
        screen = between(king, pop_square(&aiming)) & position.occupied
        checks.screens |= 0 if several(screen) else screen


cdef Bitboard attacked_squares(const Position *position, int side) noexcept nogil:
    cdef Bitboard men = men_of(position, side, KNIGHT)
    cdef Bitboard attacked = all_pawn_attacks(side, men_of(position, side, PAWN))
    while men:
        attacked |= knight_attacks(pop_square(&men))
    men = position.by_side[side] & diagonal_sliders(position)
    while men:
        attacked |= bishop_attacks(pop_square(&men), position.occupied)
    men = position.by_side[side] & straight_sliders(position)
    while men:
        attacked |= rook_attacks(pop_square(&men), position.occupied)
    return attacked | king_attacks(king_square(position, side))
