"""The hash table. Threads share it without locks, so a move from it is checked before it is played."""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from marla.kernel.board cimport NO_MOVE, Key, Move
from marla.kernel.search.scores cimport EXACT, LOWER_BOUND, NO_BOUND, NO_SCORE, SLOWEST_MATE, UPPER_BOUND

cdef enum:
    BUCKET_SIZE = 3
    DEPTH_OFFSET = 2  # an entry with only an evaluation has depth -1, and a stored 0 marks an empty one
    WAS_PRINCIPAL = 4
    GENERATION_STEP = 8
    GENERATION_MASK = 0xF8

cdef struct Entry:
    uint16_t check
    Move move
    int16_t score
    int16_t evaluation
    uint8_t depth
    uint8_t flags  # the bound, WAS_PRINCIPAL and the generation

cdef struct Bucket:  # half a cache line
    Entry entries[BUCKET_SIZE]
    uint16_t padding

cdef struct Table:
    Bucket *buckets
    uint64_t size
    uint8_t generation

cdef struct Memory:  # what is remembered of a position
    Move move
    int score
    int evaluation
    int depth
    int bound
    bint was_principal


cdef class HashTable:
    cdef Table table
    cdef object block
    cdef readonly int megabytes


cdef inline Bucket *bucket_of(const Table *table, Key key) noexcept nogil:
    return &table.buckets[(key >> 32) * table.size >> 32]


cdef inline int age_of(const Table *table, const Entry *entry) noexcept nogil:
    return ((table.generation - (entry.flags & GENERATION_MASK)) & GENERATION_MASK) // GENERATION_STEP


cdef inline int shift_mate(int score, int plies) noexcept nogil:
    """The table counts a mate from its own position, and the search from the root."""
    if score == NO_SCORE:
        return score
    return score + plies if score >= SLOWEST_MATE else score - plies if score <= -SLOWEST_MATE else score


cdef inline Entry *entry_for(const Table *table, Key key) noexcept nogil:
    """The position's own entry, or else the one that is least worth keeping."""
    cdef Entry *entries = bucket_of(table, key).entries
    cdef Entry *weakest = entries
    cdef int index
    for index in range(BUCKET_SIZE):
        if entries[index].check == <uint16_t>key:
            return &entries[index]
        if entries[index].depth - 4 * age_of(table, &entries[index]) < weakest.depth - 4 * age_of(table, weakest):
            weakest = &entries[index]
    return weakest


cdef inline Memory recall(const Table *table, Key key, int ply) noexcept nogil:
    cdef Entry *entries = bucket_of(table, key).entries
    cdef Entry entry
    cdef int index
    for index in range(BUCKET_SIZE):
        entry = entries[index]
        if entry.check == <uint16_t>key and entry.depth:
            return Memory(
                entry.move,
                shift_mate(entry.score, -ply),
                entry.evaluation,
                entry.depth - DEPTH_OFFSET,
                entry.flags & EXACT,
                entry.flags & WAS_PRINCIPAL != 0,
            )
    return Memory(NO_MOVE, NO_SCORE, NO_SCORE, -1, NO_BOUND, False)


cdef inline void remember(Table *table, Key key, int ply, Memory memory) noexcept nogil:
    cdef Entry *entry = entry_for(table, key)
    cdef bint is_new = entry.check != <uint16_t>key
    if memory.move or is_new:
        entry.move = memory.move
    if is_new or memory.bound == EXACT or age_of(table, entry) or memory.depth + DEPTH_OFFSET + 4 > entry.depth:
        entry.check = <uint16_t>key
        entry.score = shift_mate(memory.score, ply)
        entry.evaluation = memory.evaluation
        entry.depth = memory.depth + DEPTH_OFFSET
        entry.flags = table.generation | memory.bound | (WAS_PRINCIPAL if memory.was_principal else 0)


cdef inline bint proves(const Memory *memory, int threshold) noexcept nogil:
    """Whether the true score lies on the same side of a threshold as the remembered one."""
    return memory.bound & (LOWER_BOUND if memory.score >= threshold else UPPER_BOUND) != 0
