"""The frame loop with the real tracker, over chosen moments of the demo game."""

import threading
from types import SimpleNamespace

import cv2
import pytest

from referee.game.cards import Card
from referee.live.loop import Loop
from referee.video.file import VideoFile
from referee.video.frame import Frame
from referee.vision.reader import Reader
from tests.live.test_watch import PLAYS, TRUTH


@pytest.fixture(scope="module")
def moments(demo_video):
    """The table face down, as the game opens, and during its stall."""
    stall = next(event for event in TRUTH if event["event"] == "stall")
    return [list(VideoFile(demo_video, t, t + 0.1))[0].bgr for t in (0, PLAYS[0]["t"] - 0.7, stall["until"] - 1)]


def run(table, *steps):
    """Each step is a picture and how many seconds it lasts, or something for the players to do."""

    def items():
        number = 0
        for step in steps:
            if callable(step):
                step()
                continue
            for _ in range(round(step[1] * 20)):
                number += 1
                yield Frame(table.t + number / 20, step[0])

    events = []
    feed = SimpleNamespace(label="test", dropped=0, items=items)
    Loop(table.table, Reader.open(), lambda event, _: events.append(event)).run(feed, threading.Event())
    return events


def test_what_changes_during_a_pause_is_not_judged(script, moments):
    table, (_, opening, later) = script(), moments
    pause, resume = (lambda: table.say("pause", paused=True)), (lambda: table.say("pause", paused=False))
    events = run(table, (opening, 1), pause, (later, 6), resume, (later, 1))
    assert [event.event for event in events] == ["start", "play", "play", "end"]
    assert {event.verdict for event in events[1:3]} == {"unverified"}


def test_a_game_goes_on_when_the_picture_changes_size(script, moments):
    table, (_, opening, later) = script(), moments
    events = run(table, (opening, 1), (cv2.resize(later, None, fx=1.5, fy=1.5), 1))
    assert [event.event for event in events].count("start") == 1
    assert any(getattr(event, "card", None) == Card(**play["card"]) for event in events for play in PLAYS)
    assert table.table.health.size_px == opening.shape[1::-1]


def test_the_next_game_starts_by_itself(script, moments):
    table, (face_down, opening, _) = script(), moments
    events = run(table, (opening, 1), (face_down, 6), (opening, 1))
    assert [event.event for event in events if event.event in ("start", "end")] == ["start", "end"] * 2


def test_aiming_is_talked_through(script, moments):
    table, (_, opening, _) = script(), moments
    run(table, (opening * 0 + 90, 3.5), (opening, 3.8))
    said = [speech for _, speech in table.heard if speech]
    assert "Aim the camera" in said[0] and said[1] == "I can see the cards clearly."


def test_a_table_with_no_card_face_up_is_shown_at_half_the_rate(script, moments):
    table, (face_down, opening, _) = script().table, moments
    shown = []
    table.pictures = SimpleNamespace(add=lambda frame: shown.append(frame.t), keep_card=lambda *_: None)
    frames = (Frame(number / 30, face_down if number < 30 else opening) for number in range(90))
    feed = SimpleNamespace(label="test", dropped=0, items=lambda: frames)
    Loop(table, Reader.open(), lambda *_: None).run(feed, threading.Event())
    table.pictures = None
    assert (sum(t < 1 for t in shown), sum(t >= 2 for t in shown)) == (15, 30)
