"""Writes the built-in decks. Printings differ, so each name gets a spread of inks and several drawings."""

import cv2
import numpy as np

from fixtures import glyphs, invented
from referee.vision import inks
from referee.vision.deck import Deck, built_in_path, merge

# The first ink of a colour is the one that pages show. Those marked "seen" were measured from the maker's pictures.
_INKS = {
    "classic": {
        "red": "#d2423d #d02028 #c0303a #e23a30",  # seen, then variants
        "yellow": "#eed630 #eee45d #f0cd1e #e4d040",
        "green": "#6fae3e #9bb25c #46a046 #288c46 #82b43c",
        "blue": "#3468b0 #4a6a9a #1e50aa #2878c8",
        "gray": "#969696 #beb8b3 #aaaaaa #808285",
        "brown": "#8a5634 #9c6756 #78462d #643c23 #8c503c",
    },
    "recent": {
        "red": "#df471d #dc3228",
        "yellow": "#e8bd10 #dcb303",
        "green": "#46a046 #329650 #6fb43e",
        "blue": "#559ed0 #3c8cd2",
        "purple": "#852f97 #6e3296 #823c96 #5f2882",
        "gray": "#969696 #78787d",
        "black": "#282828",
    },
}
_SHAPES = {
    "classic": "star triangle moon bolt drop flower",
    "recent": "star diamond triangle moon bolt drop circle cross",
}
_UNCONFIRMED = {"classic": (), "recent": ("black", "circle", "cross")}
_DRAWINGS = {"bolt": 8, "star": 3, "flower": 3, "moon": 3, "drop": 3}
_MORE_INKS = {
    "orange": "#ee8a22 #e87818 #f89830",
    "pink": "#e878a8 #e0508c #e8a0b8 #f070c0",
    "turquoise": "#28b0b4 #18888c #20a090",
    "green": "#1e6432 #10a850",
    "blue": "#203878 #80b4e0",
    "purple": "#48206c #a070c0 #a03090",
    "red": "#e81818 #a02028",
    "black": "#404044 #181818",
}
"""With the editions' own, these are the inks that have a word."""


def write() -> None:
    for seed, (name, palette) in enumerate(_INKS.items(), 3):
        rng = np.random.default_rng(seed)
        colors = {color: np.array([inks.from_hex(text) for text in some.split()]) for color, some in palette.items()}
        shapes = {
            shape: [_simplified(glyphs.outline(shape, rng)) for _ in range(_DRAWINGS.get(shape, 2))]
            for shape in _SHAPES[name].split()
        }
        Deck(name, colors, shapes, _UNCONFIRMED[name]).save(built_in_path(name))
    _common().save(built_in_path("common"))


def _common() -> Deck:
    rng, editions = np.random.default_rng(5), merge([Deck.load(built_in_path(name)) for name in _INKS])
    colors = {color: list(samples) for color, samples in editions.inks.items()}
    for color, some in _MORE_INKS.items():
        colors.setdefault(color, []).extend(map(inks.from_hex, some.split()))
    shapes = dict(editions.outlines)
    for shape in (*glyphs.FAMILIES, *invented.FIGURES):
        if shape not in shapes:
            shapes[shape] = [_simplified(invented.outline(shape, rng)) for _ in range(3)]
    # A diamond may be anything from a narrow lozenge to a square on its corner.
    shapes["diamond"] += [*shapes.pop("lozenge")[:1], np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])]
    shapes["star"] += [_star(tips, waist) for tips in (5, 6) for waist in (0.42, 0.56)]
    return Deck("common", {color: np.array(samples) for color, samples in colors.items()}, shapes)


def _star(tips: int, waist: float) -> np.ndarray:
    angles = np.arange(2 * tips) * np.pi / tips
    return np.stack([np.sin(angles), -np.cos(angles)], axis=1) * np.tile([1, waist], tips)[:, None]


def _simplified(outline: np.ndarray) -> np.ndarray:
    return cv2.approxPolyDP(outline.astype(np.float32), 0.01, True)[:, 0]
