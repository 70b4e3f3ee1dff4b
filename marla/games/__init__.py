"""Games and positions in: PGN, EPD and FEN; opening books; tablebases."""
