"""Photographs of a pile with chosen cards on it."""

import numpy as np

from fixtures.art import CORNERS_MM, Art
from fixtures.canvas import camera, pose, project
from fixtures.stills import Stage

SIZE, CARD_PX = (320, 280), 100
OLD = ((3, "blue", "moon"), pose((0, 0), 0.1))
HIDDEN = ((2, "blue", "star"), pose((13, -6), -0.25))
NEW = ((4, "red", "star"), pose((-5, 4), 0.2))
VIEW = camera(SIZE, CARD_PX / 89, 0.2, 0, 700)


def pile(seed, *cards):
    """One seed gives one table, deck and light."""
    rng = np.random.default_rng(seed)
    stage = Stage(rng, Art(rng, "classic"), VIEW, SIZE, surface="wood")
    for card in cards:
        stage.lay(*card)
    stage.rng = np.random.default_rng(seed)
    return stage.photograph(CARD_PX, 0.3).bgr


def outline(card):
    return project(VIEW @ card[1], CORNERS_MM)
