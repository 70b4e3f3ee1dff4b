"""`marla play`: the opponent, the display, the prompt, and the sitting that joins them."""
