"""How the hash table lies in memory."""

cdef enum:
    BUCKET_SIZE = 3
    DEPTH_OFFSET = 2  # an entry with only an evaluation has depth -1, and a stored 0 marks an empty one
    WAS_PV = 4
    GENERATION_STEP = 8
    GENERATION_MASK = 0xF8

cdef struct PackedEntry:
    uint16_t check
    Move move
    int16_t score
    int16_t evaluation
    uint8_t depth
    uint8_t flags  # the bound, WAS_PV and the generation

cdef struct Bucket:  # half a cache line
    PackedEntry entries[BUCKET_SIZE]
    uint16_t padding

cdef struct Table:
    Bucket *buckets
    uint64_t size
    uint8_t generation

cdef struct HashEntry:  # what the table holds of a position, unpacked
    Move move
    int score
    int evaluation
    int depth
    int bound
    bint was_pv
