"""The stall alarm and the reset pause at tables of every pace, and resets that doubtful moves disguise."""

import random
from dataclasses import replace

import pytest

from referee.game.events import Play, Stall
from referee.game.moves import Blackout, Notice
from referee.game.statements import Stuck
from tests.game.scripts import call, calls, game, put, seen

SLOW = ("4 bottom 0 2 red drop", "9 top 1 5 blue bolt", "12 bottom 0 2 gray moon", "17 top 1 5 green star")


def fair_play(rng, cycle_s, cards):
    """Two players who each take about `cycle_s` a card, and now and then twice that."""
    times = []
    for seat in ("bottom", "top"):
        t = 0.0
        for _ in range(cards):
            t += cycle_s * rng.uniform(0.5, 1.4) * rng.choices([1, 1.6], [9, 1])[0]
            times.append((t, seat))
    piles = (rng.randrange(2) for _ in times)
    return [
        put(f"{t} {seat} {pile} {(2, 5)[pile]} blue drop")
        for (t, seat), pile in zip(sorted(times)[:cards], piles, strict=False)
    ]


@pytest.mark.parametrize("cycle_s", [0.8, 1.6, 3, 5, 7])
def test_a_table_that_never_stalls_is_hardly_ever_asked(cycle_s):
    games = [calls(*fair_play(random.Random(seed), cycle_s, 40), quick=False) for seed in range(30)]
    assert sum(said.count("legal") for said in games) == 30 * 40
    assert sum(said.count("stall") for said in games) <= 3
    assert not any("stall" in said[:5] for said in games)


@pytest.mark.parametrize("cycle_s", [0.8, 1.3, 1.8])
def test_a_quick_table_hears_of_each_stall_within_five_and_a_half_seconds_and_may_reset(cycle_s):
    for seed in range(20):
        rng, moves, t, stalls = random.Random(seed), [], 0.0, []
        for _ in range(3):
            moves += [replace(m, t=m.t + t, decided=m.t + t) for m in fair_play(rng, cycle_s, rng.randint(6, 12))]
            stalls.append(moves[-1].t)
            t = moves[-1].t + rng.uniform(5.5, 9) + 0.3
            moves += [put(f"{t - 0.3} bottom 0 1 gray bolt"), put(f"{t} top 1 3 brown flower")]
            moves += [put(f"{t + 1} bottom 0 2 gray drop"), put(f"{t + 1.4} top 1 5 brown drop")]
            t += 1.4
        events, _ = game(*moves, quick=False)
        alarms = [event.t for event in events if isinstance(event, Stall)]
        assert [3.99 <= alarm - stall <= 5.5 for alarm, stall in zip(alarms, stalls, strict=True)] == [True] * 3
        assert [call(event) for event in events].count("reset") == 6


def test_a_slow_table_is_asked_later_and_may_then_reset():
    assert calls(*SLOW, quick=False, until=28)[4:] == []
    assert calls(*SLOW, "35 bottom 0 1 red bolt", "40 top 1 3 blue drop", quick=False)[4:] == ["stall", *["reset"] * 2]


def test_a_table_that_slows_down_is_soon_left_in_peace():
    assert calls(*(f"{6 * n} bottom 0 2 red drop" for n in range(1, 15))).count("stall") == 2


def test_the_alarm_can_be_fixed_or_off():
    assert calls(*SLOW, quick=False, stall_s=4.5).count("stall") == 2
    assert calls("30 bottom 0 3 red drop", "35 top 1 1 blue bolt", stall_alarm=False) == ["reset", "reset"]


@pytest.mark.parametrize(
    "cards, expected",
    [
        (["21 bottom 0 1 red bolt", "21.8 top 1 5 red drop"], ["question", "legal"]),
        (["21 bottom 0 2 red bolt", "21.8 top 1 3 red drop"], ["legal", "question"]),
        (["21 bottom 0 1 red bolt", "21.8 top 1 3 red drop"], ["question", "question"]),
        (["21 bottom 0 1 red bolt"], ["illegal"]),
        (["21 bottom 0 1 red bolt", "23.5 top 1 5 red drop"], ["illegal", "legal"]),
        ([Stuck(20), "21 bottom 0 1 red bolt", "24 top 1 3 red drop"], ["reset", "reset"]),
    ],
)
def test_an_ordinary_pause_shows_no_stall(cards, expected):
    assert calls(*SLOW, *cards, quick=False, until=26)[4:] == expected


def test_a_mismatch_among_the_first_cards_is_never_a_silent_reset():
    assert calls("5.7 bottom 0 3 red drop", "6.1 top 1 5 blue bolt", quick=False) == ["question", "legal"]


def test_a_long_pause_at_a_quick_table_is_no_foul_before_the_alarm_is_armed():
    first = ("1 bottom 0 2 red drop", "1.8 top 1 5 blue bolt")
    assert calls(*first, "8 bottom 0 1 gray moon", "11 top 1 3 red drop", quick=False)[2:] == ["reset", "reset"]


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param([put("1.5 top 0"), put("2.6 top 0 3 red drop", beneath=seen("2 green star").belief)], id="unread"),
        pytest.param(
            [put("1.5 top 0 2 green moon", direct=0.3, played=0.6), "2.6 bottom 0 3 red drop"], id="maybe no card"
        ),
        pytest.param([put("1 top 0 2 green moon", decided=2.4), "2.6 bottom 0 3 red drop"], id="pause mistimed"),
        pytest.param([put("1 top 0 2 green moon", unseen=0.9), "2.6 bottom 0 3 red drop"], id="after a gap"),
        pytest.param(["2.5 bottom 0 3 red drop", put("4.4 top 1 5 blue bolt", decided=5.6)], id="partner mistimed"),
        pytest.param(["2.5 top 1 5 blue bolt", put("4.4 bottom 0 3 red drop", decided=5.6)], id="itself mistimed"),
        pytest.param(
            ["2.5 bottom 0 3 red drop", put("3 top 0 3 gray moon", direct=0.3, played=0.6)], id="partner unseen"
        ),
        pytest.param(["2.5 bottom 0 3 red drop", Blackout(3.5, 3.5)], id="partner in a blackout"),
        pytest.param([Blackout(2.2, 2.2), "2.6 bottom 0 3 red drop"], id="first card in a blackout"),
        pytest.param(
            ["2.5 bottom 0 3 red drop", put("3.4 top 0 3 gray moon", overtakes=True)], id="partner not yet reported"
        ),
        pytest.param(
            ["2.5 top 1 5 blue bolt", put("3.4 top 1 5 gray moon", overtakes=True), "3 bottom 0 3 red drop"],
            id="itself reported late",
        ),
    ],
)
def test_a_reset_that_doubtful_moves_disguise_is_a_question(moves):
    (mismatch,) = (e for e in game(*moves, until=8)[0] if isinstance(e, Play) and str(e.card) == "3 red drop")
    assert (mismatch.verdict, mismatch.doubt, mismatch.check) == ("unverified", "maybe-reset", True)


def test_a_doubtful_move_with_no_room_for_a_pause_shields_nothing():
    assert calls(put("0.6 top 1"), "1.2 bottom 0 3 red drop")[1] == "illegal"


def test_two_cards_that_surely_landed_together_hide_no_pause():
    race = put("1 top 1", direct=0.0, played=0.99), put("1.2 bottom 1 5 blue bolt", direct=0.0, played=0.99)
    assert calls(*race, "2.6 bottom 0 3 red drop")[-1] == "illegal"


def test_a_doubtful_count_shields_a_card_only_once_play_has_stopped():
    out = put("0.5 top 1 5 blue bolt", seat_chance=0.7)
    assert calls(out, "1.3 bottom 0 3 red drop", deal=(9, 2))[1] == "illegal"
    assert game(out, "2 bottom 0 3 red drop", deal=(9, 2))[0][1].doubt == "maybe-over"


def test_one_unsure_seat_for_both_cards_is_still_a_reset():
    assert calls("2.5 bottom 0 3 red drop", put("3 bottom 1 1 blue bolt", seat_chance=0.7)) == ["reset", "reset"]


def test_two_cards_that_probably_came_from_one_side_are_questions():
    said = calls("2.5 bottom 0 3 red drop", put("3 bottom 1 1 blue bolt", seat_chance=0.95))
    assert said == ["question", "question"]


def test_new_cards_on_every_pile_after_a_blackout_are_no_reset():
    found = [put(f"3 {card}", unseen=0.9) for card in ("bottom 0 3 red drop", "top 1 1 blue bolt")]
    assert calls(Blackout(3, 3), *found) == ["unverified", "unverified"]


def test_a_doubtful_count_ends_no_game_while_a_slow_player_may_be_thinking():
    cards = (*SLOW, put("21 bottom 0 2 gray drop", seat_chance=0.7))
    assert "end" not in calls(*cards, quick=False, deal=(4, 9), until=30)
    assert calls(*cards, quick=False, deal=(4, 9), until=40)[-1] == "end"


def test_slow_motion_has_no_stall_no_lost_race_and_no_silent_reset():
    slow = Notice(0.1, 0.1, "slow-motion", "")
    assert calls(slow, "9 bottom 0 3 red drop", "15 top 1 5 blue bolt", until=30)[1:] == ["question", "legal"]
    assert calls(slow, "9 bottom 0 3 red drop", "15 top 0 3 blue bolt", until=30)[1:] == ["illegal", "legal"]
    foul = game(slow, "1 bottom 0 3 green drop", "1.3 top 0 2 red bolt")[0][-1]
    assert (foul.verdict, foul.late) == ("illegal", None)
