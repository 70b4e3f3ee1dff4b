"""Every number that tunes the search, in one table.

Depths are in plies, reductions in hundredths of a ply, and margins in centipawns for each ply of depth.
"""

from types import MappingProxyType

from marla.errors import InputError

MARGINS = MappingProxyType({
    "aspiration_depth": 4,  # from which the root's window is narrow
    "aspiration_window": 16,

    "standing_depth": 5,  # up to which a position far above beta stands without a search
    "standing_margin": 90,
    "improving_margin": 50,  # taken off that, once, if the position is better than it was a turn ago
    "razor_depth": 3,  # up to which a position far below alpha gets only a quiescence search
    "razor_margin": 330,
    "pass_depth": 3,  # from which a null move is tried
    "pass_reduction": 4,  # in whole plies, and one more for each
    "pass_depth_divisor": 4,  # so many plies of depth,
    "pass_surplus": 180,  # and for each so many centipawns above beta
    "pass_verification_depth": 10,
    "probcut_depth": 5,  # from which a capture that wins by a margin at less depth is believed
    "probcut_margin": 180,
    "probcut_reduction": 4,  # in whole plies
    "unhashed_depth": 3,  # from which a node with no hash move loses a ply

    "late_move_base": 5,  # quiet moves are pruned after this many,
    "late_move_growth": 160,  # plus this percentage of the depth squared
    "threat_margin": 80,  # unless they all fell so far short of the evaluation
    "futility_depth": 7,
    "futility_base": 70,
    "futility_margin": 105,
    "capture_futility_margin": 200,  # beyond the victim
    "history_pruning_depth": 4,
    "history_pruning_margin": 7000,  # in history's units
    "quiet_exchange_margin": 22,  # for each ply squared
    "noisy_exchange_margin": 100,
    "delta_margin": 150,  # what a capture in quiescence may gain beyond its victim

    "singular_depth": 5,  # from which a hash move that is the only good one is extended
    "singular_margin": 2,
    "double_extension_margin": 20,
    "double_extensions": 5,  # in one line

    "reduction_base": 110,
    "reduction_growth": 50,  # times the logarithms of the depth and of the move's number
    "noisy_reduction": -100,
    "principal_reduction": -80,
    "cut_reduction": 110,
    "worsening_reduction": 60,
    "check_reduction": -90,
    "hash_capture_reduction": 55,
    "refuted_reduction": 85,  # once several of a node's moves have been refuted
    "history_reduction": 165,  # undone by one history table at its limit
    "root_reduction_limit": 25,  # as a percentage of the depth,
    "root_quiet_reduction": 4,  # or so many whole plies for a quiet move, if that is more
    "deeper_margin": 50,  # by which a reduced move must beat the best, to be searched again a ply deeper

    "history_bonus": 450,  # for a move that cuts off, in history's units for each ply
    "history_bonus_limit": 2400,
    "history_penalty": 150,  # for those that failed before it, as a percentage of that
    "refutation_bonus": 50,  # for a move that no reply could answer, likewise
    "check_order": 8000,  # in history's units, for a check on a square that is not attacked

    "correction_rate": 45,  # the percentage of the evaluation's error that is learned for each ply of depth
    "pawn_correction": 50,  # the most centipawns that are put down to the pawns,
    "piece_correction": 72,  # to where either side's pieces stand,
    "move_correction": 65,  # and to the last move

    "advice_depth": 5,  # from which a few dozen maxims are asked; more need more
    "advice_order": 5000,  # in history's units, for each unit of a move's log-probability
    "advice_reduction": 105,  # undone by each unit of log-probability over an even share,
    "advice_base": -20,  # and at an even share
    "advice_penalty": 330,  # the most that advice adds to a quiet move's reduction
    "hearsay_order": 6000,  # as advice_order, where the maxims are not asked, for what they said of the move elsewhere
    "hearsay_rate": 60,  # the percentage of that which is their latest word
})
DIVISORS = {"pass_depth_divisor", "pass_surplus", "aspiration_window"}
LARGEST_MARGIN = 16_000


cdef Margins margins_with(changes) except *:
    for name, value in changes.items():
        if name not in MARGINS:
            raise InputError(f"the search has no margin called {name}")
        least = 2 if name in DIVISORS else -LARGEST_MARGIN
        if not least <= value <= LARGEST_MARGIN:
            raise InputError(f"the margin {name} must be from {least} to {LARGEST_MARGIN}, not {value}")
    return {**MARGINS, **changes}
