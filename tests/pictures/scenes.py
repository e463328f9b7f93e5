"""A drawn table, and a tracker that says what it is told to, for trying the frame step without the networks."""

from types import SimpleNamespace

import cv2
import numpy as np

from referee import pipeline
from referee.game.cards import Belief, Card
from referee.game.moves import Opening, Placement, Sighting
from referee.game.rules import Rules
from referee.tracking.view import TableView
from referee.video.frame import Frame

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


def seen(card, pile, t):
    return Sighting(Belief(((Card.parse(card), 0.999),)), QUADS[pile], t)


def play(t, card, pile=0, **more):
    return Placement(t, t + 0.1, pile, "bottom", seen(card, pile, t + 0.1), **{"direct": 0.999, **more})


class ScriptedTracker:
    """Opens a game at 0.2 s, gives each move at its `decided`, and keeps what it was fed."""

    halved = False
    view = TableView(QUADS, 100.0, [])

    def __init__(self, *moves):
        self.moves = [Opening(0.1, 0.2, (seen("2 red star", 0, 0.2), seen("3 blue moon", 1, 0.2))), *moves]
        self.frames, self.scales, self.interruptions = [], [], 0

    def set_source_scale(self, scale):
        self.scales.append(scale)

    def feed(self, t, bgr):
        self.frames.append(Frame(t, bgr))
        due = [move for move in self.moves if move.decided <= t + 1e-6]
        del self.moves[: len(due)]
        return due

    def interrupt(self):
        self.interruptions += 1

    def quiet_until(self, t):
        return t

    def finish(self):
        return []


def reader():
    deck = SimpleNamespace(colors=["red", "yellow", "green", "blue", "gray", "brown"])
    return SimpleNamespace(deck=deck, unfamiliar=False, learning=True)


def refereed(frames):
    return list(pipeline.referee_frames(frames, reader(), Rules()))


def warnings(events):
    return [event.code for event in events if event.event == "warning"]


def plays(events):
    return [event for event in events if event.event == "play"]
