"""Discovery: searching the language for the maxims that best explain what a rulebook gets wrong."""
