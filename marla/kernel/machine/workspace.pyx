from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from marla.kernel.board.move_sets cimport MoveSet
from marla.kernel.board.position cimport set_starting_position
from marla.kernel.machine.frame cimport Frame, open_frame
from marla.kernel.machine.interpreter cimport KEPT_CHILDREN
from marla.kernel.machine.signatures cimport CaseTable, Signatures
from marla.kernel.program cimport MOST_FRAMES, Layout

from marla.errors import InputError

cdef enum:
    USUAL_ALLOWANCE = 500_000_000  # a few seconds


cdef class Workspace:
    def __cinit__(self, Program program not None):
        cdef Machine *machine = &self.machine
        cdef const Layout *layout = &program.layout
        cdef Signatures *signatures = &machine.signatures
        self.program, self.memory = program, []
        machine.layout = signatures.layout = layout
        machine.allowance = USUAL_ALLOWANCE
        for color in range(2):
            machine.banks[color] = <uint64_t *>self.allocate(layout.register_count * sizeof(uint64_t))
            memcpy(machine.banks[color], layout.code[color].first_values, layout.register_count * sizeof(uint64_t))
        machine.own_frames = <Frame *>self.allocate(MOST_FRAMES * sizeof(Frame))
        machine.children = <Frame *>self.allocate(KEPT_CHILDREN * sizeof(Frame))
        # Every frame starts with a position, so that even a table that reads one too early does no harm.
        for depth in range(MOST_FRAMES):
            machine.frames[depth] = machine.own_frames
        set_starting_position(&machine.own_frames.played)
        open_frame(machine.own_frames, &machine.own_frames.played, NULL)
        signatures.moves = <MoveSet *>self.allocate(layout.advice_count * sizeof(MoveSet))
        signatures.fired = <int *>self.allocate(layout.advice_count * sizeof(int))
        signatures.said_by = <MoveSet *>self.allocate(2 * layout.production_count * sizeof(MoveSet))
        signatures.case_tables = <CaseTable *>self.allocate((layout.case_table_count + 1) * sizeof(CaseTable))
        signatures.cases = <const uint16_t **>self.allocate(layout.advice_count * sizeof(uint16_t *))
        for advice in range(layout.advice_count):
            signatures.cases[advice] = signatures.case_tables[layout.advice[advice].case_table].cases

    cdef void *allocate(self, size_t size) except NULL:
        """Zeroed memory that lasts as long as the workspace, and costs nothing until it is touched."""
        cdef Allocation allocation = Allocation(size)
        self.memory.append(allocation)
        return allocation.start

    def __dealloc__(self):
        free(self.machine.signatures.instances)

    @property
    def rows_run(self):
        """In loops, so far: a measure of cost that does not depend on the clock."""
        return self.machine.work

    cdef int require_sort(self, int stage_count) except -1:
        if self.machine.layout.unit_count and self.machine.layout.stage_count != stage_count:
            raise ValueError("these tables are of another sort")
        return 0

    cdef int check_finished(self) except -1:
        if self.machine.exhausted or self.machine.signatures.overflowed:
            raise InputError("a sentence takes too long to judge in this position: split it up, or look less far ahead")
        return 0


cdef class Allocation:
    cdef void *start

    def __cinit__(self, size_t size):
        self.start = calloc(size + 1, 1)
        if self.start == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.start)
