"""Models of how people think and see: progressive deepening, mating combinations, chunks and memory."""
