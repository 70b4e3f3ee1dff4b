"""Only other Cython modules use this one; Python reaches it through `Searcher`."""
