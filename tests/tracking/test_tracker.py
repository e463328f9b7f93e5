"""From evidence to moves, with the learnt chances given by the test."""

from dataclasses import replace

import numpy as np
import pytest

from referee.game.cards import Belief, Card
from referee.game.moves import Blackout, Notice, Opening, Placement, Reading, Removal, Reread, Sighting
from referee.tracking import classifiers, features
from referee.tracking.classifiers import Posterior
from referee.tracking.parameters import Time
from referee.tracking.records import Intermediate, Observation, PileFrame, Quality, TableFrame, TopChange
from referee.tracking.tracker import Tracker
from referee.vision.motion import BEARINGS, Landing, Motion, liveliest
from tests.tracking.made_up import reading

FIRST, OTHER = Card(1, "red", "star"), Card(5, "gray", "drop")
LEGAL, FOUL, GLIMPSED = Card(2, "red", "moon"), Card(3, "blue", "moon"), Card(4, "blue", "star")
STEP_S = 1 / 15


def account(**given):
    return Posterior(**{"nothing": 1 - sum(given.values())} | given)


def change_of(old, card, t, **evidence):
    return replace(
        TopChange(reading(old, t - 1), reading(card, t), t - 1, t - 0.5, t - 0.4, t, (3, 3), 0.8), **evidence
    )


def observed(change, wait=0, side=0):
    t, sides = change.new.first_t, np.eye(len(BEARINGS))
    times = np.arange(t - 1, t, STEP_S)
    none, landed = np.zeros(len(times)), np.tile([0.0, 1, 0, 0], (len(times), 1))
    hands = Motion(times, landed, none, none, Landing(t - 0.1, 0.02, sides[side]), Landing(t - 0.3, 0.02, sides[8]))
    return Observation(change, hands, t, wait)


class Table:
    """Stands in for the detectors and for the change classifier."""

    other_hidden_since = None

    def __init__(self, monkeypatch):
        self.t, self.top, self.accounts, self.tracker, self.waits, self.quality = 1.0, FIRST, [], Tracker(), [], {}
        self.tracker.feed(Opening(0, 0.5, (reading(FIRST, 0).sighting, reading(OTHER, 0).sighting)))
        monkeypatch.setattr(
            classifiers, "posterior", lambda *_: self.accounts.pop(0) if self.accounts[1:] else self.accounts[0]
        )
        monkeypatch.setattr(classifiers, "run", lambda _, named: np.array([named["names match"], -1]) * 9)

    def frame(self, closing=None, hidden_since=None):
        self.t += STEP_S
        latest = self.waits.pop(0)[1] if self.waits and self.waits[0][0] <= self.t else None
        pile = PileFrame(hidden_since or self.t, -np.inf, np.zeros(2))
        other = replace(pile, top_seen_t=self.other_hidden_since or pile.top_seen_t)
        moves = self.tracker.feed(Quality(self.t, self.t, **self.quality))
        return moves + self.tracker.feed(TableFrame(self.t, (replace(pile, closing=closing, latest=latest), other)))

    def wait(self, seconds):
        return [move for _ in range(round(seconds / STEP_S)) for move in self.frame()]

    def show(self, card, *accounts, side=0, **evidence):
        """Another card seems to be on the first pile. Each time that is weighed, the next account is given."""
        change, closing = change_of(self.top, card, self.t, **evidence), self.waits[-1][1] if self.waits else None
        self.top, self.accounts = card, list(accounts)
        self.waits = [(self.t + STEP_S + s, observed(change, wait, side)) for wait, s in enumerate(Time.WEIGHINGS)]
        return self.frame(closing)

    def play(self, card, *accounts, **evidence):
        return self.show(card, *accounts, **evidence) + self.wait(1)


@pytest.fixture
def table(monkeypatch):
    return Table(monkeypatch)


def test_a_plain_play_is_given_at_once_and_timed_by_its_landing(table):
    (move,) = table.show(LEGAL, account(direct=0.999))
    assert (move.sighting.belief.card, move.beneath.card, move.seat) == (LEGAL, FIRST, "bottom")
    assert (move.t, move.decided, move.direct) == pytest.approx((0.9, table.t, 0.999))
    assert table.wait(1) == []


@pytest.mark.parametrize(("hidden_since", "overtakes"), [(None, False), (0.95, False), (0.6, True)])
def test_a_play_says_whether_an_earlier_one_may_yet_be_found_on_the_other_pile(table, hidden_since, overtakes):
    table.other_hidden_since = hidden_since
    assert [move.overtakes for move in table.show(LEGAL, account(direct=0.999))] == [overtakes]


def test_no_seat_is_sure_until_a_second_player_has_been_seen(table):
    cards = [Card(count, "red", "moon") for count in (2, 3, 4)]
    moves = [table.play(card, account(direct=0.999), side=side)[0] for card, side in zip(cards, (0, 8, 0), strict=True)]
    assert [move.seat_sure for move in moves] == [False, True, True]


def test_a_card_that_may_be_in_the_hand_counts_once_it_stays(table):
    (move,) = table.play(LEGAL, account(direct=0.5), account(direct=0.7), account(direct=0.9))
    assert move.direct == 0.9
    assert move.decided - 1 == pytest.approx(Time.WEIGHINGS[2], abs=2.1 * STEP_S)


def test_a_card_that_is_held_over_the_pile_and_withdrawn_is_no_move(table):
    assert table.show(FOUL, account(direct=0.3)) == []
    assert table.play(FIRST, account(direct=0.9), buried=1) == []


def test_a_foul_just_short_of_proof_gets_a_second_weighing_and_a_legal_card_does_not(table):
    (foul,) = table.play(FOUL, account(direct=0.93), account(direct=0.999))
    (legal,) = table.play(LEGAL, account(direct=0.93), account(direct=0.999))
    assert (foul.direct, legal.direct) == (0.999, 0.93)


def test_a_card_that_was_never_seen_is_counted_for_its_player_and_leaves_the_next_in_doubt(table):
    unseen, top = table.play(FOUL, account(via_unseen=0.97, direct=0.02))
    assert (unseen.sighting, unseen.seat is not top.seat, unseen.t < top.t) == (Sighting(), True, True)
    assert (top.sighting.belief.card, top.direct, top.beneath) == (FOUL, 0, None)


def test_a_card_that_was_only_glimpsed_is_judged_and_so_is_the_next_against_it(table):
    glimpse = Intermediate(reading(GLIMPSED, 0.7), 2, 2, 0)
    under, top = table.play(FOUL, account(via_intermediate=0.99), intermediate=glimpse)
    assert (under.sighting.belief.card, under.beneath.card, under.direct) == (GLIMPSED, FIRST, 0.99)
    assert (top.sighting.belief.card, top.beneath.card, top.direct) == (FOUL, GLIMPSED, 0.99)


def test_a_card_on_the_glimpsed_one_is_judged_though_yet_another_came_before_that(table):
    glimpse = Intermediate(reading(GLIMPSED, 0.7), -2, 2, 1)
    under, top = table.play(FOUL, account(on_intermediate=0.99), intermediate=glimpse)
    assert (under.direct, under.unseen) == (0, 0.99)
    assert (top.beneath.card, top.direct) == (GLIMPSED, 0.99)


def test_a_long_clip_keeps_its_ends_and_the_moment_when_a_card_came():
    crops = np.zeros((100, 48, 48, 5), np.uint8)
    crops[40:, 20:30, 20:30] = 200
    assert liveliest(crops, 7).tolist() == [0, 39, 40, 96, 97, 98, 99]
    assert liveliest(crops[:1], 7).tolist() == [0]


def test_one_pile_put_on_another_is_no_play(table):
    assert table.play(OTHER, account(direct=0.99), elsewhere=True) == []


def test_a_takeback_uncovers_the_card_that_was_there(table):
    table.play(FOUL, account(direct=0.999))
    (move,) = table.play(FIRST, account(uncovered=0.95), buried=1)
    assert (type(move), move.depth, move.uncovered.card) == (Removal, 1, FIRST)


def test_the_card_just_beneath_is_uncovered_though_it_may_seem_to_have_been_played(table):
    table.play(FOUL, account(direct=0.999))
    assert [type(move) for move in table.play(FIRST, account(direct=0.4, uncovered=0.45))] == [Removal]


def test_a_lower_card_that_sticks_out_takes_nothing_back(table):
    table.play(LEGAL, account(direct=0.999))
    assert table.play(FIRST, account(uncovered=0.1), buried=1) == []


def test_a_card_that_came_during_a_blackout_is_never_judged(table):
    table.tracker.feed(Blackout(1, 1))
    (move,) = table.play(FOUL, account(direct=0.999))
    assert (move.unseen, move.direct, move.seat, move.seat_chance) == (0.5, 0, None, 0)


def test_a_card_in_doubt_counts_when_the_frames_break_off(table):
    assert table.show(LEGAL, account(direct=0.7)) == [] and table.tracker.undecided == {0}
    (move,) = table.frame(closing=table.waits[-1][1])
    assert (type(move), move.played, table.tracker.undecided) == (Placement, 0.7, set())


def test_a_play_says_how_likely_a_card_is_to_lie_unseen_beneath_it(table):
    (move,) = table.play(LEGAL, account(direct=0.7, via_unseen=0.29))
    assert move.unseen == pytest.approx(0.29)


def test_a_pile_that_changes_by_several_cards_between_two_frames_is_a_cut_and_no_guess(table):
    sudden = {"intact_t": table.t - STEP_S, "since_t": table.t - STEP_S, "alone": (-5, -5)}
    warning, blackout, move = table.play(FOUL, account(uncovered=0.99), **sudden)
    assert (warning.code, type(blackout)) == ("picture-stalled", Blackout)
    assert (type(move), move.direct, move.seat) == (Placement, 0, None)


def test_one_landing_that_leaves_more_than_one_card_may_be_two_laid_together(table):
    quick = {"intact_t": table.t - 0.12, "since_t": table.t - 0.12}
    (move,) = table.play(LEGAL, account(direct=0.9, via_unseen=0.09), alone=(-5, -5), **quick)
    assert (move.together, move.unseen, move.direct) == (0.5, 0.5, 0.5)
    assert table.play(FOUL, account(direct=0.99), alone=(-5, -5))[0].together == 0


@pytest.mark.parametrize("alone, direct", [((-5, 5), 0.7), ((5, 5), 0.99)])
def test_a_card_that_the_pile_and_the_hands_both_tell_of_leaves_the_next_in_doubt(table, monkeypatch, alone, direct):
    one = observed

    def two_since_the_old_top(*change):
        seen = one(*change)
        seen.motion.landed[:3] = 0, 0, 1, 0
        return seen

    monkeypatch.setitem(globals(), "observed", two_since_the_old_top)
    assert [move.direct for move in table.play(FOUL, account(direct=0.99), alone=alone)] == [direct]


def test_a_lower_card_that_is_suddenly_taken_for_the_top_is_no_cut(table):
    table.play(LEGAL, account(direct=0.999))
    sudden = {"intact_t": table.t - STEP_S, "since_t": table.t - STEP_S, "alone": (-5, -5)}
    assert table.play(FIRST, account(uncovered=0.1), buried=1, **sudden) == []


def test_a_card_that_lay_there_unnoticed_is_no_cut(table):
    sudden = {"intact_t": table.t - STEP_S, "since_t": table.t - STEP_S, "alone": (-5, -5)}
    assert [type(move) for move in table.play(FOUL, account(off_old=0.99), lay_there=True, **sudden)] == [Placement]


def test_a_table_shows_how_little_the_comparer_says_of_its_plain_plays():
    usual = features.UsualAlone()
    unsure = observed(change_of(FIRST, LEGAL, 1, alone=(-6, -6)))
    usual.note(replace(unsure, motion=replace(unsure.motion, landed=unsure.motion.landed * 0 + 0.25)))
    assert usual.log_odds == 4.5
    for _ in range(16):
        usual.note(observed(change_of(FIRST, LEGAL, 1, alone=(-1, 0))))
    assert usual.log_odds == pytest.approx(0.5)


def test_one_card_that_lands_between_two_frames_is_no_cut(table):
    (move,) = table.play(FOUL, account(direct=0.99), intact_t=table.t - STEP_S, since_t=table.t - STEP_S)
    assert move.direct == 0.99


@pytest.mark.parametrize(
    "quality, caution",
    [
        ({}, None), ({"flicker": 0.3}, None), ({"blurred": True}, "poor-view"), ({"card_px": 40}, "poor-view"),
        ({"fps": 7}, "poor-view"), ({"cut_off": True}, "poor-view"), ({"jumped_t": 0.5}, "poor-view"),
        ({"jumped_t": 0}, None), ({"faded": True}, "no-colour"), ({"unfamiliar_deck": True}, "unfamiliar-deck"),
    ],
    ids=str,
)  # fmt: skip
def test_a_poor_picture_forbids_an_accusation(table, quality, caution):
    table.quality = quality
    assert [move.caution for move in table.play(FOUL, account(direct=0.999)) if type(move) is not Notice] == [caution]


def test_a_card_seen_without_colour_is_unlikely_to_be_a_foul_and_accuses_nobody(table):
    (move,) = table.play(FOUL, account(direct=0.999), new=reading(FOUL, table.t, colourless=True))
    assert (move.caution, move.sighting.belief.card) == ("no-colour", None) and move.distinct < 0.2


def test_a_top_that_only_lost_its_colour_is_no_play_and_nor_is_it_when_the_colour_returns(table):
    grey = Card(1, "gray", "star")
    assert table.play(grey, account(direct=0.99), new=reading(grey, table.t, colourless=True)) == []
    assert table.play(FIRST, account(direct=0.99)) == []


@pytest.mark.parametrize(
    "card, overlap, unseen_s, plays",
    [
        (Card(1, "blue", "star"), 0.99, 0.07, 0), (Card(1, "blue", "star"), 0.9, 0.07, 1),
        (Card(1, "blue", "star"), 0.99, 0.3, 1), (Card(2, "blue", "star"), 0.99, 0.07, 1),
    ],
    ids=["relit", "elsewhere", "after a hand", "another count"],
)  # fmt: skip
def test_symbols_that_only_change_colour_between_two_frames_are_no_play(table, card, overlap, unseen_s, plays):
    assert len(table.play(card, account(direct=0.99), overlap=overlap, intact_t=table.t - unseen_s)) == plays


def test_the_cards_are_read_again_with_the_seats_that_the_whole_game_shows(table):
    cards = [Card(count, "red", "drop") for count in (1, 2, 3, 4, 5)] + [LEGAL]
    moves = [table.play(card, account(direct=0.99), side=8 * (n % 2))[0] for n, card in enumerate(cards)]
    untold = Reading(0, 99, Belief())
    named = (*(Reading(0, move.sighting.seen_at, Belief.of(OTHER)) for move in moves), untold)
    (again,) = table.tracker.feed(Reread(20, 20, named))
    assert [(card.seat, card.belief.card) for card in again.cards] == [("bottom", OTHER), ("top", OTHER)] * 3
    assert again.cards[1].seat_chance > max(0.99, moves[1].seat_chance)


def test_two_cards_are_compared_again_under_the_names_that_the_whole_game_gives(table):
    vague = replace(reading(FOUL, table.t), guess=Belief(((FOUL, 0.7), (replace(FOUL, color="red"), 0.3))))
    (move,) = table.play(FOUL, account(direct=0.999), new=vague)
    (again,) = table.tracker.feed(Reread(20, 20, (Reading(0, move.sighting.seen_at, Belief.of(FOUL)),)))
    assert move.distinct <= 0.71 and again.cards[0].distinct > 0.99


def test_a_card_that_was_glimpsed_on_its_way_to_another_pile_is_not_laid_on_this_one(table):
    passing = Intermediate(reading(OTHER, 0.7), 2, 2, 0)
    under, top = table.play(FOUL, account(via_intermediate=0.99), intermediate=passing)
    assert (under.sighting.belief.card, top.direct) == (None, 0)


def test_a_glimpse_of_the_new_top_before_the_colour_came_back_is_no_further_card(table):
    grey = Intermediate(reading(replace(FOUL, color="gray"), 0.7, colourless=True), 2, 2, 0)
    under, _top = table.play(FOUL, account(via_intermediate=0.99), intermediate=grey)
    assert not under.sighting.quad


@pytest.mark.parametrize("intact_t, under_t", [(0.5, 0.7), (0.85, 0.75)], ids=["seen to land", "not seen to land"])
def test_an_unread_card_is_timed_after_the_old_top_last_lay_whole(table, intact_t, under_t):
    under, top = table.play(FOUL, account(via_unseen=0.99), intact_t=intact_t)
    assert (under.t, top.t) == pytest.approx((under_t, 0.9))


def test_the_judges_clock_waits_while_the_piles_are_hidden(table):
    table.wait(1)
    assert table.tracker.quiet_until() == table.t
    for _ in range(90):
        table.frame(hidden_since=2.0)
    assert table.tracker.quiet_until() < 3 < table.t - 4


def test_the_classifiers_take_their_features_by_name():
    change = change_of(FIRST, FOUL, 1)
    glimpsed = replace(change, intermediate=Intermediate(reading(GLIMPSED, 0.7), None, 1.0, 0))
    for named in (features.of_change(observed(one), 0, 4) for one in (change, glimpsed)):
        logs = classifiers.run(classifiers.CHANGE, named)
        assert np.exp(logs).sum() == pytest.approx(1, abs=1e-4)
        assert np.array_equal(classifiers.run(classifiers.CHANGE, dict(reversed(named.items()))), logs)
    named["lifted twice"] = named.pop("lifted")
    with pytest.raises(ValueError, match="'lifted', 'lifted twice'"):
        classifiers.run(classifiers.CHANGE, named)
