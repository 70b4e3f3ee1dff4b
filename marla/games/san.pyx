"""A record's positions as FEN and its moves as SAN, fast enough for a whole database."""

from marla.games.replay cimport Node
from marla.kernel.board.bitboards cimport NO_KIND, NO_SQUARE, PAWN, WHITE, bit, file_of, rank_of
from marla.kernel.board.moves cimport MAX_MOVES, has_legal_move, is_legal, moves_between
from marla.kernel.board.position cimport (
    NO_MOVE,
    Move,
    Position,
    captured_kind,
    destination_of,
    is_castling,
    men_of,
    moving_kind,
    origin_of,
    promotion_of,
    side_on,
)
from marla.kernel.record cimport Record

cdef const char *LETTERS = b" PNBRQK pnbrqk"
cdef const char *RIGHTS = b"KQkq"

cdef struct Text:
    int length
    char letters[96]


def replayed(start, const unsigned short[::1] moves not None):
    """The record of a game's packed moves. `start` is a board, or None for the standard one."""
    cdef Record record = Record(start)
    cdef Py_ssize_t index
    record.reserve(record.plies + moves.shape[0])
    for index in range(moves.shape[0]):
        if not is_legal(record.current(), moves[index]):
            raise ValueError(f"ply {index + 1} is illegal")
        record.append(moves[index])
    return record


def fen_at(Record record not None, int ply):
    if not 0 <= ply <= record.plies:
        raise IndexError(ply)
    cdef const Position *position = &record.positions[ply]
    cdef Text text
    text.length = 0
    add_men(&text, position)
    add(&text, c" ")
    add(&text, c"w" if position.turn == WHITE else c"b")
    add(&text, c" ")
    add_rights(&text, position)
    return f"{finished(&text)} {position.halfmove_clock} {position.fullmove_number}"


def sans(Record record not None):
    return [san(&record.positions[ply], record.moves[ply], &record.positions[ply + 1]) for ply in range(record.plies)]


def san_between(Node before not None, Node after not None):
    return "--" if after.move == NO_MOVE else san(&before.position, after.move, &after.position)


cdef str san(const Position *position, Move move, const Position *after):
    cdef Text text
    text.length = 0
    cdef str ending = "" if not after.checkers else "+" if has_legal_move(after) else "#"
    if is_castling(move):
        return ("O-O" if destination_of(move) > origin_of(move) else "O-O-O") + ending
    cdef bint captures = captured_kind(position, move) != NO_KIND
    if moving_kind(position, move) != PAWN:
        add(&text, LETTERS[moving_kind(position, move)])
        add_origin(&text, position, move)
    elif captures:
        add(&text, c"a" + file_of(origin_of(move)))
    if captures:
        add(&text, c"x")
    add_square(&text, destination_of(move))
    if promotion_of(move) != NO_KIND:
        add(&text, c"=")
        add(&text, LETTERS[promotion_of(move)])
    return finished(&text) + ending


cdef void add_origin(Text *text, const Position *position, Move move) noexcept:
    """Writes the disambiguation: as much of the origin as tells the man from others that could make the move."""
    cdef Move rivals[MAX_MOVES]
    cdef int index, origin = origin_of(move)
    cdef int count = moves_between(
        position, men_of(position, position.turn, moving_kind(position, move)) ^ bit(origin), bit(destination_of(move)),
        rivals
    )
    cdef bint shares_file = False, shares_rank = False
    for index in range(count):
        shares_file |= file_of(origin_of(rivals[index])) == file_of(origin)
        shares_rank |= rank_of(origin_of(rivals[index])) == rank_of(origin)
    if count and (shares_rank or not shares_file):
        add(text, c"a" + file_of(origin))
    if shares_file:
        add(text, c"1" + rank_of(origin))


cdef void add_men(Text *text, const Position *position) noexcept:
    cdef int rank, square, gap
    for rank in range(7, -1, -1):
        gap = 0
        for square in range(8 * rank, 8 * rank + 8):
            if position.kind_on[square] == NO_KIND:
                gap += 1
                continue
            if gap:
                add(text, c"0" + gap)
            gap = 0
            add(text, LETTERS[7 * side_on(position, square) + position.kind_on[square]])
        if gap:
            add(text, c"0" + gap)
        if rank:
            add(text, c"/")


cdef void add_rights(Text *text, const Position *position) noexcept:
    cdef int right
    for right in range(4):
        if position.castling >> right & 1:
            add(text, RIGHTS[right])
    if not position.castling:
        add(text, c"-")
    add(text, c" ")
    if position.en_passant == NO_SQUARE:
        add(text, c"-")
    else:
        add_square(text, position.en_passant)


cdef inline void add_square(Text *text, int square) noexcept:
    add(text, c"a" + file_of(square))
    add(text, c"1" + rank_of(square))


cdef inline void add(Text *text, char letter) noexcept:
    text.letters[text.length] = letter
    text.length += 1


cdef inline str finished(Text *text):
    return text.letters[:text.length].decode("ascii")
