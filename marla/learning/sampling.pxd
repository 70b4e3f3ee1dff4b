"""A sample of a position's moves, which stands for them all in the softmax.

Each move is sampled with a probability that grows with its probability under a cheap guide, and the move played is
always kept. McFadden's correction, minus the log of the sampling probability, is added to a sampled move's logit. The
fit to the sample is then a consistent estimate of the fit to all the moves, whatever the guide.
"""

from libc.math cimport INFINITY, exp, log
from libc.stdint cimport uint64_t

from marla.kernel.board.move_sets cimport MoveSet, add_move, clear_moves
from marla.kernel.board.moves cimport MAX_MOVES
from marla.kernel.productions cimport Guidance
from marla.kernel.program cimport Layout


cdef inline bint judges_moves_apart(const Layout *layout) noexcept nogil:
    """Whether what is said of one move never depends on what was said of another."""
    cdef int advice
    for advice in range(layout.advice_count):
        if layout.advice[advice].settles:
            return False
    return not (layout.listens or layout.has_lines_of_play)


cdef inline void find_probabilities(
    const Guidance *guidance, const double *corrections, double *probabilities
) noexcept nogil:
    cdef double mass = 0, best = -INFINITY
    cdef int index
    for index in range(guidance.count):
        best = max(best, guidance.weights[index] + corrections[index])
    for index in range(guidance.count):
        probabilities[index] = exp(guidance.weights[index] + corrections[index] - best)
        mass += probabilities[index]
    for index in range(guidance.count):
        probabilities[index] /= mass


cdef inline double uniform(uint64_t *state) noexcept nogil:
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return (state[0] >> 11) / 9007199254740992.0


cdef inline double sampling_rate(double probability) noexcept nogil:
    """About seven moves a position. The floor keeps the moves that the guide is blind to, such as sound sacrifices."""
    return min(1.0, 0.06 + 6.5 * probability)


cdef inline void draw_moves(
    const Guidance *guide, int played, uint64_t seed, MoveSet *passed_over, double *corrections
) noexcept nogil:
    cdef double probabilities[MAX_MOVES]
    cdef double rate
    cdef int index
    for index in range(guide.count):
        corrections[index] = 0
    find_probabilities(guide, corrections, probabilities)
    clear_moves(passed_over)
    for index in range(guide.count):
        rate = sampling_rate(probabilities[index])
        corrections[index] = -log(rate)
        if uniform(&seed) >= rate and index != played:
            corrections[index] = -INFINITY
            add_move(passed_over, index)
