"""Where the shipped grammars, maxims and games are."""

from importlib import resources
from pathlib import Path
from typing import Literal


def shipped(folder: Literal["grammars", "maxims", "training"]) -> Path:
    return Path(str(resources.files(f"marla.{folder}")))
