"""What the productions have said in one position: the moves that each piece of advice signs, and with what crux."""

from libc.stdint cimport uint16_t, uint64_t

from marla.kernel.board.bitboards cimport Bitboard
from marla.kernel.board.move_sets cimport MoveSet
from marla.kernel.board.moves cimport MAX_MOVES
from marla.kernel.machine.geometry cimport Regions
from marla.kernel.program cimport GRADE_COUNT, MOST_CRUX_VARIABLES, Advice, Crux, Layout

cdef enum:
    MOST_LINES = 64
    MOST_SETTLED_PLACES = 256

cdef struct Line:  # a line of play
    int production
    int men  # bit n: item n is a man, and follows it
    uint64_t items[MOST_CRUX_VARIABLES]

cdef struct Lines:
    int count
    Line lines[MOST_LINES]

cdef struct Offers:  # the lines of play that moves would start or continue
    int count
    Line lines[MOST_LINES]
    MoveSet moves[MOST_LINES]

cdef struct Instance:  # one firing, kept only while tracing
    int advice, crux_count
    MoveSet moves
    Bitboard crux[MOST_CRUX_VARIABLES]

cdef struct CaseTable:
    MoveSet chosen
    uint16_t cases[MAX_MOVES]

cdef struct Signatures:
    const Layout *layout
    MoveSet *moves  # by piece of advice
    CaseTable *case_tables
    const uint16_t **cases  # by piece of advice, each move's case: in its own table, or in registers
    int *fired  # the pieces of advice that sign a move
    int fired_count
    bint changed
    # By whether it is a warning: the moves that one production has spoken of, that two have, and each one's own.
    MoveSet said_once[2]
    MoveSet said_twice[2]
    MoveSet *said_by
    Bitboard settled_men[GRADE_COUNT]
    int settled_place_count
    Bitboard settled_places[MOST_SETTLED_PLACES]
    int settled_place_grades[MOST_SETTLED_PLACES]
    const Lines *lines
    Offers *offers
    bint tracing
    Instance *instances
    int instance_count, instance_room
    bint overflowed  # the trace had no more room


cdef inline int slot_of(const Signatures *signatures, int advice, int move_index) noexcept nogil:
    """The weight slot by which a piece of advice signs one of its moves."""
    cdef const Advice *about = &signatures.layout.advice[advice]
    return about.first_slot + min(<int>signatures.cases[advice][move_index], about.slot_count - 1)
