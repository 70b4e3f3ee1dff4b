"""Meaning to tables."""
