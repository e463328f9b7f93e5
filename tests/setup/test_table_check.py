"""The verdicts of "Test my table", over scripted moves."""

import pytest

from calibration import table_check
from calibration.readiness_watch import LEARNING_PAGE, LIGHT_PAGE
from referee.game.moves import Gathering, Notice, Opening, Placement
from referee.live.readiness import READY, Readiness
from referee.pipeline import Obstacle, TableView
from referee.video.feed import LOST
from referee.video.frame import Frame
from tests.live.scripted import picture, seen

GLARE = Readiness(False, "The lamp reflects off the cards.", LIGHT_PAGE)
TURNS = ("2 red star", "4 gray moon", "2 blue drop", "4 red bolt")
WRONG = ("1 yellow star", "3 green moon", "5 brown drop")


class Tester:
    """Stands in for the frame step and for the second looks."""

    __test__ = False

    def __init__(self, monkeypatch, names):
        self.t, self.moves, self.blocked, self.looks, self.view = 0.0, [], [], READY, TableView()
        monkeypatch.setattr(table_check, "FrameStep", lambda *_: self)
        monkeypatch.setattr(table_check, "check", lambda *_: self.looks)
        self.check = table_check.TableCheck(names, None)

    def feed(self, item):
        moves, self.moves = self.moves, []
        return moves

    def quiet_until(self):
        return self.t

    def shown(self, frame):
        return frame

    def obstacles(self, view):
        return self.blocked

    def wait(self, seconds):
        for _ in range(round(seconds * 4)):
            self.t += 0.25
            self.check.see(Frame(self.t, picture(0, (8, 8))))
        return self.check.progress

    def open(self, *cards):
        tops = cards or ("2 green moon", "4 blue drop")
        self.moves.append(Opening(self.t, self.t, tuple(seen(card, pile) for pile, card in enumerate(tops))))
        return self.wait(4)

    def play(self, card, seat="top", pile=0, **details):
        self.moves.append(Placement(self.t, self.t, pile, seat, seen(card, pile), **{"direct": 1.0, **details}))
        return self.wait(5)

    def take_turns(self, seats=("top", "bottom")):
        for turn, card in enumerate(TURNS):
            self.play(card, seats[turn % 2], turn % 2)
        return self.check.progress


@pytest.fixture
def tester(monkeypatch):
    return Tester(monkeypatch, ["Ann", "Bo"])


def test_each_card_is_named_and_a_foul_at_a_slow_pace_ends_it_with_the_seats_known(tester):
    assert tester.open().heard == "I see two green moons and four blue drops."
    assert tester.take_turns().step == "foul"
    assert "That card matches" in tester.play("5 blue star").prompt
    progress = tester.play("1 yellow moon")
    assert progress.verdict == READY and tester.check.seated_names == ["Bo", "Ann"]
    assert ("", "Four red bolts") in progress.said and ("whistle", "Foul! One yellow moon.") in progress.said


def test_a_mismatch_among_the_turns_is_not_the_foul(tester):
    tester.open()
    for card, seat in zip((*WRONG, "2 red star"), ("top", "bottom") * 2, strict=True):
        progress = tester.play(card, seat)
    assert (progress.step, progress.verdict) == ("foul", None)


@pytest.mark.parametrize("when", ["opening", "turns", "foul"])
def test_one_card_that_cannot_be_read_is_never_ready(tester, when):
    tester.open("2 green moon", None if when == "opening" else "4 blue drop")
    if when == "foul":
        tester.take_turns()
    tester.play(None)
    tester.take_turns()
    verdict = tester.play(WRONG[0]).verdict
    assert not verdict.ready and verdict.link == LEARNING_PAGE


def test_the_light_is_blamed_before_the_deck(tester):
    tester.looks = GLARE
    assert tester.open(None, None).verdict == GLARE


def test_a_fault_seen_only_once_is_a_passing_hand(tester):
    tester.looks = GLARE
    tester.moves.append(Opening(0, 0, (seen("2 green moon"), seen("4 blue drop", 1))))
    tester.wait(0.5)
    tester.looks = READY
    assert tester.wait(4).verdict is None


def test_players_who_cannot_be_told_apart_are_told_so(tester):
    tester.open()
    assert tester.take_turns(("top", "top")).step == "turns"
    tester.take_turns(("top", None))
    assert "tell the players apart" in tester.play(WRONG[0]).verdict.advice and not tester.check.seated_names


def test_one_person_can_test_alone(monkeypatch):
    tester = Tester(monkeypatch, [""])
    tester.open()
    tester.play(TURNS[0], None)
    tester.play(TURNS[1], None)
    assert tester.play(WRONG[0]).verdict == READY


def test_fouls_that_are_never_called_fail_it(tester):
    tester.open()
    tester.take_turns()
    verdicts = [tester.play(card, direct=0.5, unseen=0.5).verdict for card in WRONG]
    assert verdicts[:2] == [None, None] and "not sure enough" in verdicts[2].advice


@pytest.mark.parametrize(
    ("mishap", "advice"),
    [
        (lambda tester: tester.check.object_to_name(), "wrong name"),
        (lambda tester: tester.wait(50), "saw no card played"),
        (lambda tester: tester.moves.append(Gathering(5, 5)), "out of sight"),
        (lambda tester: tester.blocked.append(Obstacle("poor-view", "Too small.")), "Too small"),
        (lambda tester: tester.check.see(Notice(5, 5, LOST, "")), "No picture"),
    ],
)
def test_each_mishap_ends_it_with_the_one_thing_to_change(tester, mishap, advice):
    tester.open()
    mishap(tester)
    verdict = tester.wait(5).verdict
    assert not verdict.ready and advice in verdict.advice


def test_an_empty_picture_does_not_wait_for_ever(tester):
    assert "found no piles" in tester.wait(50).verdict.advice
