"""The Lark grammars: the one definition of the advice language."""
