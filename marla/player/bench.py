"""What `marla bench` searches: positions from every stage of the sample games."""

import chess

from marla.player.player import Player

BENCH_DEPTH = 13
BENCH_POSITIONS = (
    "rnbq1rk1/ppp1ppbp/3p1np1/8/2PP4/5NP1/PP2PPBP/RNBQK2R w KQ - 0 6",
    "rnbq1rk1/pp3ppp/4pn2/8/1bpP4/2NB1N2/PP3PPP/R1BQ1RK1 w - - 0 9",
    "r1b1k2r/2qnbppp/pp1p1n2/4p1B1/P3P3/2N5/1PPNBPPP/R2QK2R w KQkq - 0 11",
    "r3k1nr/1bq1bpp1/ppn1p2p/2ppP3/3P1B1P/P4NP1/1PPQNP2/R3KB1R w KQkq - 0 13",
    "2kr1b1r/pp4pp/4pp2/4n3/4N3/8/PPPB1PPP/2KR3R w - - 0 15",
    "r1bq1rk1/3nbppp/2np4/1p6/p2pP3/4BN1P/PPB2PP1/R1NQR1K1 w - - 0 17",
    "r3r1k1/3bqppp/p1pb4/3p4/4n3/1P1QPN2/PB2BPPP/2R2RK1 w - - 2 19",
    "7r/2kp1pp1/p1n1pb2/1pp4p/2P4P/PP5R/3PNPP1/1R3K2 w - - 0 21",
    "3rrbk1/p1p2q1p/1p3pp1/n2Pp3/2P1P2B/5P1P/P1QN2P1/3RR1K1 w - - 1 23",
    "r2N1rk1/p5pp/2p2nb1/8/7P/2B5/PP6/2KR2R1 w - - 3 26",
    "5rk1/5p1p/3Pnqp1/4p3/2NnP1Q1/4R2P/1P3PP1/5BK1 w - - 4 29",
    "8/5pk1/4rp2/3R4/1P4Pp/r2B1P2/4P2P/5K2 w - - 1 32",
    "1B3k2/5pp1/p6p/5n2/5P2/1P4P1/P5KP/8 w - - 1 36",
    "R1b5/2r5/2pn1kpp/1pNp1p2/1P1P3P/4P1P1/5P2/5BK1 w - - 4 41",
    "r7/5pp1/8/8/4Pk2/KP1R1P2/8/8 w - - 14 46",
    "8/8/4kp1R/3Nb3/r1P1K2P/8/8/8 w - - 3 51",
    "5R2/6k1/2p4p/p4n2/2r1BP2/7P/P5K1/8 w - - 12 56",
    "8/6k1/2b2p2/7p/6p1/5P2/6KP/6N1 w - - 0 61",
    "8/p3k3/1p6/1P2P1N1/2r4p/4KB1P/6P1/8 w - - 2 66",
    "7k/1R3p1P/3K4/4P2P/8/8/8/5r2 w - - 11 71",
)


def run_bench(player: Player, depth: int) -> tuple[int, float]:
    """Searches every position, and returns the total nodes and seconds."""
    choices = [player.choose(chess.Board(fen), depth=depth) for fen in BENCH_POSITIONS]
    return sum(choice.nodes for choice in choices), sum(choice.seconds for choice in choices)
