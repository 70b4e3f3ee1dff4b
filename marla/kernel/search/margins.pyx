"""Every number that tunes the search, in one table.

Depths are in plies, reductions in hundredths of a ply, and margins in centipawns for each ply of depth.
"""

from types import MappingProxyType

MARGINS = MappingProxyType({
    "aspiration_depth": 4,  # from which the root's window is narrow
    "aspiration_window": 14,

    "standing_depth": 8,  # up to which a position far above beta stands without a search
    "standing_margin": 75,
    "razor_depth": 3,  # up to which a position far below alpha gets only a quiescence search
    "razor_margin": 240,
    "pass_depth": 3,  # from which a null move is tried
    "pass_reduction": 4,  # in whole plies, and one more for each
    "pass_depth_divisor": 4,  # so many plies of depth,
    "pass_surplus": 180,  # and for each so many centipawns above beta
    "pass_verification_depth": 9,
    "probcut_depth": 5,  # from which a capture that wins by a margin at less depth is believed
    "probcut_margin": 170,
    "probcut_reduction": 4,  # in whole plies
    "unhashed_depth": 4,  # from which a node with no hash move loses a ply

    "late_move_base": 3,  # quiet moves after this many, plus the depth squared, are pruned
    "futility_depth": 7,
    "futility_base": 90,
    "futility_margin": 90,
    "history_pruning_depth": 4,
    "history_pruning_margin": 4000,  # in history's units
    "quiet_exchange_margin": 25,  # for each ply squared
    "noisy_exchange_margin": 100,
    "delta_margin": 160,  # what a capture in quiescence may gain beyond its victim

    "singular_depth": 6,  # from which a hash move that is the only good one is extended
    "singular_margin": 2,
    "double_extension_margin": 20,
    "double_extensions": 5,  # in one line

    "reduction_base": 80,
    "reduction_growth": 42,  # times the logarithms of the depth and of the move's number
    "noisy_reduction": -100,
    "principal_reduction": -100,
    "cut_reduction": 120,
    "worsening_reduction": 60,
    "check_reduction": -100,
    "hash_capture_reduction": 60,
    "history_per_ply": 10000,  # the history that undoes one ply of reduction
    "deeper_margin": 50,  # by which a reduced move must beat the best, to be searched again a ply deeper

    "history_bonus": 220,
    "history_bonus_limit": 1800,
    "correction_divisor": 48,

    "advice_depth": 4,  # from which the maxims are asked
    "advice_order": 5000,  # in history's units, for each unit of a move's log-probability
    "advice_reduction": 50,  # undone by each unit of log-probability
    "inherited_order": 2500,  # the same two, for advice that was given a turn or more earlier in the line
    "inherited_reduction": 20,
})


cdef Margins margins_with(changes) except *:
    if unknown := changes.keys() - MARGINS.keys():
        raise ValueError(f"the search has no margin called {min(unknown)}")
    return {**MARGINS, **changes}
