"""A drawn table, for trying what is done to a picture before any network sees it."""

from types import SimpleNamespace

import cv2
import numpy as np

from referee.detection.cards import Cards
from referee.detection.quality import QualityMeter
from referee.game.cards import Card
from referee.tracking.faults import Warnings
from referee.video.frame import Frame
from referee.video.stabiliser import Stabiliser
from referee.video.thumbnail import Thumbnail
from tests.tracking.made_up import detection

WOOD, GREY_TABLE, SKIN = (60, 95, 130), (120, 120, 120), (120, 150, 205)
RED, BLUE, GREY = (50, 50, 210), (180, 100, 50), (150, 150, 150)
QUADS = [((x, 130), (x + 64, 130), (x + 64, 230), (x, 230)) for x in (230, 350)]
_GRAIN = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 40, (360, 640)), (0, 0), 3)[..., None]


def table(surface=WOOD, inks=(RED, BLUE)):
    bgr = np.clip(_GRAIN + surface, 0, 255).astype(np.uint8)
    for quad, ink, count in zip(QUADS, inks, (2, 3), strict=True):
        cv2.fillConvexPoly(bgr, np.array(quad), (235, 235, 235))
        for number in range(count):
            cv2.circle(bgr, (quad[0][0] + 20 + 12 * number, 150 + 30 * number), 12, ink, -1)
    return bgr


def with_hand(bgr, t, began=1.0):
    """From `began`, an arm reaches to the first pile and back, once a second, and then rests out of sight."""
    phase = (t - began) % 1 / 0.8
    if t < began or phase > 1:
        return bgr
    bgr, y = bgr.copy(), round(400 - 260 * np.sin(np.pi * phase))
    cv2.line(bgr, (262, y), (262, 500), SKIN, 70)
    return bgr


def filmed(draw, seconds=4, fps=30):
    return (Frame(number / fps, draw(number / fps)) for number in range(round(seconds * fps)))


def measured(frames, interrupted_at=None):
    """The quality of each frame of a game."""
    reader = SimpleNamespace(profile=None, unfamiliar=False, learning=True)
    meter, camera = QualityMeter(Cards(reader)), Stabiliser((640, 360))
    tops = [detection(Card(1, "red", "star"), quad=np.array(quad, float), card_px=100) for quad in QUADS]
    for t, bgr in frames:
        if t == interrupted_at:
            meter.interrupt()
        meter.admits(t, bgr, Thumbnail(bgr), tops, playing=True)
        yield meter.quality(t, (), camera, 0.0)


def warnings(qualities):
    told = Warnings()
    return [notice.code for quality in qualities for notice in told.due(quality, playing=True)]


def used(qualities):
    return [quality.t for quality in qualities if quality.used_t == quality.t]
