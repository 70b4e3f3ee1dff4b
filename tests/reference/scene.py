"""A position, the history that the language can ask about, and who "you" are."""

from dataclasses import dataclass, field, replace

import chess

START = chess.Board()


@dataclass(frozen=True)
class Scene:
    board: chess.Board
    you: bool
    moved: frozenset
    last_moved: dict
    last_left: dict
    just_captured_on: int | None = None
    earlier: tuple = ()
    advised: frozenset = frozenset()
    warned: frozenset = frozenset()
    played: chess.Move | None = None
    _moves: dict = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, board):
        root = board.root()
        moved = frozenset(square for square, man in root.piece_map().items() if START.piece_at(square) != man)
        nothing = dict.fromkeys(chess.COLORS, frozenset())
        scene = cls(root, board.turn, moved, nothing, nothing)
        for move in board.move_stack:
            scene = scene.after(move)
        return scene

    def color(self, side):
        return self.you if side == 0 else not self.you

    def turned_to(self, color):
        if self.board.turn == color:
            return self.board
        board = self.board.copy(stack=False)
        board.turn, board.ep_square = color, None
        return board

    def legal_moves(self, color):
        if color not in self._moves:
            blocked = color != self.board.turn and self.board.is_check()
            self._moves[color] = [] if blocked else list(self.turned_to(color).legal_moves)
        return self._moves[color]

    def board_for(self, move):
        return self.turned_to(self.board.color_at(move.from_square))

    def victim(self, move):
        if self.board_for(move).is_en_passant(move):
            return chess.square(chess.square_file(move.to_square), chess.square_rank(move.from_square))
        return move.to_square if self.board.piece_at(move.to_square) else None

    def journeys(self, move):
        """Where each man that the move shifts ends up."""
        steps = {move.from_square: move.to_square}
        if self.board_for(move).is_castling(move):
            corner = move.from_square + 3 if move.to_square > move.from_square else move.from_square - 4
            steps[corner] = (move.from_square + move.to_square) // 2
        return steps

    def follow(self, square, move):
        return None if square is None or square == self.victim(move) else self.journeys(move).get(square, square)

    def after(self, move):
        board = self.board_for(move).copy(stack=False)
        mover, victim, journeys = board.turn, self.victim(move), self.journeys(move)
        board.push(move)
        return replace(
            self,
            board=board,
            moved=(self.moved - {victim} - set(journeys)) | set(journeys.values()),
            last_moved={mover: frozenset(journeys.values()), not mover: self.last_moved[not mover] - {victim}},
            last_left=self.last_left | {mover: frozenset(journeys)},
            just_captured_on=None if victim is None else move.to_square,
            earlier=(*self.earlier, self.board),
            _moves={},
        )
