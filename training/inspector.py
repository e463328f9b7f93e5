"""Samples and loss for the inspector, which is shown good, poor and absurd guesses at a top card's outline."""

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from fixtures.canvas import fill, rotation
from fixtures.lighting import shadow
from fixtures.stills import HAND, Lying, Still
from referee.vision import crops
from training.hard_light import any_light, both_lit
from training.lesson import Lesson
from training.networks import Inspector
from training.reference_frames import earlier

_MIDDLE = crops.CARD_QUAD.mean(axis=0)
_CELLS = (crops.CARD_WINDOW[0] // 4, crops.CARD_WINDOW[1] // 4)
_ORDERS = np.array([np.roll(way, shift) for way in ([0, 1, 2, 3], [1, 0, 3, 2]) for shift in range(4)])


def jostle(quad: np.ndarray, rng: Generator, amount: float) -> np.ndarray:
    """The same outline as a finder might report it, numbered from any end."""
    length, centre = crops.card_length(quad), quad.mean(axis=0)
    warp = rotation(rng.normal(0, 2.2 * amount)) * np.exp(rng.normal(0, amount)) + rng.normal(0, 0.6 * amount, (2, 2))
    moved = (quad - centre) @ warp + centre + rng.normal(0, 0.8 * amount * length, 2)
    return (moved + rng.normal(0, 0.12 * min(amount, 0.08) * length, (4, 2)))[_ORDERS[2 * rng.integers(4)]]


def _end(card: Lying, rng: Generator) -> np.ndarray:
    """One end of a card, as a small card that lies across it. Its second and third corners are where it was cut."""
    a, b, c, d = card.quad_px[_ORDERS[2 * rng.integers(4)]]
    share = rng.uniform(0.33, 0.55)
    return np.array([a, a + share * (d - a), b + share * (c - b), b])


def _beyond(cut_px: np.ndarray) -> np.ndarray:
    """How far past the line through two points each pixel of the window lies, away from its middle, in card lengths."""
    normal = (cut_px[1] - cut_px[0]) @ rotation(np.pi / 2)
    normal *= np.sign((cut_px[0] - _MIDDLE) @ normal) / np.linalg.norm(normal) / 77
    pixels = np.dstack(np.meshgrid(*map(np.arange, crops.CARD_WINDOW)))
    return np.asarray((pixels - cut_px[0]) @ normal, np.float32)


class InspectorLesson(Lesson):
    inputs = {"x": (6, 104, 72)}
    batch, plain = 32, 12

    def __init__(self, false_guesses: list[tuple[Still, list[np.ndarray]]]) -> None:
        super().__init__()
        self.network = Inspector()
        self.false_guesses = false_guesses

    def _guess(self, still: Still, rng: Generator) -> np.ndarray:
        tops, luck = still.tops(), rng.random()
        if tops and luck < 0.84:
            weights = np.array([1.2 - card.hidden + card.under_hands for card in tops])
            top = tops[rng.choice(len(tops), p=weights / weights.sum())]
            quad = jostle(top.quad_px, rng, (0.015, 0.035, 0.06, 0.06, 0.12)[rng.integers(5)])
            return np.roll(quad, 1, axis=0) if rng.random() < 0.05 else quad
        if still.cards and luck < 0.9:
            card = still.cards[rng.integers(len(still.cards))]
            symbols = [card.symbols_px[i].mean(axis=0) for i in rng.integers(card.count, size=2)]
            part = (card.quad_px - card.quad_px.mean(axis=0)) * rng.uniform(0.25, 0.62)
            return jostle(part @ rotation(rng.choice([0, np.pi / 2])) + np.mean(symbols, axis=0), rng, 0.06)
        if still.cards and luck < 0.975:
            return jostle(still.cards[rng.integers(len(still.cards))].quad_px, rng, 0.04)
        upright = (crops.CARD_QUAD - _MIDDLE) * still.card_px / 77 * np.exp(rng.normal(-0.1, 0.4))
        return upright @ rotation(rng.uniform(0, 7)) + len(still.owner) * rng.uniform(0.15, 0.85, 2)

    def sample(self, still: Still, rng: Generator, hard: bool) -> tuple[np.ndarray, ...]:
        guess, end = self._guess(still, rng), None
        if still.cards and rng.random() < 0.05:  # What a shadow, or the card above, leaves of a card.
            guess = jostle(end := _end(still.cards[rng.integers(len(still.cards))], rng), rng, 0.035)
        elif self.false_guesses and rng.random() < 0.11:
            still, quads = self.false_guesses[rng.integers(len(self.false_guesses))]
            guess = jostle(quads[rng.integers(len(quads))], rng, 0.04)
        window, to_window = crops.card_window(still.bgr, guess), np.linalg.inv(crops.window_to_image(guess))
        mask, corners = np.zeros(crops.CARD_WINDOW[::-1], np.uint8), np.zeros(8)
        maps = np.zeros((4, *_CELLS[::-1]))
        hands = crops.sample((still.owner == HAND).view(np.uint8) * 255, np.linalg.inv(to_window), crops.CARD_WINDOW, 1)
        maps[1] = cv2.resize(hands, _CELLS, interpolation=cv2.INTER_AREA) / 255
        # Is a card, whether that is beyond dispute, count, touched, hidden share, moving, lies across the window.
        truth = np.array([0, 1, 0, 0, 0, 0, 0], float)
        nearby = [card for card in still.cards if card.under_cards < 0.22]
        if nearby:
            card = min(nearby, key=lambda card: np.square((card.quad_px - guess).mean(axis=0)).sum())
            quad = crops.transform(to_window, card.quad_px)
            away = np.linalg.norm(quad.mean(axis=0) - _MIDDLE) / 77
            misfit = abs(np.log(crops.card_length(card.quad_px) / crops.card_length(guess)))
            if away < 0.27 and misfit < 0.35 and card.under_cards < 0.1 and card.hidden < 0.62:
                order = np.argmin(np.square((quad[_ORDERS] - crops.CARD_QUAD) / (49, 77)).sum(axis=(1, 2)))
                corners = (quad[_ORDERS[order]] - crops.CARD_QUAD).ravel() / 8
                truth[:] = 1, 1, card.count - 1, card.under_hands > 0.003, card.hidden, card.moving, order % 2
                area = np.zeros_like(mask)
                fill(area, quad, 255)
                maps[0] = cv2.resize(area, _CELLS, interpolation=cv2.INTER_AREA) / 255
                on_card = crops.transform(
                    np.linalg.inv(crops.window_to_image(quad[_ORDERS[order]])), crops.CELL_CENTRES
                )
                maps[2:] = (on_card - crops.CELL_CENTRES).T.reshape(2, *_CELLS[::-1]) / 8
                for symbol in card.symbols_px:
                    fill(mask, crops.transform(to_window, symbol), 255)
            elif away < 0.36 and misfit < 0.45:
                truth[1] = 0
        before = earlier(still, crops.window_to_image(guess), crops.CARD_WINDOW, crops.card_length(guess) / 77, rng)
        if hard:
            light = any_light(window, rng, 77, crops.paper_of(window))
            if end is not None and rng.random() < 0.6:
                light = shadow(_beyond(crops.transform(to_window, end[1:3])), rng, 77)
            window, before = both_lit(window, before, light, rng)
        white = crops.paper_of(window) * np.exp(rng.normal(0, 0.03, 3))
        channels = rng.permutation(3) if rng.random() < 0.15 else np.arange(3)
        return crops.with_past(window, before, white)[[*channels, *channels + 3]], truth, corners, mask / 255, maps

    def forward(self, image: Tensor, truth: Tensor, corners: Tensor, mask: Tensor, maps: Tensor) -> dict[str, Tensor]:
        facts, ink, seen = (out.float() for out in self.network(image))
        is_card, decided, count, touched, hidden, moving, across = truth.T
        weight = is_card / is_card.sum()

        def binary(column: int, target: Tensor) -> Tensor:
            return F.binary_cross_entropy_with_logits(facts[:, column], target, reduction="none")

        areas = F.binary_cross_entropy_with_logits(seen[:, :2], maps[:, :2], reduction="none").mean(dim=(2, 3))
        drift = F.smooth_l1_loss(seen[:, 2:], maps[:, 2:].clamp(-4, 4), reduction="none", beta=0.1) * maps[:, :1]
        return {
            "area": 4 * areas[:, 0] @ weight,
            "hand": 3 * areas[:, 1].mean(),
            "drift": 3 * drift.mean(dim=(1, 2, 3)) @ weight,
            "card": (binary(0, is_card) * decided).mean(),
            "count": F.cross_entropy(facts[:, 1:6], count.long(), reduction="none") @ weight,
            "touched": binary(6, touched) @ weight,
            "hidden": 2 * binary(7, hidden) @ weight,
            "moving": 0.3 * binary(8, moving) @ weight,
            "across": 0.3 * binary(9, across) @ weight,
            "corners": 1 * F.smooth_l1_loss(facts[:, 10:], corners, reduction="none", beta=0.1).mean(dim=1) @ weight,
            "mask": 6 * F.binary_cross_entropy_with_logits(ink[:, 0], mask, reduction="none").mean(dim=(1, 2)) @ weight,
            **self.kept(image, [facts, ink, seen], [0.5, 0.1, 0.2]),
        }
