"""Who won, and whether that is certain."""

import random

import pytest

from referee.game.moves import Blackout, Gathering
from referee.game.statements import AddCard, CardsLeft, SetResult, Stuck, Undo
from tests.game.scripts import calls, game, put, settled


def result(state):
    return state.end and (state.end.result, state.end.winner, state.end.certain)


def race(seats, **doubts):
    """Legal cards a second apart: `b` is Bottom's and `t` is Top's."""
    return [
        put(f"{t} {'bottom' if seat == 'b' else 'top'} 0 2 green star", **doubts) for t, seat in enumerate(seats, 1)
    ]


def test_the_first_out_wins_but_not_with_an_illegal_card():
    end = game("1 bottom 0 2 red drop", "2 bottom 0 2 blue bolt", deal=(3, 9), until=5)[0][-1]
    assert (end.result, end.winner, end.certain, end.t) == ("win", "bottom", True, 2)
    assert end.decided == pytest.approx(3, abs=0.06)
    assert "end" not in calls("1 bottom 0 2 red drop", "2 bottom 0 4 blue bolt", deal=(3, 9), until=5)


def test_a_win_with_many_more_cards_than_were_dealt_is_not_certain():
    plays = [put(f"{n / 2} bottom 0 2 green star") for n in range(1, 7)]
    assert result(game(*plays, Gathering(3.5, 3.5), deal=(3, 9))[1]) == ("win", "bottom", False)


@pytest.mark.parametrize("direct, certain", [(0.99, True), (0.7, False)])
def test_a_game_that_was_poorly_followed_is_not_certain_to_be_unfinished(direct, certain):
    state = settled(*race("btbtbtbtbt", direct=direct), Gathering(12, 12), deal=(20, 20))
    assert result(state) == ("unfinished", None, certain)


def test_doubts_that_cannot_change_the_winner_leave_it_certain():
    plays = [*race("btbtbbbtbb", seat_chance=0.95, unseen=0.02), put("11 bottom 0 2 green star")]
    assert result(settled(*plays, Gathering(13, 13), deal=(9, 9))) == ("win", "bottom", True)


def test_the_same_doubts_in_a_close_finish_do_not():
    plays = [*race("btbtbtbtbtbtbt", seat_chance=0.95, unseen=0.02), put("14.2 bottom 0 2 green star")]
    assert result(settled(*plays, Gathering(16, 16), deal=(9, 9))) == ("win", "bottom", False)


@pytest.mark.parametrize("chance, winner", [(0.6, "top"), (0.999, "bottom")])
def test_the_last_player_wins_if_doubtful_seats_explain_the_count(chance, winner):
    plays = [*race("bb", seat_chance=chance), put("2.4 top 0 2 green star")]
    assert game(*plays, Gathering(3, 3), deal=(3, 3))[1].end.winner == winner


def test_the_last_card_is_the_one_that_landed_last_though_another_is_told_of_later():
    hidden_for_long = put("1.4 top 1 5 blue bolt", decided=2.0, seat_chance=0.6)
    state = game("1 bottom 0 2 red drop", "1.6 bottom 0 2 gray moon", hidden_for_long, Gathering(3, 3), deal=(4, 4))[1]
    assert (state.end.winner, state.end.t) == ("bottom", 1.6)


def test_a_win_is_not_called_at_once_if_one_doubtful_seat_would_leave_a_card_each():
    plays = [*race("btb", seat_chance=0.9999), put("4 bottom 0 2 green star", seat_chance=0.9999, direct=0.9999)]
    plays[0] = put("1 bottom 0 2 green star", seat_chance=0.93)
    assert not game(*plays, deal=(4, 4), until=7.5)[1].end
    assert game(*plays, deal=(4, 9), until=7.5)[1].end.certain


@pytest.mark.parametrize("confirmation", [Stuck(9), Gathering(9, 9)])
def test_one_card_each_is_a_tie_only_once_it_is_confirmed(confirmation):
    plays = [
        put(step, seat_chance=0.9999, direct=0.9999) for step in ("1 bottom 0 2 red drop", "1.5 top 1 5 blue bolt")
    ]
    assert game(*plays, deal=(3, 3), until=20)[0][-1].next == "tie"
    assert result(game(*plays, confirmation, deal=(3, 3), quick=False)[1]) == ("tie", None, True)


def test_a_confirmed_tie_can_be_undone():
    assert game("1 bottom 0 2 red drop", "1.5 top 1 5 blue bolt", Stuck(3), Undo(4, 0), deal=(3, 3))[1].playing


def test_a_result_after_a_blackout_is_a_guess():
    state = game("1 top 1 5 blue bolt", Blackout(3, 3), "3.1 bottom 0 2 red drop", Gathering(5, 5), deal=(4, 4))[1]
    assert result(state) == ("win", "bottom", False)


@pytest.mark.parametrize("asked_for, certain", [(True, True), (False, False)])
def test_a_pause_that_was_asked_for_casts_no_doubt_on_the_count(asked_for, certain):
    moves = ("1 top 1 5 blue bolt", Blackout(60, 60, asked_for), "60.5 top 0 2 red drop", "60.6 bottom 0 2 red star")
    assert result(game(*moves, Gathering(62, 62), deal=(2, 4))[1])[2] is certain


@pytest.mark.parametrize("fresh", [True, False])
def test_three_practice_cards_are_no_win(fresh):
    state = settled(*race("btb"), Gathering(5, 5), fresh=fresh)
    assert (state.end.result, state.end.winner, state.decided) == ("unfinished", None, False)


def test_a_card_added_after_the_winning_one_does_not_take_the_win():
    state = settled(*race("tbb"), Gathering(5, 5), deal=(3, 4), said=[AddCard(5, 3.2, 1, "top")])
    assert (result(state), state.left) == (("win", "bottom", True), (0, 1))


def test_nor_does_it_cast_doubt_on_a_win_that_was_just_certain():
    moves = *race("btbtbtb", seat_chance=0.999, unseen=0.002), Gathering(9, 9)
    assert result(settled(*moves, deal=(5, 6))) == ("win", "bottom", True)
    assert result(settled(*moves, deal=(5, 6), said=[AddCard(9, 7.4, 1, "top")])) == ("win", "bottom", True)


def test_a_card_added_after_the_result_was_called_is_in_the_game():
    state = settled(*race("tbb"), until=9, deal=(3, 9), said=[AddCard(9, 9, 1, "top")])
    assert (state.cards[-1].move, state.left, state.end.winner) == (-1, (0, 6), "bottom")


def test_a_missed_last_card_wins_a_game_that_was_already_gathered():
    state = settled(*race("t"), Gathering(5, 5), deal=(2, 9), said=[AddCard(9, 9, 0, "bottom")])
    assert result(state) == ("win", "bottom", True)


@pytest.mark.parametrize("left, expected", [((3, 0), ("win", "top")), ((1, 1), ("tie", None))])
def test_the_cards_that_are_left_settle_the_result(left, expected):
    state = settled(*race("btbt", seat_chance=0.7), Gathering(6, 6), deal=(4, 4), said=[CardsLeft(6, left)])
    assert (result(state), state.left, state.result_fact.source) == ((*expected, True), left, "said")


def test_a_result_that_was_said_outlasts_later_moves_until_it_is_handed_back():
    moves = (*race("b"), SetResult(1.5, "win", "top"), put("2 bottom 0 2 green star"), Gathering(4, 4))
    assert result(settled(*moves, deal=(3, 9))) == ("win", "top", True)
    assert result(settled(*moves, deal=(3, 9), said=[SetResult(5, None)])) == ("win", "bottom", True)


def test_play_that_goes_on_shows_that_the_game_was_not_over():
    later = [put(f"{t} top 0 2 green star") for t in (5, 6, 7)]
    state = settled(*race("bb"), *later, put("8 top 0 3 red drop"), Gathering(9, 9), deal=(3, 9))
    assert (len(state.cards), state.decided) == (8, False)


def test_a_result_that_is_called_certain_is_right_when_the_stated_doubts_are_true():
    certain = 0
    for seed in range(60):
        rng, left, moves, t = random.Random(seed), {"bottom": 11, "top": 11}, [], 0.0
        while min(left.values()):
            seat, t = rng.choice(["bottom", "top"]), t + rng.uniform(0.2, 1.2)
            left[seat] -= 1
            chance = rng.choice([0.999] * 6 + [0.9, 0.7])
            shown = seat if rng.random() < chance else {"bottom": "top", "top": "bottom"}[seat]
            if rng.random() > 0.02:
                moves.append(put(f"{t} {shown} 0 2 green star", seat_chance=chance, unseen=0.02))
        end = settled(*moves, Gathering(t + 2, t + 2), deal=(12, 12)).end
        assert not end.certain or end.winner == seat
        certain += end.certain
    assert certain >= 20
