"""A UCI engine that counts material, and fails as it is told to.

python mock_engine.py FAULT SEARCHES PIDS: the fault comes after so many searches. It adds its process ids to PIDS.
"""

import os
import subprocess
import sys

import chess

WORTH = dict(zip(chess.PIECE_TYPES, (111, 333, 333, 555, 999, 0), strict=True))


def material_after(board, move):
    later = board.copy()
    later.push(move)
    return sum(WORTH[man.piece_type] * (1 if man.color == board.turn else -1) for man in later.piece_map().values())


def main(fault, searches, pids):
    child = subprocess.Popen(["sleep", "60"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    with open(pids, "a") as file:
        print(os.getpid(), child.pid, file=file)
    board, left = chess.Board(), int(searches)
    for line in sys.stdin:
        word = line.split()[0]
        if word == "uci" and fault != "mute":
            print("uciok", flush=True)
        elif word == "isready":
            print("readyok", flush=True)
        elif word == "position":
            start, _, moves = line.partition(" moves ")
            board = chess.Board() if "startpos" in start else chess.Board(start.partition("fen ")[2])
            for move in moves.split():
                board.push_uci(move)
        elif word == "go":
            left -= 1
            best = max(board.legal_moves, key=lambda move: material_after(board, move))
            answer = f"info depth 1 score cp {material_after(board, best)} pv {best}\nbestmove {best}"
            if left < 0 and fault == "crash":
                os._exit(3)
            faults = {"silent": "", "illegal": "bestmove a1a8", "scoreless": f"bestmove {best}"}
            print(faults.get(fault, answer) if left < 0 else answer, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
