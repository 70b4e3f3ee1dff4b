"""A resolved tree to its meaning: terms are written out, and phrases become variables."""
