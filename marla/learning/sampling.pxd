"""A sample of a position's moves, which stands for them all in the softmax.

Each move is drawn with a chance that grows with its probability by a cheap guide, and the move played is always kept.
A drawn move's handicap, minus the log of that chance, is added to its weight. The weights that best tell the move
played from the sample are then those that best tell it from all the moves (McFadden's correction), whatever the guide.
"""

from libc.math cimport INFINITY, exp, log
from libc.stdint cimport uint64_t

from marla.kernel.move_sets cimport MoveSet, add_move, clear_moves
from marla.kernel.moves cimport MAX_MOVES
from marla.kernel.productions cimport Guidance
from marla.kernel.program cimport Layout


cdef inline bint judges_moves_apart(const Layout *layout) noexcept nogil:
    """Whether what is said of one move never depends on what was said of another."""
    cdef int advice
    for advice in range(layout.advice_count):
        if layout.advice[advice].settles:
            return False
    return not (layout.listens or layout.has_lines_of_play)


cdef inline void find_chances(const Guidance *guidance, const double *handicaps, double *chances) noexcept nogil:
    cdef double mass = 0, best = -INFINITY
    cdef int index
    for index in range(guidance.count):
        best = max(best, guidance.weights[index] + handicaps[index])
    for index in range(guidance.count):
        chances[index] = exp(guidance.weights[index] + handicaps[index] - best)
        mass += chances[index]
    for index in range(guidance.count):
        chances[index] /= mass


cdef inline double uniform(uint64_t *state) noexcept nogil:
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return (state[0] >> 11) / 9007199254740992.0


cdef inline double chance_of_draw(double probability) noexcept nogil:
    """About seven moves a position. The floor keeps the moves that the guide is blind to, such as sound sacrifices."""
    return min(1.0, 0.06 + 6.5 * probability)


cdef inline void draw_moves(
    const Guidance *guide, int played, uint64_t seed, MoveSet *passed_over, double *handicaps
) noexcept nogil:
    cdef double chances[MAX_MOVES]
    cdef double chance
    cdef int index
    for index in range(guide.count):
        handicaps[index] = 0
    find_chances(guide, handicaps, chances)
    clear_moves(passed_over)
    for index in range(guide.count):
        chance = chance_of_draw(chances[index])
        handicaps[index] = -log(chance)
        if uniform(&seed) >= chance and index != played:
            handicaps[index] = -INFINITY
            add_move(passed_over, index)
