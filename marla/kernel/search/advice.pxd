"""Advice inside the tree. It costs as much as many nodes, so it is asked for late, and only where depth remains."""

from libc.stdint cimport int64_t

from marla.kernel.board cimport Move
from marla.kernel.productions cimport Guidance
from marla.kernel.search.state cimport ALWAYS_ADVISED, Node, Worker, move_slot

cdef enum:
    WORK_PER_NODE = 100  # rows of the table machine: the most that dear maxims may add to the cost of a node


cdef void consult(Worker *worker, Node *node) noexcept nogil  # gives the node opinions of its own
cdef const Guidance *guidance_at(Worker *worker, Node *node) noexcept nogil  # the same, never from the cache
cdef void hear_rules(Worker *worker, Node *node) noexcept nogil


cdef inline bint is_within_budget(const Worker *worker) noexcept nogil:
    return <int64_t>(worker.maxims.work - worker.advice_work_before) <= worker.nodes * WORK_PER_NODE


cdef inline bint wants_advice(const Worker *worker, int depth) noexcept nogil:
    return worker.maxims != NULL and depth >= worker.advice_depth and is_within_budget(worker)


cdef inline bint is_always_advised(Worker *worker, Node *node, Move move) noexcept nogil:
    if not (node.is_advised or node.has_heard_rules):
        if not worker.rules:
            return False
        hear_rules(worker, node)
    return node.opinions[move_slot(move)].standing & ALWAYS_ADVISED != 0


cdef inline int favor_of(const Node *node, Move move) noexcept nogil:
    return node.opinions[move_slot(move)].favor
