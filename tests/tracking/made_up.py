"""Detections and readings that come from no picture."""

from typing import NamedTuple

import numpy as np

from referee.game.cards import Belief, Card
from referee.game.moves import Sighting
from referee.tracking.records import CardReading, Clarity, Detection

COLOURS, SHAPES = ["red", "blue", "gray", "green"], ["star", "moon", "drop", "bolt"]
QUAD = np.array([(0, 0), (57, 0), (57, 89), (0, 89)], float)


class _Appearance(NamedTuple):
    """As much of one as the tracker uses."""

    count: int
    ink_lab: np.ndarray
    shape: np.ndarray

    def shape_likeness(self, other):
        return float(self.shape @ other.shape)


def detection(card, at=(0, 0), quad=QUAD, **seen):
    """A card in plain sight, unless `seen` says otherwise."""
    quad = quad + at
    symbols_px = quad.mean(axis=0) + [(0, 15 * (n - (card.count - 1) / 2)) for n in range(card.count)]
    ink_lab, shape = np.array([50.0, 30 * COLOURS.index(card.color), 20]), np.eye(32)[SHAPES.index(card.shape)]
    plain = {
        "card_px": 89,
        "sameness": 0.95,
        "is_card": 0.999,
        "touched": 0,
        "hidden": 0,
        "moving": 0,
        "misfit_px": 0.5,
    }
    return Detection(
        quad, quad.mean(axis=0), symbols_px=symbols_px, counts=np.eye(5)[card.count - 1], ink_bgr=np.full(3, 0.5),
        ink_lab=ink_lab, shape=shape, **plain | seen,
    )  # fmt: skip


def name(detections):
    seen = detections[0]
    card = Card(seen.count, COLOURS[round(seen.ink_lab[1] / 30)], SHAPES[seen.shape.argmax()])
    return Belief(((card, 0.999),)) if seen.hidden < 0.2 else Belief()


def reading(card, t, colourless=False):
    seen, belief = detection(card), Belief(((card, 0.999),))
    told = Belief(tuple((Card(card.count, one, card.shape), 0.999 / 4) for one in COLOURS)) if colourless else belief
    clarity = Clarity(3, 3, 0.999, 0, 0, 0, 0.5, 0.95, False, 20, 5, 1, 0.1)
    appearance = _Appearance(card.count, seen.ink_lab, seen.shape)
    sighting = Sighting(told, tuple(map(tuple, QUAD)), t)
    return CardReading(
        hash(card), sighting, belief, t, t, appearance, seen.counts, seen.counts, clarity, colourless, confirmed=1
    )
