"""Which face-up cards are the centre piles."""

import numpy as np
import pytest

import referee
from fixtures.art import CORNERS_MM, Art
from fixtures.canvas import camera, pose, project
from fixtures.stills import Stage
from referee.detection.detector import Detector
from referee.game.cards import Card
from referee.tracking import opening
from referee.tracking.records import TableFrame
from referee.video.frame import Frame
from referee.vision import finder
from referee.vision.crops import card_length
from referee.vision.reader import Reader
from tests.tracking.made_up import detection

SIZE, CARD_PX = (640, 480), 90
VIEW = camera(SIZE, CARD_PX / 89, 0.1, 0, 900)
PILES = [((3, "blue", "moon"), (-60, 10)), ((4, "red", "star"), (60, 0))]
HAND = [((2, "green", "star"), (-20, -170)), ((1, "red", "moon"), (48, -170)), ((3, "yellow", "drop"), (116, -170))]


def table(cards):
    rng = np.random.default_rng(1)
    stage = Stage(rng, Art(rng, "classic"), VIEW, SIZE, surface="wood")
    for card, place_mm in cards:
        stage.lay(card, pose(place_mm))
    stage.rng = np.random.default_rng(1)
    return stage.photograph(CARD_PX, 0.2).bgr


def starts(*pictures):
    frames = [bgr for bgr in pictures for _ in range(90)]
    said = referee.events((n / 15, bgr) for n, bgr in enumerate(frames))
    return [[(pile["x"], pile["y"]) for pile in event["piles"]] for event in said if event["event"] == "start"]


def test_a_childs_hand_laid_face_up_starts_no_game():
    assert starts(table(HAND)) == []


@pytest.mark.parametrize("in_sight", [2, 3])
def test_the_piles_are_found_though_a_hand_lay_face_up_first(in_sight):
    found = starts(table(HAND[:in_sight]), table(HAND[:in_sight] + PILES))[-1]
    assert np.abs(found - project(VIEW, [place_mm for _, place_mm in PILES])).max() < 10


def test_a_hand_that_lies_face_up_just_before_the_piles_starts_no_game_of_its_own():
    frames = [table(HAND[:2])] * 20 + [table(HAND[:2] + PILES)] * 30
    said = [event["event"] for event in referee.events((n / 15, bgr) for n, bgr in enumerate(frames))]
    assert said == ["start", "end"]


def test_a_hand_that_a_finger_has_broken_up_starts_no_game():
    frames = [table(HAND)] * 10 + [table(HAND[1:])] * 20
    assert list(referee.events((n / 15, bgr) for n, bgr in enumerate(frames))) == []


def test_a_card_of_a_hand_is_not_kept_for_the_pile_that_was_turned_last():
    hand = [(card, (x, y + 10)) for card, (x, y) in HAND[:2]]
    frames = [table(hand + PILES[1:])] * 10 + [table(hand + PILES)] * 60
    (start,) = (event for event in referee.events((n / 15, bgr) for n, bgr in enumerate(frames)) if "piles" in event)
    assert [tuple(pile["card"].values()) for pile in start["piles"]] == [card for card, _ in PILES]


def test_a_card_of_a_hand_is_given_up_even_after_it_has_changed():
    (held, at), beside = HAND[:2]
    hands = ([(card, (at[0], -160)), (beside[0], (48, -160))] for card in (held, (5, "gray", "bolt")))
    found = starts(table(next(hands) + PILES[1:]), table((changed := next(hands)) + PILES[1:]), table(changed + PILES))
    assert np.abs(found[-1] - project(VIEW, [place_mm for _, place_mm in PILES])).max() < 10


@pytest.mark.parametrize("in_hand", [True, False])
def test_a_card_that_is_drawn_into_a_hand_beside_a_pile_is_not_taken_for_its_top(in_hand):
    held, drawn = (((count, "green", "star"), (60, 95)) for count in (2, 5))
    played = [*PILES, ((1, "red", "drop"), (60, 25))]
    pictures = [table([held] * in_hand + PILES), table(played), table([*played, drawn])]
    detector = Detector(Reader.built_in())
    seen = [one for n in range(90) for one in detector.feed(Frame(n / 15, pictures[n // 30]), undecided=())]
    changes = [pile.latest.change for one in seen if isinstance(one, TableFrame) for pile in one.piles if pile.latest]
    assert [change.new.guess.card.count for change in changes] == ([1] if in_hand else [1, 5])


def test_piles_near_the_edge_are_not_given_up_for_a_hand_in_the_middle():
    piles = [(card, (x, y + 150)) for card, (x, y) in PILES]
    hand = [(card, (x - 50, 0)) for card, (x, _) in HAND]
    assert len(starts(table(piles), table(piles + hand))) == 1


def seen_from_the_table(place_mm, stretch=1):
    """The detection of a card that lies there, by a camera at 68 degrees."""
    quad = project(camera(SIZE, 1.4, np.radians(68), 0, 380), CORNERS_MM * (stretch, 1) + place_mm)
    return detection(Card(3, "red", "star"), quad=quad, card_px=card_length(quad))


def test_the_far_pile_of_a_low_camera_need_not_be_named_if_the_near_one_is():
    near, far = seen_from_the_table((0, 60)), seen_from_the_table((10, -60))
    assert opening.is_a_card(far, [near])
    assert not opening.is_a_card(far, [])


@pytest.mark.parametrize("place_mm, stretch", [((330, -60), 1), ((10, -60), 3)], ids=["far off", "a long strip"])
def test_lettering_is_not_vouched_for_by_a_card_that_lies_otherwise(place_mm, stretch):
    assert not opening.is_a_card(seen_from_the_table(place_mm, stretch), [seen_from_the_table((0, 60))])


def test_two_cards_that_look_the_same_lie_face_down():
    badge, other = Card(1, "red", "star"), Card(2, "red", "star")
    left, right, face = detection(badge), detection(badge, at=(120, 0)), detection(other, at=(60, 120))
    assert opening.backs([left, right, face]) == [left, right]
    assert opening.backs([left, face]) == []


def test_a_game_starts_when_the_last_back_with_a_badge_is_turned_over():
    (first, here), (second, there) = PILES
    badge = (1, "yellow", "flower")
    pictures = [table([(badge, here), (badge, there)]), table([(first, here), (badge, there)]), table(PILES)]
    frames = [bgr for bgr in pictures for _ in range(15)]
    start, *rest = referee.events((n / 15, bgr) for n, bgr in enumerate(frames))
    assert [tuple(pile["card"].values()) for pile in start["piles"]] == [first, second] and start["t"] >= 2
    assert [event["event"] for event in rest] == ["end"]


def test_a_card_is_held_once_it_has_stayed_under_a_finger_for_a_second():
    fanned, recent = detection(Card(1, "red", "star"), touched=1), opening.RecentCards()
    held = []
    for t in (0, 0.6, 1.2):
        assert recent.steady(t, [fanned]) == []
        held.append(recent.is_held(t, fanned))
    assert held == [False, False, True]
    assert not recent.is_held(1.2, detection(Card(2, "red", "star"), at=(120, 0), touched=1))


def test_a_held_card_that_is_let_go_must_still_lie_for_a_moment():
    card, recent = Card(1, "red", "star"), opening.RecentCards()
    for t in (0, 0.6, 1.2):
        recent.steady(t, [detection(card, touched=1)])
    free = detection(card)
    assert recent.steady(1.3, [free]) == [] and not recent.is_held(1.3, free)
    assert recent.steady(1.6, [free]) == [free] and recent.first_seen([free]) == 1.3


@pytest.mark.parametrize("tilt", [1.1, 1.2, 1.3])
@pytest.mark.parametrize("turn", [0, 0.6, 1.5])
def test_piles_that_lean_together_before_a_phone_on_the_table_are_piles_but_not_if_they_lean_apart(tilt, turn):
    view = camera(SIZE, 1.4, tilt, 0, 230)
    left, right = (project(view @ pose((x, 0), turn), CORNERS_MM) for x in (-85, 85))
    across = right.mean(axis=0) - left.mean(axis=0)

    def piles(*quads):
        cards = [detection(Card(n, "red", "star"), quad=quad) for n, quad in enumerate(quads, 1)]
        return opening.centre_piles(cards, None, SIZE)

    assert piles(left, right)
    assert not piles(left + across, right - across)


@pytest.mark.parametrize(("later", "games"), [(PILES, 1), ([], 0)])
def test_piles_that_the_finder_saw_only_once_start_a_game_if_they_are_still_there(monkeypatch, later, games):
    guesses = iter([finder.anywhere(table(PILES), 520, 120)])
    monkeypatch.setattr(finder, "anywhere", lambda *_: next(guesses, []))
    changed = table(later)
    changed[:120] = 0  # A picture that is as it was is not searched again.
    said = referee.events((n / 15, bgr) for n, bgr in enumerate([table(PILES)] + [changed] * 20))
    assert [event["event"] for event in said].count("start") == games
