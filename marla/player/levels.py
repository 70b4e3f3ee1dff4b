"""Playing levels. A weak one considers few moves, looks less far and trusts its maxims more; none plays at random."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    depth: int | None = None
    nodes: int | None = None
    width: int = 0
    trust: int = 0
    horizon: int = 0
    """The plies beyond which it sees not even a capture; 0 is no limit."""


LEVELS = {
    1: Level(depth=1, width=2, trust=300, horizon=1),
    2: Level(depth=1, width=4, trust=120),
    3: Level(depth=2, width=5, trust=70),
    4: Level(depth=3, width=7, trust=40),
    5: Level(nodes=1_000, width=10, trust=20),
    6: Level(nodes=4_000),
    7: Level(nodes=12_000),
    8: Level(nodes=40_000),
    9: Level(nodes=150_000),
    10: Level(),
}
FULL_STRENGTH = max(LEVELS)
