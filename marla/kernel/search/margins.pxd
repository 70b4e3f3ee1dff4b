"""The search's margins. margins.pyx gives each its meaning and its value."""

cdef struct Margins:
    int aspiration_depth, aspiration_window
    int standing_depth, standing_margin
    int razor_depth, razor_margin
    int pass_depth, pass_reduction, pass_depth_divisor, pass_surplus, pass_verification_depth
    int probcut_depth, probcut_margin, probcut_reduction
    int unhashed_depth
    int late_move_base
    int futility_depth, futility_base, futility_margin
    int history_pruning_depth, history_pruning_margin
    int quiet_exchange_margin, noisy_exchange_margin
    int delta_margin
    int singular_depth, singular_margin, double_extension_margin, double_extensions
    int reduction_base, reduction_growth, noisy_reduction, principal_reduction, cut_reduction, worsening_reduction
    int check_reduction, hash_capture_reduction, history_per_ply, deeper_margin
    int history_bonus, history_bonus_limit, correction_divisor
    int advice_depth, advice_order, advice_reduction, inherited_order, inherited_reduction


cdef Margins margins_with(changes) except *
