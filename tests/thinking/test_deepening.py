import itertools

import chess
import pytest

import marla
from marla.kernel.search.searcher import moves_to_mate
from marla.resources import shipped
from marla.thinking import imagination
from marla.thinking.deepening import Aim, Habits, Thinker
from marla.thinking.protocol import Protocol

POSITION_A = "2r2rk1/pp2bp1p/1qb1pnp1/3nN1B1/3P4/P1NQ4/BP3PPP/2R2RK1 w - - 0 1"
POISONED = "4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1"
MATERIAL = "A pawn is worth 1 pawn. A minor piece is worth 3 pawns. A rook is worth 5 pawns. A queen is worth 9 pawns."
MAXIMS = """
Take: Capture a man. Gain: Always capture at a profit. Check: Give check. Care: Don't move a man at a loss.
Rescue: If you have a piece that can be won, move it safely. Harass: Attack a piece safely.
Storm: If you have a pawn on h2, prefer to advance your h-pawn, and keep at it.
"""


@pytest.fixture(scope="module")
def book():
    return marla.Rulebook.parse(MATERIAL + MAXIMS)


@pytest.fixture(scope="module")
def boards():
    boards = []
    for game in itertools.islice(marla.read_games(shipped("training") / "sample.pgn.zst"), 40):
        board = game.start
        for move in game.moves[: 20 + len(boards)][:-1]:
            board.push(move)
        boards.append(board)
    return boards


@pytest.fixture(scope="module")
def decisions(book, boards):
    thinker = Thinker(book)
    return [thinker.decide(board) for board in boards]


def lines_of(decision):
    return {episode.line[:plies] for episode in decision.episodes for plies in range(len(episode.line) + 1)}


def test_the_episodes_show_every_position_that_is_counted(decisions):
    for decision in decisions:
        assert len(lines_of(decision)) == decision.positions <= 100
        assert 1 + sum(episode.positions for episode in decision.episodes) == decision.positions


def test_the_kernel_is_asked_about_no_other_position(book, monkeypatch):
    asked = set()

    def spy(cls, method):
        def noted(self, record):
            asked.add(record.key)
            return getattr(cls, method)(self, record)

        return type("Spy", (cls,), {method: noted})

    for name, method in (("Evaluator", "centipawns"), ("ReturningAdviser", "weigh"), ("Adviser", "weigh")):
        monkeypatch.setattr(imagination, name, spy(getattr(imagination, name), method))
    decision = Thinker(book).decide(chess.Board(POSITION_A))
    assert 20 < len(asked) <= decision.positions


@pytest.mark.parametrize("limit", [1, 2, 3, 10, 25])
def test_a_smaller_limit_holds(book, limit):
    board = chess.Board(POSITION_A)
    decision = Thinker(book, Habits(positions=limit)).decide(board)
    assert decision.positions == limit and decision.move in board.legal_moves
    assert all(map(Protocol(book, board, decision).episode, decision.episodes))


def test_the_advice_proposes_the_base_moves(book, boards, decisions):
    for board, decision in zip(boards, decisions, strict=True):
        weights = {advice.move: advice.weight for advice in book.advise(board)}
        proposed = [
            weights[episode.line[0]]
            for episode in decision.episodes
            if not episode.retraced and episode.aim is not Aim.TRY_DISCOVERY
        ]
        assert proposed == sorted(proposed, reverse=True) and proposed[0] == max(weights.values())


def test_an_episode_ends_where_it_is_quiet(boards, decisions):
    model, ends = marla.Rulebook.load("deepening"), 0
    for start, decision in zip(boards[:8], decisions, strict=False):
        for episode in decision.episodes:
            board = start.copy()
            for move in episode.line:
                board.push(move)
            if episode.finished and len(episode.line) < Habits().plies and not board.is_repetition(2):
                assert board.is_game_over() or model.holds("the position is quiet", board)
                ends += 1
    assert ends > 50


def test_the_six_rules(decisions):
    assert {episode.aim for decision in decisions for episode in decision.episodes} == set(Aim)
    for decision in decisions:
        for last, episode in itertools.pairwise(decision.episodes):
            stays = episode.line[0] == last.line[0]
            if episode.aim is Aim.SWITCH:
                assert not last.favorable and not stays
            if episode.aim is Aim.LOOK_ROUND:
                assert last.favorable and not episode.retraced
            if episode.aim is Aim.TRY_DISCOVERY:
                assert episode.line[0] == last.line[2]
            if episode.aim is Aim.FEAR_DISCOVERY:
                assert episode.line[1] == last.line[1] and not stays
            if episode.aim in (Aim.TEST, Aim.RETURN, Aim.HOPE, Aim.REPAIR):
                assert episode.retraced % 2 == (episode.aim is not Aim.REPAIR)


def test_looking_ahead_overrules_bad_advice():
    greedy, board = marla.Rulebook.parse(f"{MATERIAL} Always capture a man."), chess.Board(POISONED)
    decision = Thinker(greedy).decide(board)
    assert board.san(greedy.advise(board)[0].move) == "Qxd5" != board.san(decision.move)
    assert "1. Qxd5 cxd5: I lose 8 pawns' worth" in Protocol(greedy, board, decision).episode(decision.episodes[0])


def test_the_users_own_idea_of_quiet_is_followed():
    hasty = marla.Rulebook.parse(f"{MATERIAL}{MAXIMS} The position is quiet when there is a king.")
    decision = Thinker(hasty, Habits(obvious=1.1)).decide(chess.Board(POSITION_A))
    assert {len(episode.line) for episode in decision.episodes if not episode.retraced} == {2}


def test_mate_ends_the_deliberation(book):
    decision = Thinker(book).decide(chess.Board("6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1"))
    assert (decision.move.uci(), moves_to_mate(decision.centipawns), decision.positions) == ("d1d8", 1, 2)


def test_a_winning_player_avoids_a_third_repetition():
    checker = marla.Rulebook.parse(f"{MATERIAL} Prefer to move your queen to d5.")
    board = chess.Board("1r5k/6pp/8/8/8/8/Q7/6K1 w - - 0 1")
    for move in ["Qd5", "Rf8", "Qa2", "Rb8"] * 2:
        board.push_san(move)
    decision = Thinker(checker).decide(board)
    assert decision.verdicts[board.parse_san("Qd5")] == 0 < decision.centipawns


def test_a_thinker_carries_nothing_over_from_other_positions(book, boards, decisions):
    assert Thinker(book).decide(boards[17]) == decisions[17]
