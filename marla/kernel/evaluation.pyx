from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from marla.kernel.bitboards cimport BLACK, KING, PAWN, WHITE
from marla.kernel.board cimport men_of
from marla.kernel.machine cimport begin, run_stage
from marla.kernel.program cimport UNITS_PER_CENTIPAWN, VALUATION_STAGES, Program
from marla.kernel.record cimport Record

cdef enum:
    PAWN_STAGE = 0
    MAIN_STAGE = 1
    SCALE_STAGE = 2  # White's, and Black's is next

cdef enum:
    PAWN_CACHE_BITS = 13
    MOST_CACHED_RESULTS = 250

cdef struct PawnEntry:  # the stage's results follow it
    uint64_t men[3]  # White's pawns and king, Black's, and the kings
    int64_t middlegame, endgame


cdef inline size_t pawn_entry_words(const Machine *machine) noexcept nogil:
    return sizeof(PawnEntry) // sizeof(uint64_t) + machine.layout.pawn_result_count


cdef inline void recall_pawn_stage(Machine *machine, const Position *position) noexcept nogil:
    cdef uint64_t kings = position.by_kind[KING]
    cdef uint64_t white = men_of(position, WHITE, PAWN) | men_of(position, WHITE, KING)
    cdef uint64_t black = men_of(position, BLACK, PAWN) | men_of(position, BLACK, KING)
    cdef uint64_t place = (position.pawn_key ^ kings ^ kings >> 32) * 0x9E3779B97F4A7C15ULL >> (64 - PAWN_CACHE_BITS)
    cdef PawnEntry *entry = <PawnEntry *>(machine.pawn_cache + place * pawn_entry_words(machine))
    cdef uint64_t *results = machine.registers + machine.layout.first_pawn_result
    cdef size_t size = machine.layout.pawn_result_count * sizeof(uint64_t)
    if entry.men[0] == white and entry.men[1] == black and entry.men[2] == kings:
        machine.middlegame, machine.endgame = entry.middlegame, entry.endgame
        memcpy(results, entry + 1, size)
        return
    run_stage(machine, PAWN_STAGE)
    if not machine.exhausted:
        entry.men[0], entry.men[1], entry.men[2] = white, black, kings
        entry.middlegame, entry.endgame = machine.middlegame, machine.endgame
        memcpy(entry + 1, results, size)


cdef int evaluate(Machine *machine, const Position *position) noexcept nogil:
    cdef int phase = phase_of(position)
    cdef int64_t blend
    cdef double centipawns
    begin(machine, position, WHITE, NULL, 0)
    machine.middlegame = machine.endgame = 0
    machine.scale = 1
    if machine.pawn_cache != NULL and machine.counts == NULL:
        recall_pawn_stage(machine, position)
    else:
        run_stage(machine, PAWN_STAGE)
    run_stage(machine, MAIN_STAGE)
    blend = machine.middlegame * phase + machine.endgame * (FULL_PHASE - phase)
    if blend:
        run_stage(machine, SCALE_STAGE + (blend < 0))
    centipawns = min(<double>MOST_CENTIPAWNS, abs(blend * machine.scale) * (1.0 / (FULL_PHASE * UNITS_PER_CENTIPAWN)))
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
        if program.layout.unit_count == 1 and program.layout.pawn_result_count <= MOST_CACHED_RESULTS:
            self.machine.pawn_cache = <uint64_t *>self.allocate(
                pawn_entry_words(&self.machine) * sizeof(uint64_t) << PAWN_CACHE_BITS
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
            phase_of(record.current()) / <double>FULL_PHASE,
            {slot: counts[slot] for slot in range(slots) if counts[slot]},
            [factor for factor in range(factors) if counts[slots + factor]],
        )
