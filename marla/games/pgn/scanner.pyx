"""Finds the games in PGN text, and splits each into tags, main line, notes and end marker. It knows no chess."""

import re

from marla.games.pgn.cursor cimport ELLIPSIS, END, Cursor, is_digit, is_letter, is_sign, peek

from marla.games.pgn.game import BadGameError

cdef enum:
    LONGEST_LOOSE_TAG = 4096
    LONGEST_OPENING_LINE = 200
    OPENING_MOVES = 3

cdef object ESCAPE = re.compile(r'\\(["\\])')
cdef object DAMAGED_TAG = re.compile(r"""\[\s*+([\w-]++)\s*+(?:"([^"]*+)"|'([^"]*)'\s*+\]|([^"\]]*+)\])\s*+""")
cdef object DAMAGED_OPENING = re.compile(rb"(?=.*[A-Ha-h][1-8])1\. *\S+ +\S+ +2\.")
cdef object BARE_COMMAND = re.compile(rb"\[[%#][^][(){};\n]*\]")
cdef frozenset REMARKS = frozenset(
    "e.p ep ch check mate checkmate stalemate white black resigns resigned draw drawn agreed tn rr".split()
)
cdef dict TAGS_THAT_MATTER = {"fen": "FEN", "result": "Result", "variant": "Variant"}


cdef class GameText:
    """Offsets count from the start of `text`."""

    cdef readonly str text
    cdef readonly Py_ssize_t line
    cdef readonly dict tags
    cdef readonly list words  # the main line, in outline characters, without numbers and signs
    cdef readonly list offsets  # where each word begins
    cdef readonly list numbers  # (move number, plies before it)
    cdef readonly list notes  # (plies before it, start, end)
    cdef public str marker  # the end marker, in outline characters
    cdef readonly bint ends_file
    cdef readonly bint ends_line
    cdef readonly object fault

    def __cinit__(self):
        self.tags = {}
        self.words = []
        self.offsets = []
        self.numbers = []
        self.notes = []


cdef class Scanner(Cursor):
    cdef readonly bint saw_prose
    cdef bint is_last_piece
    cdef bint is_lost
    cdef Py_ssize_t settled  # the text before this is done with
    cdef Py_ssize_t lines_settled
    cdef GameText game
    cdef Py_ssize_t start
    cdef int depth  # how many variations are open
    cdef Py_ssize_t variation_start
    cdef int last_number

    def feed(self, str text, bint is_last_piece):
        # A settled character is kept, or the middle of a line would be taken for the start of the text.
        self.extend(max(self.settled - 1, 0), text)
        self.settled = min(self.settled, 1)
        self.is_last_piece = is_last_piece

    @property
    def line(self):
        return self.lines_settled + 1

    @property
    def pending(self):
        """How much text is waiting for the end of its game."""
        return self.size - self.settled

    def abandon_game(self):
        """Drops text until a blank line and a tag."""
        self.settle(self.size)
        self.is_lost = True

    def next_game(self):
        """The next game, or None if there is none in the text so far."""
        self.at = self.settled
        self.starved = False
        if self.is_lost and not self.find_way() or not self.skip_to_game():
            return None
        self.game = GameText()
        self.start = self.settled
        self.read_tags()
        cdef Py_ssize_t end = self.read_movetext()
        if self.must_wait():
            return None
        self.game.text = self.text[self.start:end]
        self.game.line = self.line
        self.settle(end)
        return self.game

    cdef bint must_wait(self) noexcept:
        return self.starved and not self.is_last_piece

    cdef int settle(self, Py_ssize_t end) except -1:
        self.lines_settled += self.outline.count(b"\n", self.settled, end)
        self.settled = end
        return 0

    cdef int reject(self, str cause, str detail, Py_ssize_t place) except -1:
        """Notes the first fault. Scanning goes on, to find where the game ends."""
        if self.game.fault is None:
            self.game.fault = BadGameError(cause, detail, place - self.start)
        return 0

    # Between games

    cdef bint find_way(self) except -1:
        cdef Py_ssize_t found = self.outline.find(b"\n\n[", self.settled)
        self.is_lost = found < 0
        self.settle(max(self.settled, self.size - 2) if self.is_lost else found)
        self.at = self.settled
        return not self.is_lost

    cdef bint skip_to_game(self) except -1:
        cdef Py_ssize_t comments = -1  # those just before bare moves are part of the game
        while True:
            self.skip_blanks()
            if self.at >= self.size:
                return False
            if self.is_tag(self.at) or self.opens_movetext(self.at):
                break
            if peek(self, self.at) == c"{":
                comments = self.at if comments < 0 else comments
                if self.comment_end(self.at) < 0:
                    break  # to be reported, since it may have swallowed a game
                self.at = self.comment_end(self.at)
                continue
            comments = -1
            self.skip_prose()
            if self.must_wait():
                return False
            self.saw_prose = True
            self.settle(self.at)
        if comments >= 0 and not self.is_tag(self.at):
            self.at = comments
        if self.must_wait():
            return False
        self.settle(self.at)
        return True

    cdef void skip_prose(self) noexcept:
        """Skips to the end of the line, or to a tag that is glued to something such as `<pre>`."""
        cdef bint is_comment = peek(self, self.at) == c";"
        self.at += 1
        while peek(self, self.at) != c"\n" and self.at < self.size:
            if not is_comment and peek(self, self.at - 1) not in b" ('\"`" and self.is_tag(self.at):
                return
            self.at += 1

    cdef bint opens_movetext(self, Py_ssize_t index) except -1:
        """Tells a game with no tags from prose that happens to begin with a number or a square."""
        cdef bint numbered = is_digit(peek(self, index))
        cdef Py_ssize_t first = index
        cdef int moves = 0
        while moves < OPENING_MOVES and index < first + LONGEST_OPENING_LINE:
            index = self.after_number(index)
            if peek(self, index) == c")" and numbered:
                index = self.after_spaces(index + 1)
            if peek(self, index) in b"{($;[\0" or self.result_end(index):
                return moves >= (1 if numbered else 2)
            if not self.is_move(index):
                break
            moves += 1
            index = self.after_blanks(self.word_end(index))
        if moves == OPENING_MOVES or not numbered or self.number_at(first) != 1:
            return moves == OPENING_MOVES
        index = first
        while index < first + LONGEST_OPENING_LINE and peek(self, index) not in b"\n\0":
            index += 1
        return DAMAGED_OPENING.match(self.outline, first, index) is not None

    # Tags

    cdef int read_tags(self) except -1:
        cdef Py_ssize_t end = self.at
        cdef Py_ssize_t name_start
        cdef int line_ends = 0
        while peek(self, self.at) == c"[":
            name_start = self.after_spaces(self.at + 1)
            if not is_letter(peek(self, name_start)) and peek(self, name_start) != END:
                break
            name = self.text[name_start:self.name_end(name_start)]
            if name in self.game.tags and (line_ends > 1 or name == "Event"):
                break
            self.read_tag(name, self.after_spaces(name_start + len(name)))
            end = self.at
            line_ends = self.skip_to_next_tag()
        self.at = end
        return 0

    cdef int skip_to_next_tag(self) noexcept:
        cdef int line_ends = self.skip_blanks()
        cdef Py_ssize_t end
        while peek(self, self.at) in b";{":
            end = self.line_end(self.at) if peek(self, self.at) == c";" else self.comment_end(self.at)
            if end < 0:
                break
            self.at = end
            line_ends = max(line_ends, self.skip_blanks())
        return line_ends

    cdef int read_tag(self, str name, Py_ssize_t opening) except -1:
        cdef Py_ssize_t closing = self.closing_quote(opening) if peek(self, opening) == c'"' else 0
        if not closing:
            return self.read_damaged_tag()
        value = self.text[opening + 1:closing]
        self.set_tag(name, ESCAPE.sub(r"\1", value) if "\\" in value else value)
        self.at = self.after_spaces(closing + 1) + 1
        return 0

    cdef Py_ssize_t closing_quote(self, Py_ssize_t opening) noexcept:
        cdef Py_ssize_t index = opening + 1
        while peek(self, index) not in b'"\n\0':
            index += 2 if peek(self, index) == c"\\" and peek(self, index + 1) in b'"\\' else 1
        if self.closes_tag(index):
            return index
        # Many programs escape nothing, and mail wraps long lines.
        cdef Py_ssize_t first = 0
        cdef Py_ssize_t following
        for index in range(opening + 1, opening + LONGEST_LOOSE_TAG):
            if self.closes_tag(index):
                following = self.after_spaces(self.after_spaces(index + 1) + 1)
                if peek(self, following) in b"\n\0" or self.is_tag(following):
                    return index
                first = first or index
            elif peek(self, index) == END or peek(self, index) == c"\n" and (first or not self.continues_tag(index)):
                break
        return first

    cdef bint closes_tag(self, Py_ssize_t index) noexcept:
        return peek(self, index) == c'"' and peek(self, self.after_spaces(index + 1)) == c"]"

    cdef bint continues_tag(self, Py_ssize_t line_end) noexcept:
        cdef Py_ssize_t index = self.after_spaces(line_end + 1)
        while peek(self, index) not in b'["\n\0':
            index += 1
        return self.closes_tag(index)

    cdef int read_damaged_tag(self) except -1:
        cdef Py_ssize_t end = self.line_end(self.at)
        parts = DAMAGED_TAG.fullmatch(self.text, self.at, end) if end - self.at < LONGEST_LOOSE_TAG else None
        if parts:
            self.set_tag(parts[1], parts[parts.lastindex].strip())
        elif end == self.size:
            self.reject("truncated", "the file ends inside a tag", self.at)
        else:
            self.reject("damaged tag", "its quotes or brackets are not closed", self.at)
        self.at = end
        return 0

    cdef int set_tag(self, str name, str value) except -1:
        standard_name = TAGS_THAT_MATTER.get(name.lower())
        if standard_name and self.game.tags.get(standard_name, value) != value:
            self.reject("damaged tag", f"there are two {standard_name} tags, and they differ", self.at)
        self.game.tags[standard_name or name] = value.replace("\n", " ")
        return 0

    # Movetext

    cdef Py_ssize_t read_movetext(self) except -1:
        """Returns where the game's text ends."""
        cdef Py_ssize_t end
        cdef int line_ends
        self.depth = self.last_number = 0
        while True:
            end = self.at
            line_ends = self.skip_blanks()
            if self.at >= self.size or self.is_tag(self.at) or line_ends and self.restarts_numbering(line_ends):
                break
            if self.depth == 0 and self.result_end(self.at):
                if self.read_marker():
                    return self.at
            else:
                self.read_token()
        if self.depth:
            self.reject("unclosed variation", 'a "(" has no ")"', self.variation_start)
        self.game.ends_file = self.at >= self.size
        self.game.ends_line = line_ends > 0
        return end

    cdef bint restarts_numbering(self, int line_ends) except -1:
        """Whether a new game with no tags begins here, though the last had no end marker."""
        if not self.after(self.at, b"1.") or len(self.game.words) < 2:
            return False
        cdef char following = peek(self, self.after_spaces(self.at + 2))
        if following == c"." or following == ELLIPSIS:
            return False
        if self.depth:
            return line_ends > 1 and not self.game.tags and len(self.game.words) > 2
        return line_ends > 1 or self.last_number > 1 or not self.game.tags

    cdef bint read_marker(self) except -1:
        """Returns whether the game really is over."""
        cdef Py_ssize_t end = self.result_end(self.at)
        self.game.marker = self.outline[self.at:end].replace(b"\3", b"").decode().replace("\1", "1/2")
        self.at = end
        cdef Py_ssize_t following = self.after_spaces(end)
        if peek(self, following) == c"{" and self.comment_end(following) > 0:
            self.at = self.comment_end(following)
            self.note(following, self.at)
        if not self.moves_go_on(self.at):
            return True
        self.reject("misplaced result", "more moves follow the result", end)
        return False

    cdef bint moves_go_on(self, Py_ssize_t index) except -1:
        cdef Py_ssize_t following = self.after_blanks(index)
        if is_digit(peek(self, following)):
            return self.number_at(following) > 1 and self.is_move(self.after_number(following))
        return self.last_number > 0 and following == self.after_spaces(index) and self.is_move(following)

    cdef int read_token(self) except -1:
        cdef Py_ssize_t start = self.at
        cdef char character = peek(self, start)
        self.at += 1
        if character == c"{":
            self.read_comment(start)
        elif character in b";$":
            self.at = self.line_end(start) if character == c";" else self.after_digits(self.at)
            self.note(start, self.at)
        elif character == c"(":
            self.variation_start = self.variation_start if self.depth else start
            self.depth += 1
        elif character == c")":
            self.close_variation(start)
        elif character == c"}":
            self.reject("stray brace", 'a "}" closes no comment; braces do not nest', start)
        elif self.depth:
            self.at = max(self.at, self.word_end(start))
        elif c"1" <= character <= c"9":
            self.read_number(start)
        elif character == c"[" and peek(self, self.at) in b"%#":
            self.skip_command()
        elif character != c"." and character != ELLIPSIS:
            self.read_word(start)
        return 0

    cdef int note(self, Py_ssize_t start, Py_ssize_t end) except -1:
        if self.depth == 0:
            self.game.notes.append((len(self.game.words), start - self.start, end - self.start))
        return 0

    cdef int read_comment(self, Py_ssize_t start) except -1:
        cdef Py_ssize_t end = self.comment_end(start)
        if end < 0:
            cut = ", or the file is truncated" if -end >= self.size else ""
            self.reject("unclosed comment", f'a "{{" has no "}}"{cut}', start)
        self.at = abs(end)
        return self.note(start, self.at)

    cdef int close_variation(self, Py_ssize_t start) except -1:
        if self.depth == 0:
            return self.reject("stray parenthesis", 'a ")" closes no variation', start)
        self.depth -= 1
        return self.note(self.variation_start, self.at)

    cdef void skip_command(self) noexcept:
        """A `[%clk 0:09:58]` or a diagram's `[#]` that has lost its braces."""
        while peek(self, self.at) not in b"]\n\0":
            self.at += 1
        self.at += peek(self, self.at) == c"]"

    cdef int read_number(self, Py_ssize_t start) except -1:
        self.last_number = self.number_at(start)
        self.game.numbers.append((self.last_number, len(self.game.words)))
        self.at = self.after_digits(start)
        self.at += peek(self, self.at) == c")"
        return 0

    cdef int read_word(self, Py_ssize_t start) except -1:
        self.at = max(self.at, self.word_end(self.at if peek(self, start) == c"<" else start))
        cdef Py_ssize_t end = self.at
        while end > start and is_sign(peek(self, end - 1)):
            end -= 1
        word = self.word(start, end)
        if not word or not is_digit(peek(self, end - 1)):
            word = self.without_remarks(word) if word else "--" if self.word(start, self.at) == "--" else ""
        if word:
            self.game.words.append(word)
            self.game.offsets.append(start - self.start)
        while peek(self, end) in b"+#" and word and peek(self, end + 1) not in b"-=/":
            end += 1
        return self.note(end, self.at) if end < self.at and word != "--" else 0

    cdef int read_variation_token(self) except -1:
        cdef Py_ssize_t start = self.at
        cdef char character = peek(self, start)
        cdef Py_ssize_t words = len(self.game.words), notes = len(self.game.notes)
        command = BARE_COMMAND.match(self.outline, start) if character == c"[" else None
        if command or character in b"()" or self.result_end(start):
            self.at = command.end() if command else self.result_end(start) or start + 1
            return self.note(start, self.at)
        if character == c"[":
            self.at += 1
            return self.read_word(start)
        self.read_token()
        if is_digit(character) and peek(self, self.at - 1) == c")" and len(self.game.words) == words:
            self.at -= 1
        elif is_letter(character) and len(self.game.words) == words and self.word(start, start + 2) not in ("e.", "ep"):
            del self.game.notes[notes:]
            self.note(start, self.at)
        return 0

    cdef str without_remarks(self, str word):
        """Drops "e.p.", "resigns", a novelty's "N" and the like."""
        if word.lower() in REMARKS:
            return ""
        if word in ("N", "D"):
            # In "N f3" it would be a knight, and to drop it would leave a pawn's move.
            return word if peek(self, self.after_blanks(self.at)) in b"abcdefghx" else ""
        if word.endswith(("ep", "e.p", "ch", "N")):
            return re.sub(r"(?:(?<=[36])[+/]?e\.?p|(?<=[1-8])ch|(?<=[2-7O])[+!?]*N|[+!?]+N)$", "", word)
        return word


def scan_variation(str text):
    """Reads it as a main line, in which each parenthesis, result and word such as "resigns" is a note."""
    cdef Scanner scanner = Scanner()
    scanner.feed(text, True)
    scanner.game = GameText()
    scanner.game.text = text
    while scanner.at < scanner.size:
        scanner.read_variation_token()
        scanner.skip_blanks()
    return scanner.game
