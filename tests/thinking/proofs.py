"""Checks a claimed mate with python-chess alone."""

import chess


def proved_length(board, attack):
    """The most moves that the mate takes. Every legal reply must have its answer, and no line may be drawn."""
    assert attack.move in board.legal_moves
    board.push(attack.move)
    lengths = [0]
    if not board.is_checkmate():
        assert not is_drawn(board)
        assert {reply.move for reply in attack.steps} == set(board.legal_moves)
        for reply in attack.steps:
            board.push(reply.move)
            assert not is_drawn(board)
            lengths.append(proved_length(board, next(answer for answer in reply.steps if answer.proved)))
            board.pop()
    board.pop()
    return 1 + max(lengths)


def is_drawn(board: chess.Board):
    return board.is_game_over() or board.is_fifty_moves() or board.is_repetition(3)
