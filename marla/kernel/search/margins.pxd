"""The search's margins. margins.pyx gives each its meaning and its value."""

cdef struct Margins:
    int aspiration_depth, aspiration_window
    int standing_depth, standing_margin, improving_margin, razor_depth, razor_margin, pass_depth, pass_reduction
    int pass_depth_divisor, pass_surplus, pass_verification_depth, probcut_depth, probcut_margin, probcut_reduction
    int unhashed_depth
    int late_move_base, late_move_growth, threat_margin, futility_depth, futility_base, futility_margin
    int capture_futility_margin, history_pruning_depth, history_pruning_margin, quiet_exchange_margin
    int noisy_exchange_margin, delta_margin
    int singular_depth, singular_margin, double_extension_margin, double_extensions
    int reduction_base, reduction_growth, noisy_reduction, principal_reduction, cut_reduction, worsening_reduction
    int check_reduction, hash_capture_reduction, refuted_reduction, history_reduction
    int root_reduction_limit, root_quiet_reduction, deeper_margin
    int history_bonus, history_bonus_limit, history_penalty, refutation_bonus, check_order
    int correction_rate, pawn_correction, piece_correction, move_correction
    int advice_depth, advice_order, advice_reduction, advice_base, advice_penalty, hearsay_order, hearsay_rate


cdef Margins margins_with(changes) except *
