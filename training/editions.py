"""Writes the built-in decks. Printings differ, so each name gets a spread of inks and several drawings."""

import cv2
import numpy as np

from fixtures import glyphs
from referee.vision import inks
from referee.vision.deck import Deck, built_in_path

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


def write() -> None:
    for seed, (name, palette) in enumerate(_INKS.items(), 3):
        rng = np.random.default_rng(seed)
        colors = {color: np.array([inks.from_hex(text) for text in some.split()]) for color, some in palette.items()}
        shapes = {
            shape: [_simplified(glyphs.outline(shape, rng)) for _ in range(_DRAWINGS.get(shape, 2))]
            for shape in _SHAPES[name].split()
        }
        Deck(name, colors, shapes, _UNCONFIRMED[name]).save(built_in_path(name))


def _simplified(outline: np.ndarray) -> np.ndarray:
    return cv2.approxPolyDP(outline.astype(np.float32), 0.01, True)[:, 0]
