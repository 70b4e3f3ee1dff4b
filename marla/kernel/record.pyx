"""A game so far. Nothing impossible gets past this module into the kernel."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint64_t

from marla.kernel.board.bitboards cimport (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    LIGHT_SQUARES,
    NO_SQUARE,
    PAWN,
    QUEEN,
    RANK_1,
    RANK_8,
    ROOK,
    WHITE,
    Bitboard,
    bit,
    pop_square,
    popcount,
)
from marla.kernel.board.exchange cimport can_be_won, exchange_at_least, exchange_value
from marla.kernel.board.moves cimport MAX_MOVES, gives_check, legal_moves
from marla.kernel.board.position cimport (
    FIFTY_MOVES,
    KINGSIDE,
    QUEENSIDE,
    attackers_to,
    castling_rook_origin,
    clear_position,
    destination_of,
    finish_position,
    is_castling,
    king_square,
    men_of,
    origin_of,
    pass_turn,
    play,
    promotion_of,
    put_man,
    set_starting_position,
)

import chess

from marla.errors import InputError

cdef enum:
    LARGEST_COUNTER = 1_000_000_000  # leaves a C int room to go on counting
    UNINTERRUPTED_PERFT_DEPTH = 4

FIFTY_MOVE_PLIES = FIFTY_MOVES
SIDE_NAMES = ("White", "Black")


cdef int promoted_men(const Position *position, int side) noexcept:
    cdef Bitboard bishops = men_of(position, side, BISHOP)
    return (
        max(0, popcount(men_of(position, side, KNIGHT)) - 2)
        + max(0, popcount(bishops & LIGHT_SQUARES) - 1)
        + max(0, popcount(bishops & ~LIGHT_SQUARES) - 1)
        + max(0, popcount(men_of(position, side, ROOK)) - 2)
        + max(0, popcount(men_of(position, side, QUEEN)) - 1)
    )


cdef str fault_in_men(const Position *position):
    cdef int side, kings, pawns
    for side in range(2):
        kings, pawns = popcount(men_of(position, side, KING)), popcount(men_of(position, side, PAWN))
        if kings != 1:
            return f"{SIDE_NAMES[side]} has {f'{kings} kings' if kings else 'no king'}"
        if pawns > 8:
            return f"{SIDE_NAMES[side]} has {pawns} pawns"
        if pawns + promoted_men(position, side) > 8:
            return f"{SIDE_NAMES[side]} has more pieces than promotions could have made"
    if position.by_kind[PAWN] & (RANK_1 | RANK_8):
        return "a pawn stands on a back rank"
    side = position.turn ^ 1
    if attackers_to(position, king_square(position, side), position.occupied) & position.by_side[side ^ 1]:
        return f"{SIDE_NAMES[side]} is in check but is not to move"
    return ""


cdef int load_men(board, Position *position) except -1:
    cdef Bitboard men
    cdef int side, kind
    for side in range(2):
        for kind in range(PAWN, KING + 1):
            men = board.pieces_mask(kind, side == WHITE)
            if men & position.occupied:
                raise InputError("impossible position: two men stand on one square")
            while men:
                put_man(position, side, kind, pop_square(&men))
    return 0


cdef int load_position(board, Position *position) except -1:
    if board.uci_variant != "chess" or (board.chess960 and board.has_chess960_castling_rights()):
        raise InputError("MARLA plays only standard chess")
    clear_position(position)
    load_men(board, position)
    position.turn = WHITE if board.turn else BLACK
    if fault := fault_in_men(position):
        raise InputError(f"impossible position: {fault}")
    cdef Bitboard rooks = board.castling_rights
    cdef int side
    for side in range(2):
        position.castling |= (KINGSIDE << 2 * side) if rooks & bit(56 * side + 7) else 0
        position.castling |= (QUEENSIDE << 2 * side) if rooks & bit(56 * side) else 0
    position.en_passant = board.ep_square if board.ep_square in range(64) else NO_SQUARE
    position.halfmove_clock = min(max(board.halfmove_clock, 0), <object>LARGEST_COUNTER)
    position.fullmove_number = min(max(board.fullmove_number, 1), <object>LARGEST_COUNTER)
    finish_position(position)
    return 0


cdef object to_chess_move(Move move):
    return chess.Move(origin_of(move), destination_of(move), promotion_of(move) or None)


cdef int from_chess_move(const Position *position, move) except -1:
    cdef Move moves[MAX_MOVES]
    cdef int index, origin = move.from_square, destination = move.to_square, promotion = move.promotion or 0
    for index in range(legal_moves(position, moves)):
        if origin_of(moves[index]) != origin or promotion_of(moves[index]) != promotion:
            continue
        if destination_of(moves[index]) == destination:
            return moves[index]
        # python-chess also spells castling as the king's move to its rook.
        if is_castling(moves[index]) and castling_rook_origin(moves[index]) == destination:
            return moves[index]
    number = f"{position.fullmove_number}{'.' if position.turn == WHITE else '...'}"
    fault = "an illegal move" if move else "a null move in check" if position.checkers else "a null move"
    raise InputError(f"{number} {move.uci()} is {fault}")


cdef void *resized(void *block, size_t size) except NULL:
    block = PyMem_Realloc(block, size)
    if not block:
        raise MemoryError
    return block


cdef uint64_t count_leaves(const Position *position, int depth) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Position after
    cdef uint64_t leaves = 0
    cdef int index, count = legal_moves(position, moves)
    if depth == 1:
        return count
    for index in range(count):
        play(position, moves[index], &after)
        leaves += count_leaves(&after, depth - 1)
    return leaves


cdef class Record:
    """Every position of a game, from a python-chess board and its move stack; or the start of a new game."""

    def __cinit__(self, board=None):
        cdef Position start
        if board is None:
            set_starting_position(&start)
            self.restart(&start)
        else:
            self.follow(board)

    def __dealloc__(self):
        PyMem_Free(self.positions)
        PyMem_Free(self.keys)
        PyMem_Free(self.moves)

    cdef const Position *current(self) noexcept nogil:
        return &self.positions[self.plies]

    cdef int reserve(self, int plies) except -1:
        cdef int capacity = 2 * plies + 2
        if plies >= self.capacity:
            self.positions = <Position *>resized(self.positions, capacity * sizeof(Position))
            self.keys = <Key *>resized(self.keys, capacity * sizeof(Key))
            self.moves = <Move *>resized(self.moves, capacity * sizeof(Move))
            self.capacity = capacity
        return 0

    cdef int restart(self, const Position *root) except -1:
        self.reserve(0)
        self.plies = 0
        self.positions[0] = root[0]
        self.keys[0] = root.key
        return 0

    cdef int append(self, Move move) except -1:
        self.reserve(self.plies + 1)
        self.moves[self.plies] = move
        play(&self.positions[self.plies], move, &self.positions[self.plies + 1])
        self.plies += 1
        self.keys[self.plies] = self.positions[self.plies].key
        return 0

    cdef int follow(self, board) except -1:
        cdef Position root, last
        load_position(board, &last)
        if not board.move_stack:
            return self.restart(&last)
        load_position(board.root(), &root)
        self.restart(&root)
        for move in board.move_stack:
            if move or self.current().checkers:
                self.push(move)
            else:
                # No repetition or line of play reaches back over a null move, so the history starts again.
                pass_turn(self.current(), &root)
                self.restart(&root)
        if self.keys[self.plies] != last.key:
            # The board was edited after its last move, so its history no longer leads to it.
            return self.restart(&last)
        self.positions[self.plies].halfmove_clock = last.halfmove_clock
        self.positions[self.plies].fullmove_number = last.fullmove_number
        return 0

    @property
    def key(self):
        return self.current().key

    @property
    def pawn_key(self):
        return self.current().pawn_key

    @property
    def moved(self):
        """The mask of the men that have moved."""
        return self.current().moved

    def last_moved(self, color):
        """The mask of the men that a side moved at its latest turn."""
        return self.current().last_moved[WHITE if color else BLACK]

    def push(self, move):
        self.append(from_chess_move(self.current(), move))

    def pop(self):
        if not self.plies:
            raise IndexError("there is no move to take back")
        self.plies -= 1
        return to_chess_move(self.moves[self.plies])

    def legal_moves(self):
        cdef Move moves[MAX_MOVES]
        return [to_chess_move(moves[index]) for index in range(legal_moves(self.current(), moves))]

    def gives_check(self, move):
        return gives_check(self.current(), from_chess_move(self.current(), move))

    def exchange(self, move):
        """What the exchange that a move starts gains, in pawns."""
        return exchange_value(self.current(), from_chess_move(self.current(), move))

    def exchange_at_least(self, move, int pawns):
        return exchange_at_least(self.current(), from_chess_move(self.current(), move), pawns)

    def can_be_won(self, int square):
        return 0 <= square < 64 and can_be_won(self.current(), square)

    def perft(self, int depth):
        """How many lines of `depth` plies there are."""
        if depth <= UNINTERRUPTED_PERFT_DEPTH:
            PyErr_CheckSignals()
            return count_leaves(self.current(), depth) if depth > 0 else 1
        return sum(self.divide(depth).values())

    def divide(self, int depth):
        """Perft, by first move."""
        counts = {}
        for move in self.legal_moves():
            self.push(move)
            try:
                counts[move] = self.perft(depth - 1)
            finally:
                self.pop()
        return counts
