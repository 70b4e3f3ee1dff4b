"""The cursor is for `scanner`, which is Cython too."""
