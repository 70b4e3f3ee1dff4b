"""The former home of `usable_cores`."""

from marla.parallel import usable_cores

__all__ = ["usable_cores"]
