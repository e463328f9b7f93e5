"""What the whole game shows of plays that had to be left open."""

from dataclasses import replace

import pytest

from referee.game.cards import Belief, Card
from referee.game.moves import Gathering, Reading, Removal, Reread, Sighting
from referee.game.record import Whistle
from referee.game.resolve import resolve
from referee.game.statements import CardsLeft, Edit
from tests.game.scripts import SQUARE, TOPS, put, seen, settled, verdicts

GATHERED = Gathering(9, 9)
COVERED = [put("1 top 0", played=0.999, direct=0.99), put("1.3 bottom 0 3 blue drop", direct=0.0, played=0.999)]
RED_OR_GREEN = Sighting(Belief(((Card.parse("3 red drop"), 0.55), (Card.parse("3 green drop"), 0.44))), SQUARE, 1)


def then_and_now(*moves, **options):
    state = settled(*moves, GATHERED, stall_alarm=False, **options)
    return verdicts(resolve(state.record, hindsight=False)), verdicts(state)


def lift(t, uncovered):
    return Removal(t, t, 0, None, uncovered=seen(uncovered).belief)


@pytest.mark.parametrize("under, now", [("3 green moon", ["legal", "legal"]), ("2 red bolt", ["legal", "illegal"])])
def test_a_takeback_shows_the_card_beneath_and_settles_both_plays(under, now):
    assert then_and_now(*COVERED, lift(2.5, under)) == (["unverified"] * 2, now)


def test_the_report_can_say_what_such_a_ruling_rests_on():
    (foul,) = settled(*COVERED, lift(2.5, "2 red bolt"), GATHERED).fouls
    assert foul.beneath.facts.card.source == "inferred"
    assert foul.facts.link.how == "When it was taken back, the card beneath it showed."


def test_a_card_that_was_played_on_was_not_just_held_there():
    hovering = put("1 top 0 3 red drop", direct=0.9, played=0.9)
    assert then_and_now(hovering, "2 bottom 0 3 blue bolt") == (["question", "legal"], ["illegal", "legal"])
    assert then_and_now(hovering)[1] == ["question"]


def test_a_card_that_goes_unasked_with_the_next_may_only_have_been_held_there():
    hovering = put("1 top 0 3 red drop", direct=0.96, played=0.96)
    both = replace(lift(4, "2 green star"), depth=2)
    assert then_and_now(hovering, "1.3 bottom 0 3 blue bolt", both)[1] == ["question", "legal"]


def test_a_card_that_may_lie_between_still_forbids_an_accusation():
    assert then_and_now(put("1 top 0 3 red drop", direct=0.9), "2 bottom 0 3 blue bolt")[1][0] == "question"


def test_once_the_counts_close_no_card_is_unseen():
    moves = (put("1 top 0 3 red drop", direct=0.9), "2 bottom 0 3 blue bolt", "3 bottom 0 3 gray moon")
    assert then_and_now(*moves, deal=(3, 9))[1][0] == "question"
    assert then_and_now(*moves, deal=(3, 9), said=[CardsLeft(9, (0, 7))])[1][0] == "illegal"


def test_the_count_mends_a_seat():
    moves = (put("1 top 0 2 red drop", seat_chance=0.55), "2 top 0 2 blue bolt", "3 bottom 0 2 gray moon", GATHERED)
    first = settled(*moves, deal=(3, 9), stall_alarm=False).cards[2]
    assert (first.seat, first.facts.seat.source) == ("bottom", "inferred")


def test_the_count_drops_a_phantom_unless_somebody_has_vouched_for_it():
    moves = (put("1 bottom 1", played=0.55), "1.5 bottom 0 2 blue bolt", "2.5 bottom 0 2 gray moon", Gathering(3, 3))
    assert [laid.move for laid in settled(*moves, deal=(3, 9)).cards[2:]] == [2, 3]
    assert settled(*moves, deal=(3, 9), said=[Edit(3, 1, Card.parse("5 gray bolt"))]).laid(1)


@pytest.mark.parametrize("rival, verdict", [("3 red drop", "legal"), ("3 green drop", "question")])
def test_a_card_that_lay_elsewhere_is_ruled_out_which_may_clear_but_never_accuses(rival, verdict):
    assert then_and_now(put("1 top 0", sighting=RED_OR_GREEN), f"2 top 1 {rival}")[1][0] == verdict


def test_a_card_that_was_taken_back_may_be_the_one_seen_later():
    moves = (put("1 top 0", sighting=RED_OR_GREEN), Removal(1.5, 1.5, 0, None), "2 top 1 3 red drop")
    assert then_and_now(*moves)[1][0] == "question"


@pytest.mark.parametrize("first, verdict", [(RED_OR_GREEN, "illegal"), (seen("3 green drop", at=1), "question")])
def test_a_card_that_is_named_again_accuses_only_if_that_overturns_no_name(first, verdict):
    again = Reread(9, 9, (Reading(0, 1, seen("3 red drop").belief),))
    assert then_and_now(put("1 top 0", sighting=first), again)[1] == [verdict]


def test_a_later_look_that_contradicts_a_plain_one_changes_no_call():
    moves = ("1 top 0 2 red drop", put("2 bottom 0 4 blue bolt", beneath=seen("4 gray moon").belief))
    assert then_and_now(*moves) == (["legal"] * 2, ["legal"] * 2)


def test_a_caution_outlasts_hindsight():
    poor = replace(COVERED[1], caution="poor-view")
    assert then_and_now(COVERED[0], poor, lift(2.5, "2 red bolt"))[1][1] == "question"


def test_a_mismatch_that_might_have_ended_the_game_is_a_foul_once_play_has_gone_on():
    moves = (put("1 bottom 0 2 red bolt", unseen=0.5), "2.2 top 1 1 blue star", "3 top 1 1 gray moon")
    then, now = then_and_now(*moves, "3.8 bottom 0 2 gray drop", deal=(3, 9))
    assert (then[1], now[1]) == ("question", "illegal")


def test_a_possible_reset_that_was_taken_back_was_a_foul():
    moves = ("5.7 bottom 0 3 red drop", "6.1 top 1 5 blue bolt")
    assert then_and_now(*moves)[1][0] == "question"
    assert then_and_now(*moves, lift(7.5, "2 green star"))[1][0] == "illegal"


def test_a_play_that_stays_open_is_not_said_to_follow_from_anything():
    (laid,) = settled(put("1 top 0 3 red drop", direct=0.7), GATHERED).doubts
    assert laid.facts.link.how == ""


def test_a_card_keeps_its_name_and_picture_when_a_lift_uncovers_another():
    state = settled("1 top 0 2 red drop", "1.5 bottom 0 4 red bolt", lift(2, "5 gray moon"), GATHERED)
    assert state.laid(1).card == Card.parse("2 red drop")


def test_a_foul_that_the_pixels_proved_stands_though_the_names_alone_would_not():
    faint = put("1 top 0", sighting=seen("3 red drop", 0.9, at=1), distinct=0.995)
    assert then_and_now(faint) == (["illegal"], ["illegal"])


def test_a_card_that_may_only_have_been_held_there_is_no_foul_for_going_away():
    hovering = put("1 top 0 3 red drop", direct=0.8, played=0.8)
    assert then_and_now(hovering, lift(2.8, "2 green star")) == (["question"], ["question"])


ALIKE = put("1 top 0 3 red drop", distinct=0.9)


@pytest.mark.parametrize("move", [ALIKE, put("1 top 0 3 red drop", direct=0.93, played=0.93)])
def test_a_likely_foul_that_the_players_took_back_was_one(move):
    assert then_and_now(move, lift(2.8, "2 green star")) == (["question"], ["illegal"])
    assert then_and_now(move)[1] == ["question"]
    assert then_and_now(move, lift(1.6, "2 green star"))[1] == ["question"]


def test_a_takeback_makes_no_foul_of_a_card_that_matches_or_is_more_probably_alike():
    assert then_and_now("1 top 0 2 red drop", lift(2.8, "2 green star"))[1] == ["legal"]
    assert then_and_now(replace(ALIKE, distinct=0.6), lift(2.8, "2 green star"))[1] == ["question"]


def test_a_takeback_proves_nothing_if_the_card_went_back_later():
    moves = (ALIKE, lift(2.8, "2 green star"), "3.5 bottom 1 5 gray bolt", "4.5 bottom 1 5 blue bolt")
    assert then_and_now(*moves)[1][0] == "illegal"
    assert then_and_now(*moves, put("5.5 top 0 3 red drop", distinct=0.9))[1][0] == "question"


def test_a_takeback_that_the_referee_ordered_does_not_bear_the_referee_out():
    again = Reread(9, 9, (Reading(0, 1, seen("3 red drop").belief, distinct=0.9), Reading(0, 0, seen(TOPS[0]).belief)))
    record = settled(replace(ALIKE, distinct=0.99), lift(2.8, "2 green star"), again, GATHERED).record
    opening, foul, *later = record.observations
    assert verdicts(resolve(record)) == ["illegal"]
    assert verdicts(resolve(replace(record, observations=(opening, foul, Whistle(1.1, 1), *later)))) == ["question"]


def test_a_reset_that_was_taken_back_is_a_question():
    moves = ("1 top 0 2 red drop", "1.5 bottom 1 5 gray bolt", "2 top 0 2 blue bolt", "2.5 bottom 1 5 blue star")
    moves += ("3 top 0 2 gray moon", "8 top 0 3 red drop", "8.4 bottom 1 1 green bolt")
    assert then_and_now(*moves)[1][-2:] == ["reset", "reset"]
    assert then_and_now(*moves, lift(8.9, "2 gray moon"))[1][-2:] == ["question", "reset"]


@pytest.mark.parametrize(
    "there, uncovered, now",
    [(0.55, TOPS[0], ["illegal"]), (0.999, TOPS[0], ["unverified"] * 2), (0.55, "1 gray moon", ["unverified"] * 2)],
)
def test_a_doubtful_card_that_goes_with_the_one_above_it_was_never_there(there, uncovered, now):
    under, foul = put("0.9 top 0", played=there, decided=1), put("1 top 0 3 red drop", direct=0.0, played=1.0)
    assert then_and_now(under, foul, replace(lift(2.8, uncovered), depth=2)) == (["unverified"] * 2, now)
