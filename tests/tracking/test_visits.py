"""Who brought a card, from scripted arms and no pictures."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from referee.tracking import visits
from referee.tracking.arms import Reach, heading, three_moments
from referee.tracking.layers import Change, Layer, Middle


def arm(degrees, arrives, leaves, came_laden=1.0, left_laden=0.0, **extra):
    times = np.arange(arrives, leaves + 0.01, 0.05).tolist()
    laden = [came_laden] + [left_laden] * (len(times) - 1)
    return Reach(times, [0.95] * len(times), laden, heading(np.radians(degrees)), **extra)


def change(since, after, by, touched=0.0, **pictures):
    look = SimpleNamespace(card=SimpleNamespace(touched=touched, card_px=100))
    new = SimpleNamespace(times=[by], plain_from=by, looks=[look], best=[look])
    old = SimpleNamespace(times=[0.0], plain_from=0.0, best=[look])
    return Change(new, old, [], since, since, (after, by), 0, **pictures)


def explain(seen, *arms):
    return visits.explain(seen, SimpleNamespace(layers=[Layer(None)], card_px=100), list(arms))


def test_a_slapped_card_lands_when_the_hand_does_and_not_when_it_is_uncovered():
    slap = arm(0, 1.0, 1.5)
    (visit,) = explain(change(0.95, 0.95, 1.55), slap)
    assert (visit.reach, visit.after_gap, visit.suspect_gap) == (slap, False, False)
    assert visit.t == pytest.approx(1.07)


def test_of_two_cards_the_later_is_on_top_and_the_first_went_unseen():
    first, second = arm(0, 1.0, 1.2), arm(180, 1.15, 1.4)
    hidden, top = explain(change(0.95, 0.95, 1.45), first, second)
    assert (hidden.reach, hidden.stay, top.reach, top.after_gap) == (first, None, second, True)


def test_a_feint_over_a_new_card_does_not_take_the_credit():
    player, feint = arm(0, 1.0, 1.15), arm(180, 1.2, 1.7, left_laden=1.0)
    (visit,) = explain(change(0.95, 0.95, 1.1), player, feint)
    assert (visit.reach, visit.after_gap) == (player, False)


def test_a_feint_before_a_card_allows_clearing():
    feint, player = arm(180, 1.0, 1.3, left_laden=1.0), arm(0, 1.35, 1.5)
    (visit,) = explain(change(0.95, 0.95, 1.55), feint, player)
    assert (visit.reach, visit.after_gap) == (player, False)


def test_a_tossed_card_goes_to_the_hand_that_still_seemed_to_hold_it():
    slap, toss = arm(0, 1.0, 1.3), arm(180, 1.35, 1.4, left_laden=0.9)
    assert explain(change(0.95, 0.95, 1.43), slap, toss)[-1].reach is toss


def test_an_arm_on_its_way_to_the_other_pile_hides_no_card():
    across, player = arm(90, 1.0, 1.3, passing=1.0), arm(270, 1.2, 1.4)
    (visit,) = explain(change(0.95, 0.95, 1.45), across, player)
    assert (visit.reach, visit.after_gap, visit.suspect_gap) == (player, False, False)


def test_a_card_that_no_arm_brought_cannot_be_a_foul():
    (visit,) = explain(change(1, 1, 1.2))
    assert (visit.reach, visit.suspect_gap) == (None, True)


def test_a_hand_that_comes_empty_and_leaves_with_a_card_uncovers_one_that_was_never_seen():
    pile = SimpleNamespace(layers=[Layer(None), Layer(None, on_unknown=True)], card_px=100)
    seen = replace(change(1.2, 1.2, 1.4), stay=SimpleNamespace(best=[]), old=SimpleNamespace(best=[]))
    assert visits.uncovered(seen, pile, [arm(0, 1.0, 1.3, came_laden=0.0, left_laden=1.0)])
    assert not visits.uncovered(seen, pile, [arm(0, 1.0, 1.3)])


def test_a_toss_is_no_takeback_though_its_first_faint_sight_is_of_an_empty_hand():
    pile = SimpleNamespace(layers=[Layer(None), Layer(None, on_unknown=True)], card_px=100)
    seen = replace(change(1.2, 1.2, 1.4), stay=SimpleNamespace(best=[]), old=SimpleNamespace(best=[]))
    toss = Reach([1.0, 1.1, 1.2, 1.3], [0.55, 0.4, 0.8, 0.9], [0.1, 0.9, 0.9, 0.4], heading(0))
    assert not visits.uncovered(seen, pile, [toss])


@pytest.mark.parametrize("alone, lifted", [(0, True), (5, False)])
def test_pictures_that_plainly_show_one_more_card_overrule_a_hand_that_seemed_to_lift_one(alone, lifted):
    pile = SimpleNamespace(layers=[Layer(None), Layer(None, on_unknown=True)], card_px=100)
    seen = replace(change(1.2, 1.2, 1.4, alone=alone), stay=SimpleNamespace(best=[]), old=SimpleNamespace(best=[]))
    assert visits.uncovered(seen, pile, [arm(0, 1.0, 1.3, came_laden=0.0, left_laden=1.0)]) == lifted


@pytest.mark.parametrize(
    "laden, twice",
    [([0.9, 0.1, 0.1, 0.9, 0.1, 0.1], True), ([0.9, 0.9, 0.5, 0.9, 0.1, 0.1], False), ([0.9] + [0.1] * 5, False)],
)
def test_one_players_two_hands_in_turn_are_a_sign_of_an_unseen_card(laden, twice):
    def most_spotted(laden):
        hands = Reach([1.0, 1.1, 1.2, 1.3, 1.4, 1.5], [0.9] * 6, laden, heading(0))
        (visit,) = explain(change(0.95, 0.95, 1.55), hands)
        return visit.most_spotted

    assert (most_spotted(laden) < most_spotted([0.9] + [0.1] * 5)) == twice


@pytest.mark.parametrize("touched, suspect", [(0.2, True), (0.0, False)])
def test_a_card_that_may_still_be_in_the_fingers_cannot_be_a_foul(touched, suspect):
    (visit,) = explain(change(0.95, 0.95, 1.1, touched), arm(0, 1.0, 1.3, left_laden=0.7))
    assert visit.suspect_gap == suspect


def test_a_second_hand_that_arrives_with_the_card_forbids_an_accusation():
    (visit,) = explain(change(0.95, 0.95, 1.5), arm(0, 1.0, 1.5), arm(180, 1.52, 1.8, left_laden=1.0))
    assert (visit.after_gap, visit.suspect_gap) == (False, True)


@pytest.mark.parametrize("toss_t, alone, suspect", [(1.55, 2, True), (1.3, 0, True), (1.3, 2, False), (0.9, 0, False)])
def test_a_faint_toss_forbids_an_accusation_after_a_slap_or_during_one_that_the_pictures_doubt(toss_t, alone, suspect):
    toss = Reach([toss_t], [0.25], [0.9], heading(np.pi))
    (visit,) = explain(change(0.95, 0.95, 1.55, alone=alone), arm(0, 1.0, 1.5), toss)
    assert (visit.after_gap, visit.suspect_gap) == (False, suspect)


def test_pictures_that_show_another_card_count_for_more_if_there_was_time_for_it():
    def most_spotted(by, alone):
        (visit,) = explain(change(0.95, 0.95, by, alone=alone), arm(0, 1.0, by - 0.05))
        return visit.most_spotted

    assert most_spotted(1.2, 1) > most_spotted(1.5, 1) > most_spotted(1.5, 0) > most_spotted(1.2, -3.1) == 0


@pytest.mark.parametrize("alone, gap, suspect", [(5, False, False), (-1, False, True), (-5, True, True)])
def test_the_pictures_tell_whether_a_second_hand_left_a_card(alone, gap, suspect):
    feint, player = arm(180, 1.0, 1.3, left_laden=1.0), arm(0, 1.35, 1.5)
    (visit,) = explain(change(0.95, 0.95, 1.55, alone=alone), feint, player)
    assert (visit.after_gap, visit.suspect_gap) == (gap, suspect)


def test_arms_that_show_two_cards_are_never_overruled_into_an_accusation():
    (visit,) = explain(change(0.95, 0.95, 1.45, alone=9), arm(0, 1.0, 1.2), arm(180, 1.15, 1.4))
    assert (visit.after_gap, visit.suspect_gap) == (False, True)


def test_a_hand_that_plainly_left_a_card_beside_the_old_top_is_not_overruled():
    (visit,) = explain(change(0.95, 0.95, 1.2, alone=9), arm(180, 0.5, 0.7), arm(0, 1.0, 1.15))
    assert visit.suspect_gap


def test_plain_pictures_do_not_make_a_foul_of_a_card_still_in_the_fingers():
    (visit,) = explain(change(0.95, 0.95, 1.1, 0.2, alone=9), arm(0, 1.0, 1.3, left_laden=0.7))
    assert visit.suspect_gap


def test_a_glimpse_that_fits_both_pictures_names_the_hidden_card_but_accuses_nobody():
    first, second, glimpse = arm(0, 1.0, 1.2), arm(180, 1.15, 1.4), SimpleNamespace(times=[1.15])
    hidden, top = explain(change(0.95, 0.95, 1.45, alone=-5, middle=Middle(glimpse, 4, 4)), first, second)
    assert (hidden.stay, hidden.reach, hidden.suspect_gap) == (glimpse, first, True)
    assert (top.after_gap, top.suspect_gap) == (False, True)


def test_a_hand_that_hovers_between_two_cards_makes_two_visits():
    hovering = Reach([1.0, 1.1, 1.2, 1.3], [0.9, 0.95, 0.4, 0.3], [1, 0, 0, 0.5], heading(0))
    assert hovering.begins_again(0.9, 1.0)
    assert not arm(0, 1.0, 1.3).begins_again(0.9, 0.0)


@pytest.mark.parametrize("fps, shown", [(10, (5, 6, 7)), (15, (5, 6, 7)), (30, (3, 5, 7))])
def test_the_arms_network_sees_the_same_span_at_any_frame_rate(fps, shown):
    assert three_moments([n / fps for n in range(8)]) == shown


@pytest.mark.parametrize("came_laden, suspect", [(0.5, True), (0.1, False)], ids=["a slap", "an empty hand"])
def test_an_earlier_hand_may_have_left_a_card_that_passes_for_the_old_top(came_laden, suspect):
    earlier, player = arm(180, 0.5, 0.7, came_laden=came_laden), arm(0, 1.0, 1.15)
    (visit,) = explain(change(0.95, 0.95, 1.2), earlier, player)
    assert (visit.reach, visit.suspect_gap) == (player, suspect)
