"""Records which moves a piece of advice signs, and answers what later maxims ask about it."""

cdef enum:
    MOST_INSTANCES = 1 << 20


cdef void forget_signatures(Signatures *signatures) noexcept nogil:
    cdef const Advice *advice
    cdef int index
    for index in range(signatures.fired_count):
        advice = &signatures.layout.advice[signatures.fired[index]]
        clear_moves(&signatures.moves[signatures.fired[index]])
        if signatures.layout.listens:
            clear_moves(&signatures.said_by[2 * advice.production + advice.warns])
        if advice.slot_count > 1:
            clear_moves(&signatures.case_tables[advice.case_table].chosen)
    memset(signatures.said_once, 0, sizeof(signatures.said_once))
    memset(signatures.said_twice, 0, sizeof(signatures.said_twice))
    memset(signatures.settled_men, 0, sizeof(signatures.settled_men))
    signatures.fired_count = signatures.settled_place_count = signatures.instance_count = 0
    signatures.overflowed = False


cdef void sign(Signatures *signatures, int number, const MoveSet *moves, const Crux *crux,
               const uint64_t *registers) noexcept nogil:
    """The moves must not be none."""
    cdef const Advice *advice = &signatures.layout.advice[number]
    if not any_move(&signatures.moves[number]):
        signatures.fired[signatures.fired_count] = number
        signatures.fired_count += 1
    signatures.moves[number] = moves_or(&signatures.moves[number], moves)
    if signatures.layout.listens:
        announce(signatures, advice, moves)
    if advice.settles and crux.count:
        settle(signatures, advice.grade, registers[crux.squares[0]], crux.men & 1)
    if advice.keeps_at_it and not advice.warns and signatures.offers != NULL:
        offer(signatures.offers, advice.production, moves, crux, registers)
    if signatures.tracing:
        trace(signatures, number, moves, crux, registers)


cdef void announce(Signatures *signatures, const Advice *advice, const MoveSet *moves) noexcept nogil:
    cdef MoveSet *own = &signatures.said_by[2 * advice.production + advice.warns]
    cdef MoveSet news = moves_and_not(moves, own)
    cdef MoveSet echoes = moves_and(&news, &signatures.said_once[advice.warns])
    signatures.changed |= any_move(&news)
    signatures.said_twice[advice.warns] = moves_or(&signatures.said_twice[advice.warns], &echoes)
    signatures.said_once[advice.warns] = moves_or(&signatures.said_once[advice.warns], &news)
    own[0] = moves_or(own, &news)


cdef MoveSet said_by_others(const Signatures *signatures, int production, bint warns) noexcept nogil:
    cdef MoveSet others = moves_and_not(&signatures.said_once[warns], &signatures.said_by[2 * production + warns])
    return moves_or(&others, &signatures.said_twice[warns])


cdef void choose_case(Signatures *signatures, int number, const MoveSet *moves, uint64_t case) noexcept nogil:
    cdef const Advice *advice = &signatures.layout.advice[number]
    cdef MoveSet left = moves[0]
    cdef int index = 0
    if advice.slot_count == 1 or case >= <uint64_t>advice.slot_count:
        return
    cdef CaseTable *table = &signatures.case_tables[advice.case_table]
    while pop_move(&left, &index):
        if not has_move(&table.chosen, index) or case > table.cases[index]:
            add_move(&table.chosen, index)
            table.cases[index] = case


# "and that settles it"

cdef void settle(Signatures *signatures, int grade, Bitboard squares, bint is_man) noexcept nogil:
    cdef int index, count = signatures.settled_place_count
    if is_man:
        signatures.settled_men[grade] |= squares
        return
    for index in range(count):
        if signatures.settled_places[index] == squares:
            return
    if count < MOST_SETTLED_PLACES:
        signatures.settled_places[count], signatures.settled_place_grades[count] = squares, grade
        signatures.settled_place_count += 1


cdef Bitboard settled(const Signatures *signatures, int grade, bint men) noexcept nogil:
    """The men, or else the squares, that a higher grade has used up."""
    cdef Bitboard squares = 0
    cdef int index
    if men:
        for index in range(grade):
            squares |= signatures.settled_men[index]
        return squares
    for index in range(signatures.settled_place_count):
        if signatures.settled_place_grades[index] < grade and not several(signatures.settled_places[index]):
            squares |= signatures.settled_places[index]
    return squares


cdef uint64_t settled_regions(const Signatures *signatures, int grade, const Regions *regions) noexcept nogil:
    cdef uint64_t items = 0
    cdef int index, item
    for index in range(signatures.settled_place_count):
        if signatures.settled_place_grades[index] < grade:
            for item in range(regions.count):
                items |= <uint64_t>(regions.masks[item] == signatures.settled_places[index]) << item
    return items


# "and keep at it"

cdef void offer(Offers *offers, int production, const MoveSet *moves, const Crux *crux,
                const uint64_t *registers) noexcept nogil:
    cdef Line line
    cdef int index
    memset(&line, 0, sizeof(Line))
    line.production, line.men = production, crux.men
    for index in range(crux.count):
        line.items[index] = registers[crux.items[index]]
    for index in range(offers.count):
        if memcmp(&offers.lines[index], &line, sizeof(Line)) == 0:
            offers.moves[index] = moves_or(&offers.moves[index], moves)
            return
    if offers.count < MOST_LINES:
        offers.lines[offers.count], offers.moves[offers.count] = line, moves[0]
        offers.count += 1


cdef uint64_t lines_of(const Signatures *signatures, int production) noexcept nogil:
    cdef uint64_t lines = 0
    cdef int index
    for index in range(signatures.lines.count if signatures.lines != NULL else 0):
        if signatures.lines.lines[index].production == production:
            lines |= bit(index)
    return lines


cdef uint64_t line_item(const Signatures *signatures, uint64_t line, int place) noexcept nogil:
    return signatures.lines.lines[lowest_square(line)].items[place] if line and signatures.lines != NULL else 0


cdef void trace(Signatures *signatures, int advice, const MoveSet *moves, const Crux *crux,
                const uint64_t *registers) noexcept nogil:
    cdef Instance *instance
    cdef int index, room = 2 * signatures.instance_room + 256
    if signatures.instance_count == signatures.instance_room:
        instance = <Instance *>realloc(signatures.instances, room * sizeof(Instance)) if room < MOST_INSTANCES else NULL
        if instance == NULL:
            signatures.overflowed = True
            return
        signatures.instances, signatures.instance_room = instance, room
    instance = &signatures.instances[signatures.instance_count]
    signatures.instance_count += 1
    instance.advice, instance.moves, instance.crux_count = advice, moves[0], crux.count
    for index in range(crux.count):
        instance.crux[index] = registers[crux.squares[index]]
