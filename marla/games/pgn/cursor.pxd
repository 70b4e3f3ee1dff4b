"""A place in PGN text that arrives in pieces, and what stands there."""

cdef enum:  # outline characters that stand for no ASCII one
    END = 0
    HALF = 1
    ELLIPSIS = 2
    INVISIBLE = 3
    UNKNOWN = 127


cdef class Cursor:
    cdef str text
    cdef bytes outline  # one ASCII character for each of the text's, with the meaning that it has in a move
    cdef const char *data
    cdef Py_ssize_t size
    cdef Py_ssize_t at
    cdef bint starved  # something past the end was looked at, so more text could change what was found

    cdef int extend(self, Py_ssize_t keep_from, str more) except -1
    cdef int skip_blanks(self) noexcept
    cdef Py_ssize_t after_spaces(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t after_blanks(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t after_digits(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t after_number(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t after(self, Py_ssize_t index, const char *expected) noexcept
    cdef Py_ssize_t line_end(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t word_end(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t name_end(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t result_end(self, Py_ssize_t index) noexcept
    cdef Py_ssize_t comment_end(self, Py_ssize_t index) noexcept
    cdef int number_at(self, Py_ssize_t index) noexcept
    cdef bint is_tag(self, Py_ssize_t index) noexcept
    cdef bint is_move(self, Py_ssize_t index) noexcept
    cdef str word(self, Py_ssize_t start, Py_ssize_t end)


cdef inline char peek(Cursor cursor, Py_ssize_t index) noexcept:
    """The only way to the outline, so that nothing is read past its end."""
    if <size_t>index < <size_t>cursor.size:
        return cursor.data[index]
    cursor.starved = True
    return END


cdef inline bint is_digit(char character) noexcept:
    return c"0" <= character <= c"9"


cdef inline bint is_letter(char character) noexcept:
    return c"a" <= character | 0x20 <= c"z"


cdef inline bint is_sign(char character) noexcept:
    """Checks, and signs of a move's or a position's worth."""
    return character in b"+#!?=/-~.:"
