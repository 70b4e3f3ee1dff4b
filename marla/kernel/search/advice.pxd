"""Advice inside the tree. It costs as much as many nodes, so it is asked for late, and only where depth remains."""

from marla.kernel.board cimport Move
from marla.kernel.productions cimport Guidance
from marla.kernel.search.state cimport FAVOR_UNIT, QUIET_MOVE, Node, Opinion, Worker, move_slot


cdef void consult(Worker *worker, Node *node) noexcept nogil  # gives the node opinions of its own
cdef const Guidance *guidance_at(Worker *worker, Node *node) noexcept nogil  # the same, never from the cache


cdef inline bint wants_advice(const Worker *worker, int depth) noexcept nogil:
    return worker.maxims != NULL and depth >= worker.margins.advice_depth


cdef inline void inherit_advice(Node *node) noexcept nogil:
    """Until it is advised itself, a node goes by what its side was last told: most of that still holds."""
    node.is_advised = node.has_guidance = False
    node.opinions = (node - 2).opinions


cdef inline int favor_of(const Node *node, Move move) noexcept nogil:
    return node.opinions[move_slot(move)].favor


cdef inline int hearsay_of(const Worker *worker, const Node *node, Move move) noexcept nogil:
    """A quiet move's favor at a node that was not advised: from earlier in the line, and from the rest of the tree."""
    cdef int repute = worker.histories.repute[node.position.turn][move_slot(move)] // FAVOR_UNIT
    cdef const Opinion *inherited = &node.opinions[move_slot(move)] if node.opinions else NULL
    if not (inherited and inherited.standing & QUIET_MOVE):
        return repute
    return repute + (inherited.quiet_favor - repute) * worker.margins.inherited_share // 100
