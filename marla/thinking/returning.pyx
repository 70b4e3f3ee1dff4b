"""An adviser for a search that keeps returning to the position on the board."""

from marla.kernel.machine.signatures cimport Lines
from marla.kernel.productions cimport Adviser
from marla.kernel.record cimport Record


cdef class ReturningAdviser(Adviser):
    """A plain adviser would go through the whole game again each time, to find the lines of play in force."""

    cdef Lines marked_lines[2]
    cdef Record marked
    cdef int marked_plies

    def mark(self, Record record not None):
        self.catch_up(record)
        self.marked_lines[0], self.marked_lines[1] = self.lines[0], self.lines[1]
        self.marked, self.marked_plies = record, record.plies

    def return_to_mark(self):
        """Takes the marked record back too."""
        if self.marked is not None:
            self.marked.plies = min(self.marked.plies, self.marked_plies)
            self.seen.plies = min(self.seen.plies, self.marked_plies)
            self.lines[0], self.lines[1] = self.marked_lines[0], self.marked_lines[1]
