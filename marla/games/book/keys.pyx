"""Polyglot's keys and moves, which are not the kernel's."""

from libc.stdint cimport uint16_t, uint64_t

from marla.kernel.bitboards cimport NO_SQUARE, PAWN, WHITE, Bitboard, file_of, pawn_attacks, pop_square
from marla.kernel.board cimport (
    Move,
    Position,
    castling_rook_origin,
    destination_of,
    is_castling,
    men_of,
    moving_kind,
    origin_of,
    play,
    promotion_of,
    set_starting_position,
    side_on,
)
from marla.kernel.moves cimport is_legal
from marla.kernel.record cimport load_position

from chess.polyglot import POLYGLOT_RANDOM_ARRAY

cdef enum:  # where each part's numbers begin
    CASTLING_NUMBERS = 768
    EN_PASSANT_NUMBERS = 772
    TURN_NUMBER = 780

cdef uint64_t NUMBERS[TURN_NUMBER + 1]
NUMBERS[:] = POLYGLOT_RANDOM_ARRAY


def write_line(start, const uint16_t[::1] line, uint64_t[:] keys, uint16_t[:] book_moves):
    """Fills in the key before each move of a line, and the move as a book has it."""
    cdef Position position, before
    cdef Py_ssize_t ply
    if start is None:
        set_starting_position(&position)
    else:
        load_position(start, &position)
    cdef int passed = position.en_passant
    for ply in range(min(line.shape[0], keys.shape[0], book_moves.shape[0])):
        if not is_legal(&position, line[ply]):
            raise ValueError(f"the move at ply {ply} is not legal")
        keys[ply] = book_key(&position, passed)
        book_moves[ply] = book_move(line[ply])
        passed = square_passed(&position, line[ply])
        before = position
        play(&before, line[ply], &position)


cdef int square_passed(const Position *position, Move move) noexcept nogil:
    if moving_kind(position, move) == PAWN and origin_of(move) ^ destination_of(move) == 16:
        return destination_of(move) ^ 8
    return NO_SQUARE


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
