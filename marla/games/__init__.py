"""Games and positions in: PGN, EPD, FEN, opening books and tablebases."""
