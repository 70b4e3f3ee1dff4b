from collections.abc import Mapping

MARGINS: Mapping[str, int]
