"""Filmed games that are zoomed, paused, joined, slowed, banded or blurred, through the real pipeline."""

from functools import cache
from itertools import takewhile

import cv2
import numpy as np
import pytest

import referee
from benchmark.games import easy, filmed
from benchmark.scoring import score_game
from fixtures import camerawork
from referee.game.cards import Card
from tests.replay.films import film


@cache
def game(seed=1):
    footage = filmed(easy(seed, size_px=(512, 384), deal=(7, 7)))
    return list(footage.frames()), footage.truth()


def warnings(said):
    return [event["code"] for event in said if event["event"] == "warning"]


def scored(frames, truth=None):
    said = list(referee.events(frames))
    return score_game(truth or game()[1], said), said


@cache
def as_filmed():
    return scored(game()[0])[0]


@pytest.mark.parametrize("move", ["pinch", "step", "framing"])
def test_the_game_goes_on_through_a_zoom(move):
    score, said = scored(camerawork.moved(game()[0], camerawork.MOVES[move]))
    assert warnings(said) == ["camera-moved"]
    assert score.right["cards"] >= as_filmed().right["cards"] - 1 > 8
    assert score.right["caught"] >= as_filmed().right["caught"] > 0
    assert score.false_accusations == score.counts["phantoms"] == 0


def test_a_hunting_focus_is_called_that_and_the_cards_after_it_are_judged():
    blurred = ((t, cv2.GaussianBlur(bgr, (0, 0), 4) if 3 < t < 4.5 else bgr) for t, bgr in game()[0])
    score, said = scored(blurred)
    assert warnings(said) == ["out-of-focus"] and score.false_accusations == 0
    later = [event["verdict"] for event in said if event["event"] == "play" and event["t"] > 6]
    assert later.count("unverified") <= 1 < len(later) - 3


def test_deep_bands_of_a_lamp_are_warned_of_and_the_fouls_still_caught():
    def banded(t, bgr):
        return (bgr * (0.75 + 0.25 * np.sin(np.linspace(0, 20, len(bgr)) + 31 * t))[:, None, None]).astype(np.uint8)

    score, said = scored((t, banded(t, bgr)) for t, bgr in game()[0])
    assert warnings(said) == ["flicker"] and score.false_accusations == 0
    assert score.right["caught"] >= as_filmed().right["caught"] > 0


@pytest.mark.parametrize("from_s", [3.0, 4.2, 5.4])
def test_a_paused_recording_invents_nothing_and_loses_only_a_card_that_landed_at_the_cut(from_s):
    frames, truth = game()
    pause = from_s + 0.01, from_s + 2.01
    score, _ = scored(camerawork.paused(frames, *pause), camerawork.truth_when_paused(truth, *pause))
    assert score.false_accusations == score.counts["phantoms"] == 0 and score.share("cards") > 2 / 3
    unread_anyway = [true["card"] for name, true, _ in as_filmed().mistakes if name == "cards"]
    lost = [true for name, true, _ in score.mistakes if name == "cards" and true["card"] not in unread_anyway]
    assert all(abs(true["t"] - from_s) < 0.2 for true in lost)


@pytest.mark.parametrize("begins_s", [0, 1.5], ids=["face down", "face up"])
def test_two_games_with_the_shuffle_cut_out_are_two_games(begins_s):
    frames, truth = game()
    second = [frame for frame in frames if begins_s <= frame[0] < 6]
    said = list(referee.events(camerawork.joined([frames, second], 15)))
    starts = [{Card(**pile["card"]) for pile in event["piles"]} for event in said if event["event"] == "start"]
    assert starts == [{Card(**pile["card"]) for pile in truth[0]["piles"]}] * 2
    assert not [event for event in said if event["event"] == "reset"]


def test_a_clip_in_slow_motion_gets_a_question_and_one_at_its_own_speed_does_not(tmp_path):
    footage = filmed(easy(1, size_px=(320, 300), card_px=60, fps=90))
    frames = [bgr for _, bgr in takewhile(lambda frame: frame[0] < 5.5, footage.frames(1.5))]

    def told(name, pictures):
        path = film(tmp_path / name, frames=len(pictures), size=(320, 300), draw=pictures.__getitem__, fps=15)
        return warnings(referee.events(path))

    assert "slow-motion" in told("slow.mp4", frames)
    assert "slow-motion" not in told("real.mp4", frames[::6] + frames[::-6] + frames[::6])
