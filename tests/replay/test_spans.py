import argparse

import pytest

from referee.cli.times import seconds
from referee.game.span import Span
from referee.game.words import clock
from tests.replay.scripts import finished, opening, put

GAME = [
    opening("1 red star", "2 blue moon", t=1),
    put(2, "top", 0, "1 green drop"),
    put(5, "top", 0, "3 gray bolt"),
    put(5.5, "bottom", 1, "4 brown star"),
    put(6.5, "bottom", 1, "4 red moon"),
]


def selected(span, *games):
    states = [finished(moves, hindsight=False) for moves in games or [GAME]]
    events = [event for state in states for event in state.calls]
    return list(span.select(events, lambda start: next(state for state in states if state.start == start)))


def told(span, *games):
    return [(event.event, event.t) for event in selected(span, *games)]


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "42": 42, "42.5": 42.5, "42s": 42, "0:42": 42, ":42": 42, "00:42,5": 42.5, "1:02:03": 3723, "90:00": 5400,
        "1m30s": 90, "1m30": 90, "1 min 30 sec": 90, "2 Minutes": 120, "1h2m": 3720, "1.5m": 90, "1'30\"": 90, " 0 ": 0,
    }.items(),
)  # fmt: skip
def test_times_as_people_type_them(text, value):
    assert seconds(text) == value


@pytest.mark.parametrize(
    "text", ["", "soon", "-3", "0:75", "1:60:00", "1:2:3:4", "nan", "inf", "1e3", "1 2", "9" * 400]
)
def test_what_is_not_a_time(text):
    with pytest.raises(argparse.ArgumentTypeError):
        seconds(text)


def test_the_clock_carries_as_it_rounds():
    assert [clock(59.96), clock(3599.99), clock(42.31, 2), clock(7, 0)] == ["1:00.0", "1:00:00.0", "0:42.31", "0:07"]


def test_the_whole_span_changes_nothing():
    assert selected(Span()) == list(finished(GAME, hindsight=False).calls)


def test_a_span_that_begins_within_a_reset_accuses_nobody():
    assert told(Span(5.2)) == [("start", 5.2), ("reset", 5.5), ("play", 6.5), ("end", 8.0)]


def test_a_game_that_crosses_the_span_gets_its_piles_and_an_end():
    start, end = selected(Span(3, 4))
    assert [str(pile.card) for pile in start.piles] == ["1 green drop", "2 blue moon"]
    assert (end.t, end.result, end.certain) == (4, "unfinished", False)


def test_games_outside_the_span_are_left_out():
    moves = [opening("1 red star", "2 blue moon", t=20), put(21, "top", 0, "1 green drop")]
    assert told(Span(10, 15), GAME, moves) == []
    assert told(Span(10), GAME, moves) == [("start", 20), ("play", 21), ("end", 22.5)]
