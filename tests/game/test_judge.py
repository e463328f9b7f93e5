"""The rulings, as games."""

import pytest

from referee.game.cards import Belief, Card
from referee.game.moves import Gathering, Removal, Sighting
from referee.game.record import Whistle
from referee.game.rules import Rules, clockwise
from referee.game.statements import Edit, Stuck
from tests.game.scripts import calls, game, put, seen


@pytest.mark.parametrize(
    "card, matched",
    [("3 green triangle", ("color",)), ("4 blue star", ("shape",)), ("2 red drop", ("count",)), ("3 red drop", ())],
)
def test_a_card_is_legal_by_colour_shape_or_count(card, matched):
    (play,), _ = game(f"1 bottom 0 {card}")
    assert (play.matched, play.verdict) == (matched, "legal" if matched else "illegal")


def test_cards_are_said_as_people_say_them():
    assert [Card.parse(text).words() for text in ("1 red cross", "3 red cross", "2 blue fir tree")] == [
        "one red cross",
        "three red crosses",
        "two blue fir trees",
    ]


def test_a_play_is_judged_against_an_illegal_card_on_top():
    assert calls("1 bottom 0 3 red drop", "2 top 0 1 red bolt") == ["illegal", "legal"]


def test_a_takeback_restores_the_card_below_and_the_count():
    events, state = game("1 bottom 0 3 red drop", Removal(2, 2, 0, None), "3 top 0 2 blue bolt", quick=False)
    assert [event.event for event in events] == ["play", "takeback", "play"]
    assert (events[1].seat, events[2].verdict) == ("bottom", "legal")
    assert state.left == (29, 28)


@pytest.mark.parametrize("t, late", [(1.3, pytest.approx(0.3)), (1.8, None)])
def test_a_card_meant_for_the_top_before_lost_a_race(t, late):
    events, _ = game("1 bottom 0 3 green drop", f"{t} top 0 2 red bolt")
    assert (events[1].verdict, events[1].late) == ("illegal", late)


@pytest.mark.parametrize(
    "extra, doubt",
    [
        ({"unseen": 0.9}, "unseen-card"),
        ({"caution": "lookalike"}, "lookalike"),
        ({"sighting": seen("")}, "card-unread"),
    ],
)
def test_doubt_forbids_an_accusation(extra, doubt):
    (play,), _ = game(put("1 bottom 0 3 red drop", **extra))
    assert (play.verdict, play.doubt) == ("unverified", doubt)


def test_a_card_turned_up_after_the_winning_one_is_no_foul():
    events, _ = game("1 bottom 0 2 red bolt", "1.5 top 1 1 blue star", deal=(2, 9))
    assert (events[1].verdict, events[1].doubt) == ("unverified", "maybe-over")


@pytest.mark.parametrize("count_in_doubt, verdict", [(True, "question"), (False, "illegal")])
def test_a_mismatch_after_a_pause_is_no_foul_if_a_missed_card_could_have_ended_the_game(count_in_doubt, verdict):
    first = put("1 bottom 0 2 red bolt", unseen=0.5 * count_in_doubt)
    assert calls(first, "3.5 top 1 1 blue star", deal=(3, 9), until=6.5)[1:] == [verdict]


@pytest.mark.parametrize("rival, verdict", [("3 brown drop", "illegal"), ("3 green drop", "question")])
def test_a_rival_reading_matters_only_if_it_would_match(rival, verdict):
    torn = Sighting(Belief(((Card.parse("3 red drop"), 0.9), (Card.parse(rival), 0.1))))
    assert calls(put("1 bottom 0", sighting=torn)) == [verdict]


def test_an_unread_card_spoils_only_the_play_upon_it():
    assert calls("1 bottom 0", "2 top 0 3 red drop", "3 bottom 0 1 blue star") == [
        "unverified",
        "unverified",
        "illegal",
    ]


def test_a_later_reading_replaces_a_doubtful_one_but_not_the_players_word():
    better = Belief(((Card.parse("3 red drop"), 0.99),))
    assert calls("1 bottom 0", put("2 top 0 1 red bolt", beneath=better))[1] == "legal"
    word = Edit(0.5, 0, Card.parse("2 green star"))
    assert calls(word, put("1 top 0 1 red bolt", beneath=better), quick=False) == ["illegal"]


@pytest.mark.parametrize(
    "second, expected",
    [
        ("3.5 top 1 1 blue bolt", ["reset", "reset"]),
        ("5 top 1 1 red bolt", ["illegal", "legal"]),
        ("3.5 bottom 1 1 red bolt", ["illegal", "legal"]),
        ("3.5 bottom 1 1 blue bolt", ["illegal", "illegal"]),
        ("3.5 bottom 0 1 blue bolt", ["illegal", "illegal"]),
        ("3.5 top 0 1 red bolt", ["illegal", "legal"]),
    ],
)
def test_a_mismatch_after_a_pause_waits_for_its_partner(second, expected):
    assert calls("2.5 bottom 0 3 red drop", second) == expected


def test_two_mismatches_from_one_side_are_questions_until_the_players_have_been_told_apart():
    quick = [f"{t / 2} bottom 0 2 green star" for t in range(1, 5)]
    assert calls(*quick, "4.5 bottom 0 3 red drop", "5 bottom 1 1 blue bolt", quick=False)[4:] == ["question"] * 2


def test_a_players_second_card_is_not_their_own_partner_though_the_first_was_mistimed():
    assert calls(put("2.1 top 0 2 red drop", decided=2.8), "3.1 top 1 1 blue bolt") == ["legal", "illegal"]


@pytest.mark.parametrize("chance, seat", [(0.995, "top"), (0.95, None)])
def test_a_foul_names_its_player_only_if_the_seat_is_sure(chance, seat):
    (foul, lifted), state = game(put("1 top 0 3 red drop", seat_chance=chance), Removal(2, 2, 0, None), quick=False)
    assert (foul.verdict, foul.seat, lifted.seat, state.left) == ("illegal", seat, seat, (29, 29))


@pytest.mark.parametrize("together, reason", [(0.99, "two-cards"), (0.9, None)])
def test_two_cards_laid_together_are_a_foul_though_they_match(together, reason):
    assert game("1 top 0 2 red drop", put("1.02 top 0 3 red bolt", together=together))[0][1].reason == reason


def test_after_the_alarm_the_partner_may_take_any_time():
    assert calls("5 bottom 0 3 red drop", "8.5 top 1 1 blue bolt") == ["stall", "reset", "reset"]


def test_players_may_say_that_they_are_stuck_before_the_pause():
    assert calls(Stuck(0.5), "1 bottom 0 3 red drop", "4 top 1 1 blue bolt") == ["reset", "reset"]


def test_a_doubtful_card_within_a_reset_does_not_make_its_partner_a_foul():
    moves = ("5 bottom 1", put("5.1 top 1 1 blue bolt", unseen=0.9), "5.5 bottom 0 3 red drop")
    assert calls(*moves) == ["stall", "unverified", "reset", "reset"]


def test_a_reset_cut_short_by_the_recording_is_not_a_foul():
    assert calls("5 bottom 0 3 red drop", Gathering(6, 6, True)) == ["stall", "unverified", "end"]


def test_three_players_reset_three_piles_and_may_not_use_the_far_one():
    tops = ("2 green star", "5 red moon", "4 gray flower")
    resets = ("3 bottom 0 3 red drop", "3.3 top-left 1 1 blue bolt", "3.6 top-right 2 1 red bolt")
    assert calls(*resets, tops=tops) == ["reset"] * 3
    (play,), _ = game(put("1 bottom 1 5 blue bolt", far=0.999), tops=tops)
    assert (play.verdict, play.reason) == ("illegal", "wrong-pile")


@pytest.mark.parametrize("far, verdict, doubt", [(0.7, "unverified", "maybe-wrong-pile"), (0.1, "legal", None)])
def test_a_matching_card_that_may_be_on_the_far_pile_is_doubted_for_that(far, verdict, doubt):
    (play,), _ = game(put("1 bottom 1 5 blue bolt", far=far), tops=("2 green star", "5 red moon", "4 gray flower"))
    assert (play.verdict, play.doubt) == (verdict, doubt)


def test_the_larger_deal_goes_to_the_bottom_seat_even_if_the_other_plays_first():
    assert game("1 top 0 2 red drop", deal=(34, 26), quick=False)[1].left == (33, 24)
    assert clockwise(["top", "bottom-right", "left"]) == ["bottom-right", "left", "top"]


def test_a_penalty_moves_cards_from_the_other_player():
    _, state = game("1 top 1 5 blue bolt", "1.5 bottom 0 3 red drop", foul="penalty", penalty_cards=3, quick=False)
    assert state.left == (31, 25)


@pytest.mark.parametrize(
    "rules", [{"players": 4}, {"deal": (40, 30)}, {"players": 3, "deal": (30, 30)}, {"stall_s": 0}]
)
def test_impossible_rules_are_refused(rules):
    with pytest.raises(ValueError):
        Rules(**rules)


def test_a_card_that_waits_for_a_partner_can_be_lifted_with_the_foul():
    moves = ("1 bottom 0 3 red drop", Whistle(1.1, 1), "3.2 top 0 1 blue bolt", "3.6 top 0 2 green star")
    events, state = game(*moves, quick=False)
    assert [event.event for event in events] == ["play", "play", "takeback", "takeback"]
    assert state.left == (29, 29)
