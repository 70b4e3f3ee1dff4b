"""A resolved tree back to words, with parentheses wherever a qualifier could be taken two ways."""
