"""One pile's tracker, on made-up detections."""

import numpy as np
import pytest

from referee.detection.cards import sharpened
from referee.game.cards import Belief, Card
from referee.tracking.pile import PileTracker
from referee.tracking.records import PileDetection
from tests.tracking.made_up import detection, name

FIRST, LEGAL, FOUL, THIRD = map(Card.parse, ("2 red star", "3 red moon", "4 blue drop", "1 green bolt"))
BESIDE = (12, 6)


class Pile(PileTracker):
    def __init__(self, fps=15):
        super().__init__(name, 0, detection(FIRST))
        self.t, self.step_s, self.stirred_t = 1.0, 1 / fps, -np.inf

    def see(self, *cards, hand=True, change=1.0, **more):
        self.t += self.step_s
        self.stirred_t = self.t if hand else self.stirred_t
        return self.update(PileDetection(self.t, self.stirred_t, change, **{"cards": cards} | more))

    def frames_until_on_top(self, card, at=BESIDE, hand=True, **seen):
        return next((n for n in range(1, 40) if self.see(detection(card, at, **seen), hand=hand)), None)


def test_a_legal_card_is_on_top_at_its_second_frame():
    pile = Pile()
    assert pile.see(detection(LEGAL, BESIDE)) is None
    turnover = pile.see(detection(LEGAL, BESIDE))
    assert (name(turnover.old.best).card, name(turnover.new.best).card, turnover.buried) == (FIRST, LEGAL, 0)
    assert pile.cards == [FIRST, LEGAL]


@pytest.mark.parametrize("seen", [{"touched": 0.9}, {"hidden": 0.4}, {"at": (90, 0)}], ids=str)
def test_a_card_in_the_fingers_or_beside_the_pile_is_not_on_top(seen):
    assert Pile().frames_until_on_top(FOUL, **seen) is None


def test_a_card_in_flight_is_not_on_top_but_tells_where_it_came_from():
    pile = Pile()
    assert not any(pile.see(detection(FOUL, (x, 0), moving=0.9)) for x in (70, 50, 30))
    pile.see(detection(FOUL))
    turnover = pile.see(detection(FOUL))
    assert turnover.new.last_aloft(turnover.between).quad[0, 0] == 30


def test_a_card_that_stays_put_as_the_finger_slides_off_has_landed():
    pile = Pile()
    seen = [pile.see(detection(LEGAL, BESIDE, touched=0.9, hidden=hidden)) for hidden in (0.15, 0.08, 0.01)]
    assert list(map(bool, seen)) == [False, False, True]


def test_a_top_that_has_become_less_like_a_card_may_lie_under_another_and_is_not_confirmed():
    pile = Pile()
    pile.see(detection(FIRST, is_card=0.85))
    assert (pile.top_seen_t, pile.confirmed_t, pile.intact_t) == (pile.t, 0, 0)
    pile.see(detection(FIRST, is_card=0.99))
    assert pile.confirmed_t == pile.intact_t == pile.t


def test_a_top_that_is_pushed_is_the_same_card():
    pile = Pile()
    assert pile.frames_until_on_top(FIRST, at=(20, 10)) is None
    assert (pile.top_seen_t, pile.top.quad[0].tolist()) == (pile.t, [20, 10]) and pile.pushed_t > 1


def test_a_takeback_uncovers_the_same_track():
    pile = Pile()
    first = pile.top.number
    pile.frames_until_on_top(FOUL)
    pile.see(detection(FIRST))
    turnover = pile.see(detection(FIRST))
    assert (turnover.buried, turnover.new.number, pile.cards) == (1, first, [FIRST])


def test_a_top_that_is_seen_being_carried_off_does_not_hide_the_takeback():
    pile = Pile()
    pile.frames_until_on_top(FOUL)
    pile.see(detection(FIRST), detection(FOUL, (30, -100)))
    assert pile.confirmed_t < pile.t and pile.see(detection(FIRST)).buried == 1


def test_a_pile_that_looks_as_it_did_is_a_takeback_with_no_reading():
    pile = Pile()
    pile.frames_until_on_top(FOUL)
    assert pile.see(cards=None, restored=True).buried == 1 and pile.cards == [FIRST]


def test_a_lower_card_that_sticks_out_beside_the_top_changes_nothing():
    pile = Pile()
    pile.frames_until_on_top(FOUL, at=(45, 0))
    assert not any(pile.see(detection(FOUL, (45, 0)), detection(FIRST)) for _ in range(10))
    assert pile.cards == [FIRST, FOUL]


def test_a_lower_card_beside_the_top_is_on_top_again_only_when_no_hand_can_hide_that():
    pile, lower = Pile(), detection(THIRD, (60, 0))
    assert not any(pile.see(lower, older=(lower,)) for _ in range(10))
    assert any(pile.see(lower, older=(lower,), hand=False) for _ in range(15))


@pytest.mark.parametrize("at, lands", [((0, 80), True), ((0, 95), False)], ids=["touching", "clear of the pile"])
def test_a_card_that_lands_far_out_is_on_top_if_it_touches_the_pile(at, lands):
    pile, top = Pile(), detection(FIRST)
    pile.see(top, change=0, hand=False)
    clear_t = pile.t
    for _ in range(6):
        pile.see(cards=None, change=0)
    turnovers = (pile.see(top, new, change=0, newer=(new,), hand=False) for new in [detection(FOUL, at)] * 5)
    turnover = next(filter(None, turnovers), None)
    assert pile.cards == [FIRST, FOUL][: 1 + lands]
    assert not lands or turnover.intact_t == turnover.since_t == clear_t


def test_a_card_that_was_glimpsed_beside_the_top_comes_between_it_and_the_next():
    pile, top, glimpse = Pile(), detection(FIRST), detection(THIRD, (50, 0), touched=0.9)
    pile.see(top, glimpse, change=0, newer=(glimpse,))
    for _ in range(6):
        pile.see(top, change=0)
    pile.see(detection(FOUL, BESIDE))
    (between,), _ = pile.see(detection(FOUL, BESIDE)).intermediate()
    assert name(between.best).card == THIRD


@pytest.mark.parametrize("frames, remembered", [(1, False), (3, True)])
def test_a_card_that_lay_beside_the_top_is_remembered_though_it_is_not_found_again(frames, remembered):
    pile, top = Pile(), detection(FIRST)
    for glimpse in (detection(THIRD, (50, 0), touched=0.9) for _ in range(frames)):
        pile.see(top, glimpse, change=0, newer=(glimpse,))
    for _ in range(8):
        pile.see(top, change=0, hand=False)
    pile.see(detection(FOUL, BESIDE))
    assert bool(pile.see(detection(FOUL, BESIDE)).intermediate()[0]) == remembered


def test_an_outline_over_a_top_whose_pixels_have_not_changed_is_false():
    pile = Pile()
    assert not any(pile.see(detection(FOUL, BESIDE), change=0.1, hand=False) for _ in range(10))
    assert pile.tracks == []


@pytest.mark.parametrize("fps", [15, 30, 60])
def test_a_doubtful_card_that_nobody_brought_waits_as_long_at_any_frame_rate(fps):
    assert Pile(fps).frames_until_on_top(FOUL, hand=False, is_card=0.9) / fps == pytest.approx(0.37, abs=0.06)


def test_a_card_glimpsed_between_two_tops_is_kept_and_the_new_top_in_the_hand_is_not():
    pile = Pile()
    pile.see(detection(THIRD, (5, 5), touched=0.6))
    pile.see(detection(FOUL, (40, 0), moving=0.9))
    pile.see(detection(FOUL, BESIDE))
    (glimpse,), others = pile.see(detection(FOUL, BESIDE)).intermediate()
    assert (name(glimpse.best).card, others) == (THIRD, 0)


def test_a_card_that_is_covered_while_it_waits_for_another_frame_still_counts():
    pile = Pile()
    doubtful = [detection(FOUL, BESIDE, touched=touched) for touched in (0.9, 0)]
    assert not any(map(pile.see, doubtful))
    turnover = pile.see()
    assert name(turnover.new.best).card == FOUL and turnover.t < pile.t


def test_a_sharpened_belief_loses_its_faint_rivals_and_keeps_a_true_doubt():
    assert [card for card, _ in sharpened(Belief(((FIRST, 0.992), (LEGAL, 0.004)))).candidates] == [FIRST]
    assert sharpened(Belief(((FIRST, 0.5), (LEGAL, 0.5)))).confidence == pytest.approx(0.5)
    assert sharpened(Belief(((FIRST, 0.5),))).card is None and sharpened(Belief()) == Belief()
