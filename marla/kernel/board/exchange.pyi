"""Exchanges are for other Cython modules; Python reaches them through `marla.kernel.record`."""
