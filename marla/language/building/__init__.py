"""A syntax tree to a tree in which every qualifier and modifier is attached."""
