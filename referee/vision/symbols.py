"""What a card's symbols are like, in terms that belong to no deck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from referee.views import Picture
from referee.vision import crops, inks, networks
from referee.vision.inspector import Inspection, inspect_without
from referee.vision.quality import Fault, Quality
from referee.vision.reference_frame import ReferenceFrame

_LEAST_PIXELS = 12
_SURE = 0.8
_LEGIBLE, _SPOILT = 0.9, 0.6
"""The describer's chance for a symbol in fair light, and the share of a card's best below which one is passed over."""
_ANOTHER_INK, _ANOTHER_SHAPE = 4.0, 0.25
_HOLLOW = 10
"""A symbol whose middle is so much lighter than its ink, in CIELAB, is an outline or is hatched."""
_ONE_SHAPE, _GREY_CHROMA = 0.9, 12
_WAIST, _BODY = 0.6, 0.8
"""Shares of the ink's greatest width."""


@dataclass(frozen=True, eq=False)
class Look:
    """`ink_bgr` is the ink with the paper beside it at 1. `shape` is a unit vector, and its dot product a likeness.

    `counts` are the chances of 1 to 5, and add up to less than one when the symbols found do not bear them out.
    `places` go from each symbol's patch (see `crops.symbol_patch`) to the card's window.
    """

    card: Inspection
    counts: np.ndarray
    ink_bgr: np.ndarray
    shape: np.ndarray
    places: tuple[np.ndarray, ...]
    sameness: float
    """The likeness of its two least alike symbols."""
    legible: float = 1.0
    """The chance that its ink and shape are as good light would show them. `counts` has been multiplied by it."""

    @cached_property
    def quality(self) -> Quality:
        return Quality(self.card.window, self.card.ink, int(self.ink_bgr.argmin()))

    @property
    def clipped(self) -> np.ndarray:
        """For each channel, the share of the paper that is burnt out. There, `ink_bgr` is only an upper bound."""
        return self.quality.clipped

    @property
    def blur(self) -> float:
        return self.quality.blur

    @property
    def shade(self) -> float:
        return self.quality.shade

    @property
    def fault(self) -> Fault | None:
        """What in the picture spoils this look, if anything does. A shadow that is read through is no fault."""
        if max(self.card.touched, self.card.moving) > 0.5:
            return None
        return self.quality.fault(doubtful=min(self.card.is_card, self.counts.max()) < _SURE)

    @property
    def quad(self) -> np.ndarray:
        return self.card.quad

    @cached_property
    def ink_lab(self) -> np.ndarray:
        return inks.to_lab(self.ink_bgr)[0]

    @cached_property
    def symbols_px(self) -> np.ndarray:
        """The centre of each symbol in the picture."""
        middle = np.array([(crops.SYMBOL_SIDE - 1) / 2] * 2 + [1])
        return crops.transform(crops.window_to_image(self.card.cut_quad), (np.array(self.places) @ middle)[:, :2])

    @property
    def symbol_px(self) -> float:
        """The side of a symbol's patch in the picture."""
        return float(crops.SYMBOL_SIDE * np.linalg.norm(self.places[0][:, 0]) * self._window_px)

    @cached_property
    def stroke_px(self) -> float:
        """The mean width of the symbols' ink in the picture: twice its area over the length of its edge."""
        ink = (self.card.ink > 0.5).view(np.uint8)
        edge = sum(cv2.arcLength(line, True) for line in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0])
        return 2 * cv2.countNonZero(ink) / max(1.0, edge) * self._window_px

    @cached_property
    def bodies(self) -> int:
        """How many pieces the ink falls into when it is cut at each waist. Symbols that touch are joined by one."""
        x, y, width, height = cv2.boundingRect((self.card.ink > 0.5).view(np.uint8))
        inked = self.card.ink[max(0, y - 1) : y + height + 1, max(0, x - 1) : x + width + 1]
        ink = (cv2.resize(inked, None, fx=3, fy=3) > 0.5).view(np.uint8)
        depth = cv2.distanceTransform(ink, cv2.DIST_L2, 5)
        pieces = cv2.connectedComponents((depth > _WAIST * depth.max()).view(np.uint8))[1]
        return len(np.unique(pieces[depth > _BODY * depth.max()]))

    @property
    def _window_px(self) -> float:
        return self.card.card_px / crops.card_length(crops.CARD_QUAD)

    @property
    def count(self) -> int:
        return int(self.counts.argmax()) + 1


def _blobs(ink: np.ndarray) -> list[np.ndarray]:
    """The pixels of each symbol. Scraps much smaller than the largest are dropped."""
    total, labels = cv2.connectedComponents((ink > 0.5).view(np.uint8), connectivity=4)
    areas = np.bincount(labels.ravel())[1:]
    least = max(_LEAST_PIXELS, 0.3 * areas.max(initial=0))
    kept = (label for label in range(1, total) if areas[label - 1] >= least)
    return [cv2.findNonZero((labels == label).view(np.uint8)).reshape(-1, 2).astype(np.float32) for label in kept]


def _split(blobs: list[np.ndarray], count: int) -> list[np.ndarray]:
    """Parts symbols that touch, in a row or not, by clustering each oversized blob's pixels."""
    each, parts = sum(map(len, blobs)) / count, []
    for blob in blobs:
        if (symbols := round(len(blob) / each)) > 1:
            parts += _clusters(blob, symbols)
        else:
            parts.append(blob)
    return parts


def _clusters(pixels: np.ndarray, count: int) -> list[np.ndarray]:
    """By k-means, from the pixels that lie furthest apart."""
    gaps = [np.linalg.norm(pixels - pixels[np.linalg.norm(pixels - pixels.mean(axis=0), axis=1).argmax()], axis=1)]
    while len(gaps) < count:
        gaps.append(np.linalg.norm(pixels - pixels[np.min(gaps, axis=0).argmax()], axis=1))
    nearest = np.argmin(gaps, axis=0).astype(np.int32)
    labels = cv2.kmeans(pixels, count, nearest, (cv2.TERM_CRITERIA_COUNT, 10, 0), 1, cv2.KMEANS_USE_INITIAL_LABELS)[1]
    return [pixels[labels.ravel() == label] for label in range(count)]


def describe(bgr: Picture, card: Inspection, past: ReferenceFrame | None = None) -> Look | None:
    """None for a card with no symbol in sight.

    A card's symbols are all alike. If those found are not, some are a lower card's, and each kind is tried alone.
    """
    look, kinds = _describe(bgr, card)
    if len(kinds) < 2:
        return look
    to_image, trials = crops.window_to_image(card.cut_quad), []
    for kind in kinds[:2]:
        own = crops.transform(to_image, np.concatenate(kind))
        others = crops.transform(to_image, np.concatenate([blob for k in kinds if k is not kind for blob in k]))
        centred = card.quad - card.centre_px + (own.min(axis=0) + own.max(axis=0)) / 2
        if trial := _describe(bgr, inspect_without(bgr, centred, others[::3], card.table, past))[0]:
            trials.append((_plausibility(trial, len(own)), trial))
    if not trials:
        return look
    best, look = max(trials, key=lambda pair: pair[0])
    return replace(look, counts=look.counts * best / (sum(merit for merit, _ in trials) + 1e-9))


def _plausibility(look: Look, ink_pixels: int) -> float:
    """A whole card's symbols lie around its centre, and are more and fuller than what sticks out from below."""
    middle = (look.symbols_px.min(axis=0) + look.symbols_px.max(axis=0)) / 2
    off_centre = np.linalg.norm(middle - look.card.centre_px) / look.card.card_px
    fit = (
        look.card.is_card**4
        * look.card.counts[len(look.places) - 1]
        * np.exp(-look.card.misfit_px - (off_centre / 0.08) ** 2)
    )
    return float(fit * ink_pixels**2)


def _describe(bgr: Picture, card: Inspection) -> tuple[Look | None, list[list[np.ndarray]]]:
    """The look, and the symbols' pixels sorted into kinds, the commonest first."""
    blobs, count = _blobs(card.ink), int(card.counts.argmax()) + 1
    if not blobs:
        return None, []
    counts = card.counts * np.where(np.arange(1, 6) == len(blobs), 1.0, 0.15)
    if len(blobs) != count:  # Symbols that touch run together, and thin ones break up, without fooling the count.
        counts /= counts.sum() + (0.0008 if card.counts.max() > 0.995 else 0.004)
    else:
        counts /= counts.sum()
    if len(blobs) < (count := int(counts.argmax()) + 1):
        blobs = _split(blobs, count)
    typical = sorted(map(len, blobs))[len(blobs) // 2]
    blobs = sorted(blobs, key=lambda blob: abs(len(blob) - typical))[:count]
    circles = [(np.array(centre), 2 * radius + 1.5) for centre, radius in map(cv2.minEnclosingCircle, blobs)]
    hindered = max(card.touched, card.moving) > 0.5
    # A symbol that a finger touches would give the finger's colour.
    chosen = [circle for circle in circles if not hindered or card.hand_near(*circle) < 0.3] or circles
    chosen = (chosen * 3)[: 2 if hindered else max(3, len(chosen))]
    views = [crops.symbol_to_window(*circle, 1.3 * turn) for turn, circle in enumerate(chosen)]
    patches = [crops.symbol_planes(crops.symbol_patch(bgr, card.cut_quad, view)) for view in views]
    shapes, colors, odds = networks.run("describer", np.stack(patches))
    # A symbol under glare or a shadow's edge says nothing that the card's others do not say better.
    chances = networks.sigmoid(odds)
    spoilt, legible = chances < _SPOILT * chances.max(), min(1.0, float(chances.max()) / _LEGIBLE)
    fair_shapes, places = shapes[~spoilt], tuple(crops.symbol_to_window(*circle) for circle in circles)
    ink_bgr = np.array([min(1.1, max(0, median(channel))) for channel in colors[~spoilt].T.tolist()], np.float32)
    shape, sameness = _unit(fair_shapes.sum(axis=0)), float((fair_shapes @ fair_shapes.T).min())
    look = Look(card, counts * legible, ink_bgr, shape, places, sameness, legible)
    if hindered:
        return look, []
    look = _with_plain_ink(look)
    if _smeared(card, shapes, colors):
        return look, []
    return look, _kinds(blobs, shapes[: len(blobs)], colors[: len(blobs)])


def _with_plain_ink(look: Look) -> Look:
    """The describer restores a thin symbol's tint, but draws an odd ink towards a usual one. A broad one needs less."""
    share = float(np.interp(look.stroke_px, (4.5, 7), (0, 0.6)))
    if not share or (plain := look.quality.plain_ink_bgr) is None:
        return look
    if inks.to_lab(plain)[0, 0] - look.ink_lab[0] > _HOLLOW:
        return look
    return replace(look, ink_bgr=look.ink_bgr + share * (plain - look.ink_bgr))


def _smeared(card: Inspection, shapes: np.ndarray, colors: np.ndarray) -> bool:
    """A video codec can leave the covered card's colour on a grey symbol, but it keeps the shape and the layout."""
    if card.is_card < 0.998 or card.counts.max() < 0.98 or (shapes @ shapes.T).min() < _ONE_SHAPE:
        return False
    return bool(np.hypot(*inks.to_lab(colors)[:, 1:].T).min() < _GREY_CHROMA)


def _kinds(blobs: list[np.ndarray], shapes: np.ndarray, colors: np.ndarray) -> list[list[np.ndarray]]:
    lab = inks.to_lab(colors)
    alike = (inks.distance(lab[:, None], lab[None]) < _ANOTHER_INK) & (shapes @ shapes.T > _ANOTHER_SHAPE)
    kinds, left = [], np.ones(len(blobs), bool)
    while left.any():
        members = alike[((alike & left).sum(axis=1) * left).argmax()] & left
        kinds.append([blob for blob, member in zip(blobs, members, strict=True) if member])
        left &= ~members
    return kinds


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


def shapes_of(outlines: Sequence[np.ndarray]) -> np.ndarray:
    """For each outline, the `Look.shape` of a card that is printed with it."""
    side, patches = 2 * crops.SYMBOL_SIDE, []
    for outline in outlines:
        centre, radius = cv2.minEnclosingCircle(outline.astype(np.float32))
        for turn in range(3):
            to_patch = np.linalg.inv(crops.symbol_to_window(np.array(centre), 2 * radius, 1.3 * turn))
            large = np.full((side, side, 3), 255, np.uint8)
            points = np.round((crops.transform(to_patch, outline) * 2 + 0.5) * 16).astype(np.int32)
            cv2.fillPoly(large, [points], (150, 90, 70), cv2.LINE_AA, 4)
            patches.append(crops.planes(cv2.pyrDown(large), 255))
    return _unit(networks.run("describer", np.stack(patches))[0].reshape(len(outlines), 3, -1).sum(axis=1))
