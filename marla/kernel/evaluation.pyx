from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from marla.kernel.board.bitboards cimport BLACK, KING, PAWN, WHITE
from marla.kernel.board.position cimport men_of
from marla.kernel.machine.interpreter cimport begin, run_stage
from marla.kernel.program cimport CACHED_STAGES, VALUATION_STAGES, Program, Span
from marla.kernel.record cimport Record

cdef enum:
    MATERIAL_STAGE = 0
    PAWN_STAGE = 1
    MAIN_STAGE = 2
    SCALE_STAGE = 3  # White's, and Black's is next

cdef enum:
    MATERIAL_CACHE_BITS = 11
    PAWN_CACHE_BITS = 14
    MOST_CACHED_RESULTS = 250

cdef struct Entry:  # the stage's results follow it
    uint64_t key[3]
    int64_t middlegame, endgame


cdef inline size_t entry_words(const Machine *machine, int stage) noexcept nogil:
    return sizeof(Entry) // sizeof(uint64_t) + machine.layout.cached_results[stage].count


cdef inline int cache_bits(int stage) noexcept nogil:
    return MATERIAL_CACHE_BITS if stage == MATERIAL_STAGE else PAWN_CACHE_BITS


cdef inline void recall_stage(Machine *machine, int stage, uint64_t digest, uint64_t first, uint64_t second,
                              uint64_t third) noexcept nogil:
    """Runs a stage, unless its results are kept under these three words, which are never all zero."""
    if machine.caches[stage] == NULL or machine.counts != NULL:
        run_stage(machine, stage)
        return
    cdef uint64_t place = digest * 0x9E3779B97F4A7C15ULL >> (64 - cache_bits(stage))
    cdef Entry *entry = <Entry *>(machine.caches[stage] + place * entry_words(machine, stage))
    cdef Span results = machine.layout.cached_results[stage]
    cdef int64_t middlegame = machine.middlegame, endgame = machine.endgame
    if entry.key[0] == first and entry.key[1] == second and entry.key[2] == third:
        machine.middlegame += entry.middlegame
        machine.endgame += entry.endgame
        memcpy(machine.registers + results.start, entry + 1, results.count * sizeof(uint64_t))
        return
    run_stage(machine, stage)
    if not machine.exhausted:
        entry.key[0], entry.key[1], entry.key[2] = first, second, third
        entry.middlegame, entry.endgame = machine.middlegame - middlegame, machine.endgame - endgame
        memcpy(entry + 1, machine.registers + results.start, results.count * sizeof(uint64_t))


cdef inline void recall_material_stage(Machine *machine, const Position *position) noexcept nogil:
    cdef uint64_t census = 1
    cdef int kind
    for kind in range(PAWN, KING):
        census = census << 12 | popcount(men_of(position, WHITE, kind)) << 6 | popcount(men_of(position, BLACK, kind))
    recall_stage(machine, MATERIAL_STAGE, census ^ census >> 29, census, 0, 0)


cdef inline void recall_pawn_stage(Machine *machine, const Position *position) noexcept nogil:
    cdef uint64_t kings = position.by_kind[KING], men = kings | position.by_kind[PAWN]
    cdef uint64_t digest = position.pawn_key ^ kings ^ kings >> 32
    recall_stage(machine, PAWN_STAGE, digest, men & position.by_side[WHITE], men & position.by_side[BLACK], kings)


cdef int evaluate(Machine *machine, const Position *position) noexcept nogil:
    cdef int phase = phase_of(machine.layout, position)
    cdef int64_t blend
    cdef double centipawns
    begin(machine, position, WHITE, NULL, 0)
    machine.middlegame = machine.endgame = 0
    machine.scale = 1
    recall_material_stage(machine, position)
    recall_pawn_stage(machine, position)
    run_stage(machine, MAIN_STAGE)
    blend = machine.middlegame * phase + machine.endgame * (machine.layout.full_phase - phase)
    if blend:
        run_stage(machine, SCALE_STAGE + (blend < 0))
    centipawns = min(<double>MOST_CENTIPAWNS, abs(blend * machine.scale) * machine.layout.centipawns_per_blend)
    return <int>(centipawns + 0.5) * (1 if (blend > 0) == (position.turn == WHITE) else -1)


cdef int evaluate_traced(Machine *machine, const Position *position, int32_t *counts) noexcept nogil:
    memset(counts, 0, (machine.layout.slot_count + machine.layout.factor_count) * sizeof(int32_t))
    machine.counts = counts
    cdef int centipawns = evaluate(machine, position)
    machine.counts = NULL
    return centipawns


cdef class Evaluator(Workspace):
    def __cinit__(self, Program program):
        self.require_sort(VALUATION_STAGES)
        for stage in range(CACHED_STAGES):
            if program.layout.unit_count == 1 and program.layout.cached_results[stage].count <= MOST_CACHED_RESULTS:
                self.machine.caches[stage] = <uint64_t *>self.allocate(
                    entry_words(&self.machine, stage) * sizeof(uint64_t) << cache_bits(stage)
                )

    def centipawns(self, Record record not None):
        """The evaluation for the mover."""
        centipawns = evaluate(&self.machine, record.current())
        self.check_finished()
        return centipawns

    def terms(self, Record record not None):
        """The centipawns for the mover, the middlegame's share of the blend, White's items less Black's for each
        slot that has any, and the factors that apply."""
        cdef int slots = self.machine.layout.slot_count, factors = self.machine.layout.factor_count
        cdef bytearray memory = bytearray((slots + factors + 1) * sizeof(int32_t))
        cdef int32_t *counts = <int32_t *><char *>memory
        centipawns = evaluate_traced(&self.machine, record.current(), counts)
        self.check_finished()
        return (
            centipawns,
            phase_of(self.machine.layout, record.current()) / <double>self.machine.layout.full_phase,
            {slot: counts[slot] for slot in range(slots) if counts[slot]},
            [factor for factor in range(factors) if counts[slots + factor]],
        )
