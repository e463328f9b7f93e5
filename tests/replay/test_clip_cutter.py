"""Exhibits that are cut while the referee runs are those that would have been cut afterwards."""

import threading
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from referee.game.moves import Gathering
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.game.span import Span
from referee.report.case import Case, Game
from referee.report.clip_cutter import ClipCutter
from referee.report.exhibits import Clip, Crop, Strip
from referee.video.file import VideoFile
from referee.video.frame import Frame
from tests.replay.films import picture
from tests.replay.scripts import followed, opening, put

RULES = Rules(deal=(4, 8))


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
    return Case.of(VideoFile(numbered_video), RULES, [followed(moves, RULES)])


def follow(cutter, case):
    """As the referee would have come upon the moves."""

    def so_far(known):
        return replace(case, games=[Game(resolve(followed(known, RULES), hindsight=False))] if known else [])

    moves, last_t = case.games[0].state.record.moves, -1.0
    for frame in case.video.reduced():
        known = [move for move in moves if move.decided <= frame.t]
        cutter.follow(frame, [move for move in known if move.decided > last_t], partial(so_far, known))
        last_t = frame.t


def contents(cutter, case):
    fields = {Crop: ("t", "uri"), Strip: ("frames",), Clip: ("times", "poster", "uri")}
    exhibits = cutter.finish(case, lambda share: None).exhibits
    return [[getattr(exhibit, name) for name in fields[type(exhibit)]] for exhibit in exhibits]


@pytest.mark.parametrize("span", [Span(), Span(2.5, 9)], ids=str)
def test_following_the_referee_changes_no_exhibit(case, span):
    case.span = span
    with closing(ClipCutter(case.video)) as following, closing(ClipCutter(case.video)) as afterwards:
        follow(following, case)
        expected = contents(afterwards, case)
        assert expected and all(all(fields) for fields in expected)
        assert contents(following, case) == expected


def test_only_a_card_called_late_waits_for_the_video_to_be_decoded_again(case, monkeypatch):
    monkeypatch.setattr("referee.report.clip_cutter._RECENT_BYTES", 1e6)
    monkeypatch.setattr("referee.report.clip_cutter._Pass.advance", lambda *_: None)
    with closing(ClipCutter(case.video)) as cutter:
        follow(cutter, case)
        crops = [exhibit for exhibit in cutter.finish(case, lambda share: None).exhibits if isinstance(exhibit, Crop)]
    assert len(crops) >= 8
    assert {crop.t for crop in crops if not crop.uri} == {4.1}


def test_a_cutter_closed_midway_leaves_no_thread(case):
    before = set(threading.enumerate())
    with closing(ClipCutter(case.video)) as cutter:
        cutter.follow(Frame(7.0, picture(0)), [], lambda: case)
        assert set(threading.enumerate()) > before
    assert set(threading.enumerate()) <= before
