"""The board is for other Cython modules; Python reaches it through `marla.kernel.record`."""
