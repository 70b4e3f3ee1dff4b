"""Move generation is for other Cython modules; Python reaches it through `marla.kernel.record`."""
