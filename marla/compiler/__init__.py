"""Meaning to tables."""

from marla.compiler.advice import compile_advice, compile_motifs
from marla.compiler.context import TooCostly
from marla.compiler.queries import compile_query
from marla.compiler.valuations import compile_valuations

__all__ = ["TooCostly", "compile_advice", "compile_motifs", "compile_query", "compile_valuations"]
