"""A position as the table machine sees it, with all that has been worked out about it so far."""

from marla.kernel.board.bitboards cimport (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    LIGHT_SQUARES,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    all_pawn_attacks,
    attacks_of,
    bit,
    pop_square,
    which_among,
)
from marla.kernel.board.move_sets cimport MoveSet
from marla.kernel.board.moves cimport MAX_MOVES
from marla.kernel.board.position cimport (
    Key,
    Move,
    Position,
    castling_rook_destination,
    castling_rook_origin,
    destination_of,
    is_castling,
    men_of,
    origin_of,
    victim_square,
)
from marla.kernel.operations cimport ASPECT_COUNT, FLAG_COUNT

cdef enum:
    VECTOR_WORDS = MAX_MOVES // 4  # the registers that hold a number for each move

cdef enum:  # as in tables.Input
    LAST_MOVED_INPUT = 7
    OCCUPIED_INPUT = 8
    MOVED_INPUT = 9
    LIGHT_INPUT = 10
    LAST_LEFT_INPUT = 11
    INPUT_COUNT = 24
    COVER_COUNT = 14

cdef struct Choices:  # one side's moves, were it its turn
    const Position *position  # NULL until they are listed
    int count
    MoveSet every
    MoveSet special  # castling, promotions and en passant
    bint shared  # many maxims will ask what these moves attack, so it is found for all of them at once
    int flags_begun, aspects_found  # a bit for each
    int sorted_words  # a bit for each word of `by_kind` that is known
    MoveSet by_kind[KING + 1]  # of the man that moves
    MoveSet tried[<int>FLAG_COUNT]
    MoveSet flagged[<int>FLAG_COUNT]
    Move moves[MAX_MOVES]
    Position turned
    Bitboard aspects[<int>ASPECT_COUNT][MAX_MOVES]

cdef struct Frame:
    const Position *position
    const Frame *parent
    Move arrival  # the move from the parent
    bint covers_found
    const Key *keys  # with no parent: those of the game so far, this position's last
    int key_count
    Bitboard exchanged  # the men for which `winnable` is known
    Bitboard winnable
    Bitboard inputs[INPUT_COUNT]
    Bitboard cover_of[COVER_COUNT]  # laid out like the inputs
    Bitboard covers[64]  # of each man but the pawns
    Position played
    Choices choices[2]


cdef inline void open_frame(Frame *frame, const Position *position, const Frame *parent) noexcept nogil:
    cdef int side, kind
    frame.position = position
    frame.parent = parent
    frame.covers_found = False
    frame.exchanged = frame.winnable = 0
    for side in range(2):
        frame.choices[side].position = NULL
        frame.inputs[side] = position.by_side[side]
        for kind in range(PAWN, KING + 1):
            frame.inputs[2 * kind + side] = men_of(position, side, kind)
        frame.inputs[2 * LAST_MOVED_INPUT + side] = position.last_moved[side]
        frame.inputs[2 * LAST_LEFT_INPUT + side] = position.last_left[side]
        frame.inputs[2 * OCCUPIED_INPUT + side] = position.occupied
        frame.inputs[2 * MOVED_INPUT + side] = position.moved
        frame.inputs[2 * LIGHT_INPUT + side] = LIGHT_SQUARES


cdef inline Bitboard find_cover_of_kind(Frame *frame, int side, int kind) noexcept nogil:
    cdef Bitboard men = frame.inputs[2 * kind + side], cover = 0
    cdef int square
    while men:
        square = pop_square(&men)
        frame.covers[square] = attacks_of(side, kind, square, frame.position.occupied)
        cover |= frame.covers[square]
    frame.cover_of[2 * kind + side] = cover
    return cover


cdef inline void find_covers_of_side(Frame *frame, int side) noexcept nogil:
    frame.cover_of[2 * PAWN + side] = all_pawn_attacks(side, frame.inputs[2 * PAWN + side])
    frame.cover_of[side] = (
        frame.cover_of[2 * PAWN + side]
        | find_cover_of_kind(frame, side, KNIGHT)
        | find_cover_of_kind(frame, side, BISHOP)
        | find_cover_of_kind(frame, side, ROOK)
        | find_cover_of_kind(frame, side, QUEEN)
        | find_cover_of_kind(frame, side, KING)
    )


cdef inline Frame *with_covers(Frame *frame) noexcept nogil:
    if not frame.covers_found:
        frame.covers_found = True
        find_covers_of_side(frame, WHITE)
        find_covers_of_side(frame, BLACK)
    return frame


cdef inline Bitboard sifted(const Choices *choices, int word, int shift, Bitboard squares) noexcept nogil:
    return which_among(choices.moves + 64 * word, min(64, choices.count - 64 * word), shift, squares)


cdef inline Bitboard leaving(const Choices *choices, int word, Bitboard squares) noexcept nogil:
    """One word of the set of moves from these squares. As in the next, bits past the last move mean nothing."""
    return sifted(choices, word, 0, squares)


cdef inline Bitboard landing_on(const Choices *choices, int word, Bitboard squares) noexcept nogil:
    return sifted(choices, word, 6, squares)


cdef inline Bitboard landing_by_kind(
    Choices *choices, int word, Bitboard among, const Bitboard *squares
) noexcept nogil:
    """Those moves that land on the squares given for their kind of man."""
    cdef Bitboard found = 0, of_kind
    cdef int kind
    if not choices.sorted_words >> word & 1:
        choices.sorted_words |= 1 << word
        for kind in range(PAWN, KING + 1):
            choices.by_kind[kind].words[word] = leaving(choices, word, choices.position.by_kind[kind])
    for kind in range(PAWN, KING + 1):
        of_kind = among & choices.by_kind[kind].words[word]
        if of_kind:
            found |= of_kind & landing_on(choices, word, squares[kind])
    return found


cdef inline Bitboard following(Bitboard man, Move move) noexcept nogil:
    """Where the man stands after the move: nowhere, if it is captured."""
    if man == bit(origin_of(move)):
        return bit(destination_of(move))
    if is_castling(move) and man == bit(castling_rook_origin(move)):
        return bit(castling_rook_destination(move))
    return man & ~bit(victim_square(move))
