from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize

from marla.games.replay cimport WrittenMove, parse_written

from marla.text import tidy

cdef enum:
    LONGEST_WORD = 40
    LONGEST_NUMBER = 5
    LONGEST_GAP = 256  # the most that a lookahead crosses, so that no text takes quadratic time

cdef dict MEANINGS = {
    "½": HALF,
    "…": ELLIPSIS,
    **dict.fromkeys("♙♟\ufe0e\ufe0f", INVISIBLE),
    **dict.fromkeys("±∓⩲⩱∞⯹□■→↑⇆⇄⇔∆Δ⨀⊙○⊕⌓†‡‼⁇⁉⁈≤≥≈²³¹µ÷©ƒ™", ord("!")),
    **dict(zip("♔♕♖♗♘♚♛♜♝♞×", b"KQRBNKQRBNx")),
    # Figurines as they come out of ChessBase's fonts
    **dict(zip("¢£¦¥¤\ue024\ue025\ue026\ue027\ue028", b"KQRBNKQRBN")),
    # Russian and Ukrainian piece letters, the king being "Кр", and the letters that look Latin
    **dict(zip("ФЛТСКрОасех", b"QRRBNpOacex")),
}


cdef char meaning_of(Py_UCS4 character) except -1:
    if character in MEANINGS:
        return MEANINGS[character]
    plain = tidy(character)
    return INVISIBLE if not plain else ord(plain) if plain.isascii() else UNKNOWN


cdef bytes outline_of(str text):
    cdef bytes outline = PyBytes_FromStringAndSize(NULL, len(text))
    cdef char *next_character = PyBytes_AS_STRING(outline)
    cdef Py_UCS4 character
    for character in text:
        if " " <= character <= "~" or character == "\n":
            next_character[0] = <char>character
        elif character < " ":
            next_character[0] = c" " if character in "\t\x1a" else UNKNOWN
        else:
            next_character[0] = meaning_of(character)
        next_character += 1
    return outline


cdef class Cursor:
    def __cinit__(self):
        self.text = ""
        self.outline = b""

    cdef int extend(self, Py_ssize_t keep_from, str more) except -1:
        self.text = self.text[keep_from:] + more
        self.outline = self.outline[keep_from:] + outline_of(more)
        self.data = self.outline
        self.size = len(self.outline)
        self.at = 0
        return 0

    cdef int skip_blanks(self) noexcept:
        """Moves on to the next thing that has a meaning, and counts the line ends on the way."""
        cdef int line_ends = 0
        cdef bint begins_line = self.at == 0
        cdef char character
        while True:
            character = peek(self, self.at)
            if character == c"\n":
                line_ends += 1
                begins_line = True
            elif begins_line and character == c"%":  # PGN's escape
                self.at = self.line_end(self.at)
                continue
            elif not (character in b" ," or character == INVISIBLE or begins_line and character == c">"):
                return line_ends
            self.at += 1

    cdef Py_ssize_t after_spaces(self, Py_ssize_t index) noexcept:
        while peek(self, index) == c" " or peek(self, index) == INVISIBLE:
            index += 1
        return index

    cdef Py_ssize_t after_blanks(self, Py_ssize_t index) noexcept:
        cdef Py_ssize_t limit = index + LONGEST_GAP
        while index < limit and (peek(self, index) in b" \n," or peek(self, index) == INVISIBLE):
            index += 1
        return index

    cdef Py_ssize_t after_digits(self, Py_ssize_t index) noexcept:
        while is_digit(peek(self, index)):
            index += 1
        return index

    cdef Py_ssize_t after_number(self, Py_ssize_t index) noexcept:
        """The index after a move number with its dots, if one stands here."""
        if peek(self, index) == c"0" or self.result_end(index):
            return index
        index = self.after_digits(index)
        cdef Py_ssize_t limit = index + LONGEST_GAP
        while index < limit and (peek(self, index) in b". \n" or peek(self, index) == ELLIPSIS):
            index += 1
        return index

    cdef Py_ssize_t after(self, Py_ssize_t index, const char *expected) noexcept:
        """The index after the expected characters, or 0."""
        while expected[0]:
            if peek(self, index) != expected[0]:
                return 0
            index += 1
            expected += 1
        return index

    cdef Py_ssize_t line_end(self, Py_ssize_t index) noexcept:
        while peek(self, index) != c"\n" and index < self.size:
            index += 1
        return index

    cdef Py_ssize_t word_end(self, Py_ssize_t index) noexcept:
        cdef Py_ssize_t start = index
        cdef char character
        while True:
            character = peek(self, index)
            if character == c"(" and is_letter(peek(self, index + 1)) and peek(self, index + 2) == c")":
                index += 2  # a promotion, "e8(Q)"
            elif character in b" \n\0,{}()[];$*<":
                return index
            elif character in b"+#!?" and is_digit(peek(self, index + 1)):
                return index + 1
            elif (character in b"01" or character == HALF) and index > start + 1 and is_joined_result(self, index):
                return index
            index += 1

    cdef Py_ssize_t name_end(self, Py_ssize_t index) noexcept:
        while is_letter(peek(self, index)) or is_digit(peek(self, index)) or peek(self, index) in b"_+#=:-.":
            index += 1
        return index

    cdef Py_ssize_t result_end(self, Py_ssize_t index) noexcept:
        """The index after a game's end marker, or 0."""
        cdef Py_ssize_t end = 0
        cdef char first = peek(self, index)
        if first == c"*":
            return index + 1
        if first != c"0" and first != c"1" and first != HALF:
            return 0
        cdef Py_ssize_t half = half_end(self, index)
        cdef Py_ssize_t dash = self.after_spaces(half or index + 1)
        cdef Py_ssize_t second
        if peek(self, dash) in b"-:":
            second = self.after_spaces(dash + 1)
            end = half_end(self, second) or self.after(second, b"1")
            if not end and (half or first == c"1"):
                end = self.after(second, b"0")
        end = end or half
        if peek(self, end) == c"." and peek(self, end - 1) == c"5" and not half:  # castling, as in "0-0,5. d4"
            return 0
        return 0 if is_digit(peek(self, end)) or peek(self, end) == c"-" else end

    cdef Py_ssize_t comment_end(self, Py_ssize_t index) noexcept:
        """The index after the closing brace. If there is none, minus the index where the next game begins."""
        cdef Py_ssize_t first_tag = 0
        cdef bint after_blank_line = False
        cdef char character
        while True:
            index += 1
            character = peek(self, index)
            if character == c"}":
                return index + 1
            # A comment may quote a tag, but if another comment then opens, this one was never closed.
            if character == END or character == c"{" and first_tag:
                return -(first_tag or index)
            if character == c"\n":
                index = self.after_spaces(index + 1)
                if self.is_tag(index):
                    first_tag = first_tag or index
                    if after_blank_line and self.after(index, b"[Event "):
                        return -first_tag
                after_blank_line = peek(self, index) == c"\n"
                index -= 1

    cdef int number_at(self, Py_ssize_t index) noexcept:
        cdef int number = 0
        for index in range(index, min(self.after_digits(index), index + LONGEST_NUMBER)):
            number = 10 * number + peek(self, index) - c"0"
        return number

    cdef bint is_tag(self, Py_ssize_t index) noexcept:
        if peek(self, index) != c"[":
            return False
        index = self.after_spaces(index + 1)
        if peek(self, index) == END:
            return True
        return is_letter(peek(self, index)) and peek(self, self.after_spaces(self.name_end(index))) in b"\"'\0"

    cdef bint is_move(self, Py_ssize_t index) noexcept:
        """Whether the word here looks like a move, whatever its piece letter."""
        cdef WrittenMove written
        cdef bytes letters = self.word(index, self.word_end(index)).encode().rstrip(b"+#!?=/-~.:")
        for letters in (letters, letters[1:], letters[2:] if letters.startswith(b"Np") else b""):
            if parse_written(letters, len(letters), &written) and (written.castling or not letters.isalpha()):
                return True
        return False

    cdef str word(self, Py_ssize_t start, Py_ssize_t end):
        cdef char letters[LONGEST_WORD]
        cdef int count = 0
        cdef Py_ssize_t index
        for index in range(start, min(end, start + LONGEST_WORD)):
            if peek(self, index) != INVISIBLE:
                letters[count] = peek(self, index)
                count += 1
        return letters[:count].decode("ascii")


cdef bint is_joined_result(Cursor cursor, Py_ssize_t index) noexcept:
    """Finds a result joined to a move, as in "Nxg51-0". A digit after a file's letter, or in "0-0", is the move's."""
    cdef char previous = peek(cursor, index - 1)
    if c"a" <= previous <= c"h" or previous == c"-" and peek(cursor, index) == c"0":
        return False
    return cursor.result_end(index) != 0


cdef Py_ssize_t half_end(Cursor cursor, Py_ssize_t index) noexcept:
    if peek(cursor, index) == HALF:
        return index + 1
    return cursor.after(index, b"1/2") or cursor.after(index, b"0.5") or cursor.after(index, b"0,5")
