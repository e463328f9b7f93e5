"""From evidence to moves, with the learnt chances given by the test."""

from dataclasses import replace

import numpy as np
import pytest

from referee.game.cards import Belief, Card
from referee.game.moves import Blackout, Gathering, Opening, Placement, Removal, Sighting
from referee.tracking import chances, features
from referee.tracking.chances import Account
from referee.tracking.clip import Clip
from referee.tracking.evidence import CardReading, Clarity, PileFrame, Stranger, TableFrame, TopChange
from referee.tracking.history import WAITS_S, History
from referee.vision.motion import BEARINGS, Landing, Motion, liveliest

FIRST, OTHER = Card(1, "red", "star"), Card(5, "grey", "drop")
LEGAL, FOUL, GLIMPSED = Card(2, "red", "moon"), Card(3, "blue", "moon"), Card(4, "blue", "star")
STEP_S, QUAD = 1 / 15, ((0, 0), (57, 0), (57, 89), (0, 89))


def reading(card, t):
    belief = Belief(((card, 0.999),))
    clarity = Clarity(3, 3, 0.999, 0, 0, 0, 0.5, 0.95, False, 20, 5, 1, 0.1)
    counts = np.eye(5)[card.count - 1]
    ink, shape = np.array([50.0, 10 * card.count, 20]), np.eye(32)[card.count]
    return CardReading(hash(card), Sighting(belief, QUAD, t), belief, t, t, ink, shape, counts, counts, clarity)


def account(**given):
    return Account(**{"nothing": 1 - sum(given.values())} | given)


class Table:
    def __init__(self, monkeypatch):
        self.t, self.top, self.accounts, self.history = 1.0, FIRST, [], History()
        self.history.feed(Opening(0, 0.5, (reading(FIRST, 0).sighting, reading(OTHER, 0).sighting)))
        monkeypatch.setattr(Clip, "watch", lambda _, change, until_t: self._motion(change.new.first_t))
        monkeypatch.setattr(
            chances, "account", lambda _: self.accounts.pop(0) if self.accounts[1:] else self.accounts[0]
        )
        monkeypatch.setattr(chances, "distinct", lambda a, b, raced: a.guess.chances(b.guess)[1])

    @staticmethod
    def _motion(t):
        sides, times = np.eye(len(BEARINGS)), np.arange(t - 1, t, STEP_S)
        none = np.zeros(len(times))
        landed = np.tile([0.0, 1, 0, 0], (len(times), 1))
        return Motion(times, landed, none, none, Landing(t - 0.1, 0.02, sides[0]), Landing(t - 0.3, 0.02, sides[8]))

    def frame(self, *changes, hidden_since=None):
        self.t += STEP_S
        pile = PileFrame(hidden_since or self.t, -np.inf, np.zeros(2), np.eye(2), None)
        return self.history.feed(TableFrame(self.t, (pile, pile), changes, None))

    def wait(self, seconds):
        return [move for _ in range(round(seconds / STEP_S)) for move in self.frame()]

    def show(self, card, *accounts, **evidence):
        """Another card seems to be on the first pile. Each time that is weighed, the next account is given."""
        t, old, self.top = self.t, self.top, card
        change = TopChange(
            0,
            reading(old, t - 1),
            reading(card, t),
            t - 1,
            t - 0.5,
            t - 0.4,
            (3, 3),
            None,
            None,
            False,
            0,
            False,
            -9,
            t,
            -9,
        )
        self.accounts = list(accounts)
        return self.frame(replace(change, **evidence))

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


def test_a_card_that_may_be_in_the_hand_counts_once_it_stays(table):
    (move,) = table.play(LEGAL, account(direct=0.5), account(direct=0.7), account(direct=0.9))
    assert move.direct == 0.9
    assert move.decided - 1 == pytest.approx(WAITS_S[2], abs=2.1 * STEP_S)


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
    glimpse = Stranger(reading(GLIMPSED, 0.7), 2, 2, 0)
    under, top = table.play(FOUL, account(via_stranger=0.99), stranger=glimpse)
    assert (under.sighting.belief.card, under.beneath.card, under.direct) == (GLIMPSED, FIRST, 0.99)
    assert (top.sighting.belief.card, top.beneath.card, top.direct, top.distinct) == (FOUL, GLIMPSED, 0.99, 0)


def test_a_card_on_the_glimpsed_one_is_judged_though_yet_another_came_before_that(table):
    glimpse = Stranger(reading(GLIMPSED, 0.7), -2, 2, 1)
    under, top = table.play(FOUL, account(on_stranger=0.99), stranger=glimpse)
    assert (under.direct, under.after_gap) == (0, True)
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


def test_a_lower_card_that_sticks_out_takes_nothing_back(table):
    table.play(LEGAL, account(direct=0.999))
    assert table.play(FIRST, account(uncovered=0.1), buried=1) == []


def test_a_card_that_came_during_a_blackout_is_never_judged(table):
    table.history.feed(Blackout(1, 1))
    (move,) = table.play(FOUL, account(direct=0.999))
    assert (move.after_gap, move.direct, move.seat) == (True, None, None)


def test_a_card_in_doubt_counts_when_the_recording_ends_but_not_when_the_piles_are_gathered(monkeypatch):
    for recording_ended, kinds in ((True, [Placement, Gathering]), (False, [Gathering])):
        table = Table(monkeypatch)
        assert table.show(LEGAL, account(direct=0.7)) == []
        assert list(map(type, table.history.feed(Gathering(2, 2, recording_ended)))) == kinds


def test_the_judges_clock_waits_while_the_piles_are_hidden(table):
    table.wait(1)
    assert table.history.quiet_until(table.t) == table.t
    for _ in range(90):
        table.frame(hidden_since=2.0)
    assert table.history.quiet_until(table.t) < 3 < table.t - 4


def test_the_features_are_the_same_in_order_with_and_without_a_glimpse():
    change = TopChange(
        0, reading(FIRST, 0), reading(FOUL, 1), 0, 0.5, 0.6, (3, 3), None, None, False, 0, False, -9, 1, -9
    )
    glimpsed = replace(change, stranger=Stranger(reading(GLIMPSED, 0.7), None, 1.0, 0))
    plain, other = (features.of_change(c, Table._motion(1), 1.1, 0) for c in (change, glimpsed))
    assert list(plain) == list(other)
    assert np.isfinite([*plain.values(), *other.values()]).all()
    assert sum(chances.account(plain)) == pytest.approx(1)
