"""The table machine, which runs compiled maxims. It is one extension, `interpreter`, so that its parts inline."""
