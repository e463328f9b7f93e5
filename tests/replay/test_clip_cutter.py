"""Exhibits that are cut while the referee runs are those that would have been cut afterwards."""

import threading
from contextlib import closing
from dataclasses import replace

import pytest

from referee.game.moves import Gathering
from referee.game.rules import Rules
from referee.game.span import Span
from referee.report.case import Case
from referee.report.clip_cutter import ClipCutter
from referee.report.exhibits import Clip, Crop, Strip
from referee.video.file import VideoFile
from tests.replay.scripts import opening, put, rule


@pytest.fixture
def case(numbered_video):
    moves = [
        opening("1 red star", "2 blue moon", t=0.2),
        put(1.0, "bottom", 0, "1 green drop"),
        put(2.0, "top", 1, "3 gray bolt"),
        put(3.0, "bottom", 0, "2 green star"),
        put(3.3, "top", 0, "1 blue bolt"),
        replace(put(4.0, "top", 1, "4 red moon"), decided=11.5),  # Called after its frames have gone by.
        put(12.0, "bottom", 0, "1 red flower"),
        Gathering(14.0, 14.0),
    ]
    rules = Rules(deal=(4, 8))
    return Case(VideoFile(numbered_video), rules, *rule(moves, rules))


def contents(outline):
    fields = {Crop: ("t", "uri"), Strip: ("frames",), Clip: ("times", "poster", "uri")}
    return [[getattr(exhibit, name) for name in fields[type(exhibit)]] for exhibit in outline.exhibits]


@pytest.mark.parametrize("span", [Span(), Span(2.5, 9), Span(0, 2.1), Span(11, 15)], ids=str)
def test_following_the_referee_changes_no_exhibit(case, span):
    growing = replace(case, called=[], moves=[], span=span)
    with closing(ClipCutter(growing)) as following, closing(ClipCutter(replace(case, span=span))) as afterwards:
        for frame in case.video.reduced():
            growing.called[:] = [event for event in case.called if event.decided <= frame.t]
            growing.moves[:] = [move for move in case.moves if move.decided <= frame.t]
            following.follow(frame)
        expected = contents(afterwards.finish(lambda share: None))
        assert expected and all(all(fields) for fields in expected)
        assert contents(following.finish(lambda share: None)) == expected


def test_only_a_card_called_late_waits_for_the_video_to_be_decoded_again(case, monkeypatch):
    monkeypatch.setattr("referee.report.clip_cutter._RECENT_BYTES", 1e6)
    monkeypatch.setattr("referee.report.clip_cutter._Pass.advance", lambda *_: None)
    growing = replace(case, called=[], moves=[])
    with closing(ClipCutter(growing)) as cutter:
        for frame in case.video.reduced():
            growing.moves[:] = [move for move in case.moves if move.decided <= frame.t]
            cutter.follow(frame)
        growing.called[:] = case.called
        crops = [exhibit for exhibit in cutter.finish(lambda share: None).exhibits if isinstance(exhibit, Crop)]
    assert len(crops) >= 8
    assert {crop.t for crop in crops if not crop.uri} == {4.1}


def test_a_cutter_closed_midway_leaves_no_thread(case):
    before = set(threading.enumerate())
    with closing(ClipCutter(case)) as cutter:
        cutter.cut_until(2.0)
        assert set(threading.enumerate()) > before
    assert set(threading.enumerate()) <= before
