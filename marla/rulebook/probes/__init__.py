"""Probes look inside a maxim: which men made it fire, and which clause kept it from firing."""
