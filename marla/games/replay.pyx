from cpython cimport array
from cpython.unicode cimport PyUnicode_AsUTF8AndSize

from marla.kernel.board.bitboards cimport (
    BISHOP,
    EVERY_SQUARE,
    FILE_A,
    KING,
    KNIGHT,
    NO_KIND,
    PAWN,
    QUEEN,
    RANK_1,
    ROOK,
    Bitboard,
    bit,
    east,
    popcount,
    west,
)
from marla.kernel.board.moves cimport MAX_MOVES, has_legal_move, is_legal, moves_between
from marla.kernel.board.position cimport (
    KINGSIDE,
    NO_MOVE,
    QUEENSIDE,
    Move,
    Position,
    castling_rook_origin,
    destination_of,
    is_castling,
    men_of,
    origin_of,
    pass_turn,
    play,
    promotion_of,
    set_starting_position,
)
from marla.kernel.record cimport load_position, to_chess_move

import array

cdef enum:
    LONGEST_MOVE = 12

cdef array.array NO_MOVES = array.array("H")


cdef class Replay:
    """Plays words from a position until one of them does not name exactly one legal move."""

    cdef readonly array.array moves
    cdef readonly bint complete
    cdef Position position

    def __init__(self, start, list words, bint any_case=False):
        cdef Move fitting[2 * MAX_MOVES]
        cdef Position before
        cdef Py_ssize_t played = 0
        if start is None:
            set_starting_position(&self.position)
        else:
            load_position(start, &self.position)
        self.moves = array.clone(NO_MOVES, len(words), zero=False)
        for word in words:
            if moves_named(&self.position, word, any_case, fitting) != 1:
                break
            before = self.position
            play(&before, fitting[0], &self.position)
            self.moves.data.as_ushorts[played] = fitting[0]
            played += 1
        array.resize(self.moves, played)
        self.complete = played == len(words)

    @property
    def forced_result(self):
        """The result, if the last position is mate or stalemate."""
        if has_legal_move(&self.position):
            return None
        return ("0-1", "1-0")[self.position.turn] if self.position.checkers else "1/2-1/2"

    def candidates(self, str word, bint any_case=False):
        """The legal moves of the last position that `word` could mean."""
        cdef Move fitting[2 * MAX_MOVES]
        cdef int count = moves_named(&self.position, word, any_case, fitting)
        return [to_chess_move(fitting[index]) for index in range(count)]


cdef class Node:
    """A position in a tree of variations. It never changes, so any number of lines may begin at it."""

    def __init__(self, start):
        if start is None:
            set_starting_position(&self.position)
        else:
            load_position(start, &self.position)
            self.ply = start.ply()

    def after(self, Move move):
        if not is_legal(&self.position, move):
            raise ValueError(f"the move at ply {self.ply} is not legal")
        return self.child(move)

    def after_word(self, str word, bint any_case=False):
        """None unless the word names exactly one legal move, or is "--" where the mover is not in check."""
        cdef Move fitting[2 * MAX_MOVES]
        if word == "--":
            return None if self.position.checkers else self.child(NO_MOVE)
        return self.child(fitting[0]) if moves_named(&self.position, word, any_case, fitting) == 1 else None

    cdef Node child(self, Move move):
        cdef Node child = Node.__new__(Node)
        if move == NO_MOVE:
            pass_turn(&self.position, &child.position)
        else:
            play(&self.position, move, &child.position)
        child.move = move
        child.ply = self.ply + 1
        return child


def is_move(str word):
    """Whether `word` has the form of a move, legal or not."""
    cdef WrittenMove written
    cdef Py_ssize_t length
    cdef const char *letters = ascii_letters(word, &length)
    return parse_written(letters, length, &written)


def unpack_moves(const unsigned short[::1] moves):
    return [to_chess_move(moves[index]) for index in range(moves.shape[0])]


cdef const char *ascii_letters(str word, Py_ssize_t *length) except NULL:
    return PyUnicode_AsUTF8AndSize(word if word.isascii() else "?", length)


cdef int moves_named(const Position *position, str word, bint any_case, Move *fitting) except -1:
    if not any_case:
        return moves_spelled(position, word, fitting)
    # With no capitals to go by, a first "b" may be a file or a bishop.
    cdef int count = moves_spelled(position, word.lower(), fitting)
    if count and word[1:2].isdigit() or word[:1] in "Oo0":
        return count
    return count + moves_spelled(position, word.capitalize(), fitting + count)


cdef int moves_spelled(const Position *position, str word, Move *fitting) except -1:
    cdef WrittenMove written
    cdef Py_ssize_t length
    cdef const char *letters = ascii_letters(word, &length)
    return moves_fitting(position, &written, fitting) if parse_written(letters, length, &written) else 0


cdef int moves_fitting(const Position *position, const WrittenMove *written, Move *fitting) noexcept nogil:
    cdef Bitboard origins = written.origins
    cdef Bitboard destinations = written.destinations
    cdef int index
    cdef int count = 0
    if written.kind != NO_KIND:
        origins &= men_of(position, position.turn, written.kind)
    if origins & position.by_kind[KING]:
        destinations = EVERY_SQUARE
    for index in range(moves_between(position, origins, destinations, fitting)):
        if fits(written, fitting[index]):
            fitting[count] = fitting[index]
            count += 1
    return count


cdef inline bint fits(const WrittenMove *written, Move move) noexcept nogil:
    if written.promotion != NO_KIND and written.promotion != promotion_of(move):
        return False
    if not is_castling(move):
        return bit(destination_of(move)) & written.destinations != 0
    if written.castling:
        return written.castling == (KINGSIDE if destination_of(move) > origin_of(move) else QUEENSIDE)
    # "e1g1" and "e1h1" castle, but "Kg1" is more likely a slip.
    return written.origins == bit(origin_of(move)) and (
        written.destinations == bit(destination_of(move)) or written.destinations == bit(castling_rook_origin(move))
    )


cdef bint parse_written(const char *word, Py_ssize_t length, WrittenMove *written) noexcept nogil:
    cdef char letters[LONGEST_MOVE]
    cdef int count = 0
    cdef bint captures = False
    cdef Py_ssize_t index
    if length > LONGEST_MOVE:
        return False
    for index in range(length):
        if word[index] in b"x:":
            captures = True
        elif word[index] not in b"-=/()":
            letters[count] = word[index]
            count += 1
    written[0] = WrittenMove(kind=NO_KIND, origins=EVERY_SQUARE, destinations=0, promotion=NO_KIND, castling=0)
    if count < 2:
        return False
    if letters[0] in b"Oo0":
        return parse_castling(letters, count, written)
    return parse_step(letters, count, captures, written)


cdef bint parse_castling(const char *letters, int count, WrittenMove *written) noexcept nogil:
    written.kind = KING
    written.castling = KINGSIDE if count == 2 else QUEENSIDE
    return count <= 3 and letters[1] in b"Oo0" and letters[count - 1] in b"Oo0"


cdef bint parse_step(const char *letters, int count, bint captures, WrittenMove *written) noexcept nogil:
    cdef int at = 0
    written.kind = kind_named(letters[0])
    if written.kind != NO_KIND:
        at = 1
    if count > 2 and letters[count - 2] in b"18":
        written.promotion = kind_named(letters[count - 1] & ~0x20)
        if written.promotion != NO_KIND:
            count -= 1
    cdef Bitboard first = read_squares(letters, count, &at)
    cdef Bitboard second = read_squares(letters, count, &at)
    if at != count or not first:
        return False
    written.origins = first if second else EVERY_SQUARE
    written.destinations = second or first
    if written.kind == NO_KIND and popcount(written.origins) > 1:
        written.kind = PAWN
    if written.kind == PAWN and popcount(written.origins) > 1:
        return narrow_to_pawn_move(written, captures)
    return popcount(written.destinations) == 1


cdef bint narrow_to_pawn_move(WrittenMove *written, bint captures) noexcept nogil:
    """A pawn captures if a file comes first, as in "exd5", "ed5" and "ed", and else it advances."""
    cdef Bitboard file = files_of(written.destinations)
    cdef Bitboard neighbors = east(file) | west(file)
    if written.origins == EVERY_SQUARE:
        written.origins = neighbors if captures else file
        return popcount(written.destinations) == 1
    written.origins &= neighbors
    return popcount(written.destinations) == 1 or popcount(written.origins) == 8 and written.destinations == file


cdef inline Bitboard files_of(Bitboard squares) noexcept nogil:
    squares |= squares >> 32
    squares |= squares >> 16
    squares |= squares >> 8
    return (squares & RANK_1) * FILE_A


cdef inline Bitboard read_squares(const char *letters, int count, int *at) noexcept nogil:
    """Reads a square, a file or a rank, or nothing."""
    cdef Bitboard squares = EVERY_SQUARE
    if at[0] < count and c"a" <= letters[at[0]] <= c"h":
        squares &= FILE_A << (letters[at[0]] - c"a")
        at[0] += 1
    if at[0] < count and c"1" <= letters[at[0]] <= c"8":
        squares &= RANK_1 << 8 * (letters[at[0]] - c"1")
        at[0] += 1
    return 0 if squares == EVERY_SQUARE else squares


cdef inline int kind_named(char letter) noexcept nogil:
    if letter == c"N":
        return KNIGHT
    if letter == c"B":
        return BISHOP
    if letter == c"R":
        return ROOK
    if letter == c"Q":
        return QUEEN
    return KING if letter == c"K" else NO_KIND
