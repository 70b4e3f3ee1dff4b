"""Polyglot's keys and moves, which are not the kernel's."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from marla.games.replay cimport Node
from marla.kernel.board.bitboards cimport NO_SQUARE, PAWN, WHITE, Bitboard, file_of, pawn_attacks, pop_square
from marla.kernel.board.position cimport (
    NO_MOVE,
    Move,
    Position,
    castling_rook_origin,
    destination_of,
    is_castling,
    men_of,
    origin_of,
    promotion_of,
    side_on,
)

from chess.polyglot import POLYGLOT_RANDOM_ARRAY

cdef enum:  # where each part's numbers begin
    CASTLING_NUMBERS = 768
    EN_PASSANT_NUMBERS = 772
    TURN_NUMBER = 780

cdef uint64_t NUMBERS[TURN_NUMBER + 1]
NUMBERS[:] = POLYGLOT_RANDOM_ARRAY

cdef struct Tally:  # as building.py reads it
    uint64_t key
    uint16_t move
    uint32_t games
    float points
    float votes


def tally_line(Node node not None, line, credits, bytearray tallies not None):
    """Adds a tally for each move of a line, and returns their keys and moves.

    `credits` are White's points and votes, then Black's. A line that repeats a position votes there once.
    """
    cdef dict counted = {}
    cdef Node after
    for move in line:
        after = node.after(move)
        key = key_of(node)
        if key not in counted:
            counted[key] = move
            add_tally(key, node, after, credits, tallies)
        node = after
    return set(counted.items())


def tally_move(Node before not None, Node after not None, credits, bytearray tallies not None, set counted not None):
    """Adds a tally for a move of a variation, unless the game has had its vote for it."""
    key = key_of(before)
    if after.move != NO_MOVE and (key, after.move) not in counted:
        counted.add((key, after.move))
        add_tally(key, before, after, credits, tallies)


cdef int add_tally(uint64_t key, Node before, Node after, credits, bytearray tallies) except -1:
    points, votes = credits[before.position.turn != WHITE]
    cdef Tally tally = Tally(key=key, move=book_move(after.move), games=1, points=points, votes=votes)
    tallies += (<char *>&tally)[:sizeof(Tally)]
    return 0


cdef uint64_t key_of(Node node) noexcept:
    cdef int destination = destination_of(node.move)
    if node.position.kind_on[destination] == PAWN and origin_of(node.move) ^ destination == 16:
        return book_key(&node.position, destination ^ 8)
    return book_key(&node.position, node.position.en_passant)


cdef uint64_t book_key(const Position *position, int passed) noexcept nogil:
    cdef uint64_t key = NUMBERS[TURN_NUMBER] if position.turn == WHITE else 0
    cdef Bitboard men = position.occupied
    cdef int square, right
    while men:
        square = pop_square(&men)
        key ^= NUMBERS[128 * (position.kind_on[square] - PAWN) + 64 * (side_on(position, square) == WHITE) + square]
    for right in range(4):
        if position.castling >> right & 1:
            key ^= NUMBERS[CASTLING_NUMBERS + right]
    # Unlike the kernel, Polyglot counts a capture en passant that a pin forbids.
    if passed != NO_SQUARE and pawn_attacks(1 - position.turn, passed) & men_of(position, position.turn, PAWN):
        key ^= NUMBERS[EN_PASSANT_NUMBERS + file_of(passed)]
    return key


cdef uint16_t book_move(Move move) noexcept nogil:
    """Castling is the king taking its rook."""
    cdef int destination = castling_rook_origin(move) if is_castling(move) else destination_of(move)
    return destination | origin_of(move) << 6 | (promotion_of(move) - PAWN if promotion_of(move) else 0) << 12
