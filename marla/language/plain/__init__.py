"""The forgiving reader: what people write, turned into sentences that the strict reader takes."""

from marla.language.plain.understanding import Understanding, understand, understand_condition

__all__ = ["Understanding", "understand", "understand_condition"]
