"""Text to words, sentences and parse trees."""
