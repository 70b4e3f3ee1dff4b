"""The compiled core: board, table machine and search. It runs without the GIL."""
