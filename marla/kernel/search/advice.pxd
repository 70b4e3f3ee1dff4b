"""Advice inside the tree. It costs as much as many nodes, so it is asked for late, and only where depth remains."""

from marla.kernel.productions cimport Guidance
from marla.kernel.search.state cimport Node, Worker


cdef void consult(Worker *worker, Node *node) noexcept nogil  # gives the node opinions of its own
cdef const Guidance *guidance_at(Worker *worker, Node *node) noexcept nogil  # the same, never from the cache


cdef inline bint wants_advice(const Worker *worker, int depth) noexcept nogil:
    return worker.maxims != NULL and depth >= worker.margins.advice_depth


cdef inline void inherit_advice(Node *node) noexcept nogil:
    """Until it is advised itself, a node goes by what its side was last told: most of that still holds."""
    node.is_advised = node.has_guidance = False
    node.opinions = (node - 2).opinions
