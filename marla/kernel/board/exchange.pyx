"""Static exchanges: both sides capture on one square, and either may stop."""

from marla.kernel.board.bitboards cimport (
    KING,
    NO_KIND,
    PAWN,
    QUEEN,
    RANK_1,
    RANK_8,
    WHITE,
    Bitboard,
    bit,
    lowest_square,
    mirror,
)
from marla.kernel.board.position cimport (
    attackers_to,
    captured_kind,
    destination_of,
    is_castling,
    moving_kind,
    origin_of,
    promotion_of,
    side_on,
    sliders_to,
    victim_square,
)

STRENGTH[:] = [0, 1, 3, 3, 5, 9, KING_STRENGTH]

cdef struct Exchange:
    int square
    int side  # whose turn it is to capture
    Bitboard occupied
    Bitboard attackers  # of both sides


cdef inline Exchange begin_exchange(const Position *position, int square, int side, Bitboard occupied) noexcept nogil:
    return Exchange(square, side, occupied, attackers_to(position, square, occupied) & occupied)


cdef inline Exchange exchange_after(const Position *position, Move move) noexcept nogil:
    cdef Bitboard occupied = position.occupied & ~(bit(origin_of(move)) | bit(victim_square(move)))
    return begin_exchange(position, destination_of(move), position.turn ^ 1, occupied)


cdef inline Bitboard rearmost(Bitboard men, int side) noexcept nogil:
    """Chooses among equals as their own side sees them, so that a position and its mirror image agree."""
    return bit(lowest_square(men) if side == WHITE else lowest_square(mirror(men)) ^ 56)


cdef inline int capture_with_cheapest(const Position *position, Exchange *exchange) noexcept nogil:
    """Takes the next capturer off its square and returns its kind, or NO_KIND when the exchange is over."""
    cdef Bitboard men = exchange.attackers & position.by_side[exchange.side]
    cdef int kind = PAWN
    if not men:
        return NO_KIND
    while not men & position.by_kind[kind]:
        kind += 1
    exchange.occupied ^= rearmost(men & position.by_kind[kind], exchange.side)
    exchange.attackers |= sliders_to(position, exchange.square, exchange.occupied)
    exchange.attackers &= exchange.occupied
    exchange.side ^= 1
    return NO_KIND if kind == KING and exchange.attackers & position.by_side[exchange.side] else kind


cdef inline bint is_promotion_square(int square) noexcept nogil:
    return bit(square) & (RANK_1 | RANK_8) != 0


cdef int best_gain(const Position *position, Exchange *exchange, int prize) noexcept nogil:
    """What the side to capture gains from a man worth `prize`: never less than nothing, since it may stop."""
    cdef int kind = capture_with_cheapest(position, exchange)
    if kind == NO_KIND:
        return 0
    if kind == PAWN and is_promotion_square(exchange.square):
        prize += STRENGTH[QUEEN] - STRENGTH[PAWN]
        kind = QUEEN
    return max(0, prize - best_gain(position, exchange, STRENGTH[kind]))


cdef int exchange_value(const Position *position, Move move) noexcept nogil:
    if is_castling(move):
        return 0
    cdef int mover = moving_kind(position, move), prize = STRENGTH[promotion_of(move) or mover]
    cdef Exchange exchange = exchange_after(position, move)
    return STRENGTH[captured_kind(position, move)] + prize - STRENGTH[mover] - best_gain(position, &exchange, prize)


cdef bint exchange_at_least(const Position *position, Move move, int pawns) noexcept nogil:
    """The same as comparing `exchange_value`, but it stops as soon as the answer is known."""
    if is_promotion_square(destination_of(move)):
        return exchange_value(position, move) >= pawns
    cdef int surplus = STRENGTH[captured_kind(position, move)] - pawns, prize = STRENGTH[moving_kind(position, move)]
    if surplus < 0 or surplus >= prize:
        return surplus >= 0
    cdef Exchange exchange = exchange_after(position, move)
    cdef bint enough = True
    cdef int kind
    # `surplus` is what the side that captured last can lose and still have its way.
    while surplus < prize:
        kind = capture_with_cheapest(position, &exchange)
        if kind == NO_KIND:
            break
        enough = not enough
        surplus = prize - surplus - 1
        prize = STRENGTH[kind]
    return enough


cdef bint can_be_won(const Position *position, int square) noexcept nogil:
    cdef int kind = position.kind_on[square]
    if kind == NO_KIND or kind == KING:
        return False
    cdef Exchange exchange = begin_exchange(position, square, side_on(position, square) ^ 1, position.occupied)
    return best_gain(position, &exchange, STRENGTH[kind]) > 0
