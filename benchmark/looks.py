"""A game as the reader meets it: a look at each card as it lies on its pile, with no film and no tracker."""

from collections.abc import Iterator

import numpy as np

from fixtures.art import CARD_MM, Art
from fixtures.canvas import camera, project, rotation
from fixtures.heaps import through_codec
from fixtures.optics import Optics
from fixtures.script import printing
from fixtures.stills import Stage
from referee.game.cards import Card
from referee.vision.inspector import inspect
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.symbols import Look, describe

LIGHTS = ("fair", "harsh", "burnt", "dim")


def _optics(rng: np.random.Generator, size_px: tuple[int, int], card_px: float, light: str) -> Optics:
    optics = Optics.random(rng, size_px, card_px, rng.uniform(0.8, 1) if light == "harsh" else rng.uniform(0.2, 0.7))
    if light == "burnt":
        warmth = np.exp(rng.uniform(0, 0.3) * np.array([-1, 0, 0.6], np.float32))
        optics.light *= rng.uniform(1.2, 1.7) * warmth / optics.light.mean(axis=(0, 1))
    elif light == "dim":
        optics.light *= rng.uniform(0.25, 0.45) / optics.light.mean()
        optics.noise, optics.blur_px = rng.uniform(2, 5), optics.blur_px + rng.uniform(0, 0.5)
    return optics


def game(rng: np.random.Generator, art: Art, light: str, cards: int = 40) -> Iterator[tuple[Card, int, Look]]:
    """Each card that could be described, with its pile. Hands pass by, and now and then a card is played again."""
    card_px = rng.uniform(65, 135)
    size_px = (int(card_px * 3.4) // 4 * 4, int(card_px * 2.2) // 4 * 4)
    view = camera(size_px, card_px / CARD_MM[1], np.radians(rng.uniform(0, 58)), rng.normal(0, 0.2), 600)
    stage, optics = Stage(rng, art, view, size_px), _optics(rng, size_px, card_px, light)
    dealt = printing(art.colors, art.shapes, rng)[:cards]
    for index in rng.integers(4, cards, cards // 12):
        dealt[index] = dealt[rng.integers(index - 3)]
    piles = [0, 1, *rng.integers(2, size=cards - 2).tolist()]
    heaps = [stage.heap(np.array([side * 62.0, 0]), cards) for side in (-1, 1)]
    pictures = [optics.expose(stage.canvas.bgra, rng)]
    for card, pile in zip(dealt, piles, strict=True):
        stage.lay((card.count, card.color, card.shape), where := heaps[pile].pop())
        now, angle = stage.fork(), rng.uniform(0, 7)
        if rng.random() < 0.6:
            now.reach(project(where, (0, 0))[0] + rotation(angle) @ (0, rng.uniform(45, 80)), angle, "pinch")
        # An arm shades the lamp, and the camera's exposure answers it.
        gain = np.exp(rng.normal(-0.03, 0.05)) * (rng.uniform(0.6, 1) if rng.random() < 0.25 else 1)
        pictures.append(optics.expose(now.canvas.bgra, rng, gain))
    pictures = through_codec(pictures, int(rng.integers(20, 29)))
    for card, pile, lying, before, bgr in zip(dealt, piles, stage.cards, pictures, pictures[1:], strict=False):
        past = ReferenceFrame(before)
        if look := describe(bgr, inspect(bgr, lying.quad_px + rng.normal(0, 0.01 * card_px, 2), 2, None, past), past):
            yield card, pile, look
