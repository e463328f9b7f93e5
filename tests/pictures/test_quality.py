"""Repeated, frozen, missing, dark and blurred pictures, and the still tables that must not be taken for them."""

import cv2
import numpy as np
import pytest

from referee.tracking import faults
from referee.tracking.records import Quality
from referee.video import focus
from referee.video.file import VideoFile
from tests.pictures.scenes import BLUE, QUADS, SKIN, filmed, measured, table, used, warnings, with_hand
from tests.replay.films import film

TABLE, LATER = table(), table(inks=(BLUE, (60, 220, 230)))


def busy(t):
    return with_hand(TABLE, t, began=0.3)


def compressed(path, draw, seconds, crf):
    options = {"crf": str(crf), "b": "0", "preset": "ultrafast"}
    return VideoFile(film(path, frames=30 * seconds, size=(640, 360), draw=lambda n: draw(n / 30), options=options))


def gaps(qualities):
    return [quality.gap for quality in qualities if quality.gap]


@pytest.mark.parametrize(("rate", "caution"), [(5, "poor-view"), (7, "poor-view"), (15, None)])
def test_a_padded_video_is_followed_at_its_true_rate_even_when_still(tmp_path, rate, caution):
    seen = list(measured(compressed(tmp_path / "a.mp4", lambda t: busy(min(2.2, int(t * rate + 1e-6) / rate)), 4, 30)))
    assert 1 / np.diff([t for t in used(seen) if t > 1.5]).mean() == pytest.approx(rate, rel=0.15)
    assert faults.caution(seen[66]) == caution and not gaps(seen[1:])


def test_every_frame_counts_again_when_the_padding_ends():
    assert sum(t >= 3 for t in used(measured(filmed(lambda t: busy(t if t > 2 else int(t * 5) / 5))))) == 30


@pytest.mark.parametrize("crf", [10, 45])
def test_a_table_that_falls_still_is_no_fault_however_it_is_compressed(tmp_path, crf):
    seen = list(measured(compressed(tmp_path / "a.mp4", lambda t: TABLE if 1.2 < t < 4.2 else busy(t), 5, crf)))
    assert not warnings(seen) and len(used(seen)) == 150 and not gaps(seen[1:])


STALLS = {
    "frames missing": lambda: (frame for frame in filmed(busy) if not 0.55 < frame.t < 2.05),
    "frozen in a play": lambda: filmed(lambda t: busy(0.5 if 0.5 < t < 2.05 else t)),
    "frozen while still": lambda: filmed(lambda t: TABLE if t < 2.05 else LATER),
}


@pytest.mark.parametrize("frames", STALLS.values(), ids=STALLS)
def test_a_stall_is_one_gap_with_one_warning(frames):
    seen = list(measured(frames()))
    assert warnings(seen) == ["picture-stalled"] and gaps(seen[1:]) == ["stall"]


def test_a_gap_that_was_already_announced_gets_no_second_warning():
    seen = list(measured(STALLS["frames missing"](), interrupted_at=62 / 30))
    assert not warnings(seen) and gaps(seen[1:]) == ["announced"]


def test_a_frozen_picture_is_not_followed_while_it_lasts():
    seen = list(measured(filmed(lambda t: busy(0.5 if 0.5 < t < 3 else t))))
    frozen = [quality for quality in seen if quality.frozen]
    assert (frozen[0].t, frozen[-1].t, frozen[-1].used_t) == pytest.approx((1, 3, 0.5), abs=0.1)


def test_a_hand_that_leaves_a_close_picture_at_speed_has_not_frozen():
    def close_up(t):
        reach = round(150 * np.sin(np.pi * (t - 0.5) / 0.4)) if 0.5 < t < 0.9 else -99
        return cv2.line(TABLE.copy(), (262, 290 - reach), (262, 500), SKIN, 70)[:260]

    assert not warnings(measured(filmed(close_up, 2)))


def test_a_hand_that_stops_dead_before_a_camera_with_grain_has_not_frozen():
    noise = np.random.default_rng(0).integers(0, 14, (2, *TABLE.shape), np.uint8)
    assert not warnings(measured(filmed(lambda t: cv2.add(busy(min(t, 0.5)), noise[round(30 * t) % 2]))))


def test_a_noisy_camera_that_freezes_on_a_still_table_is_noticed():
    noise = np.random.default_rng(0).integers(0, 14, (2, *TABLE.shape), np.uint8)
    noisy = [cv2.add(TABLE, one) for one in noise]
    seen = list(measured(filmed(lambda t: noisy[round(30 * min(t, 4)) % 2], 5)))
    assert warnings(seen) == ["picture-stalled"] and not any(quality.frozen for quality in seen[:120])


def test_a_moment_of_darkness_is_passed_over_and_a_lamp_that_stays_off_is_the_new_light():
    times = used(measured(filmed(lambda t: TABLE // 5 if 1 <= t < 1.3 or t >= 2 else TABLE, 6, fps=10)))
    assert [round(10 * t) for t in times] == [*range(10), *range(13, 20), *range(49, 60)]


def test_a_hunting_focus_is_warned_of_and_passed_over_and_leaves_no_doubt_after():
    seen = list(measured(filmed(lambda t: cv2.GaussianBlur(busy(t), (0, 0), 4) if 1 < t < 2 else busy(t), 3)))
    assert warnings(seen) == ["out-of-focus"] and gaps(seen[1:]) == ["unreadable"]
    assert not [t for t in used(seen) if 1.15 < t < 2] and faults.caution(seen[62]) is None


@pytest.mark.parametrize("light", [1, 0.3])
def test_blur_is_measured_whatever_the_light(light):
    dimmed = (TABLE * light).astype(np.uint8)
    sharp, soft = (focus.blur(cv2.GaussianBlur(dimmed, (0, 0), px), np.concatenate(QUADS), 100) for px in (0.5, 3))
    assert sharp < 0.01 and soft == pytest.approx(0.03, abs=0.008)


def test_a_fault_is_told_once_a_spell_and_not_at_all_if_it_passes_at_once():
    def blurred(*spells):
        return [Quality(t, t, blurred=any(a <= t < b for a, b in spells)) for t in np.arange(0, 60, 0.1)]

    assert warnings(blurred((1, 1.2))) == []
    assert warnings(blurred((1, 50))) == warnings(blurred((1, 2), (5, 6))) == ["out-of-focus"]
    assert warnings(blurred((1, 2), (40, 41))) == ["out-of-focus"] * 2
