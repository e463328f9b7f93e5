"""A name for an ink or a shape that no edition names."""

from collections.abc import Collection, Mapping
from itertools import count

import numpy as np

from referee.vision import inks
from referee.vision.deck import common


def for_ink(lab: np.ndarray, taken: Mapping[str, np.ndarray]) -> str:
    """The nearest word. If another ink has it, this is its light or its dark: a second purple is not called blue."""
    words = common().inks
    for word in sorted(words, key=lambda word: inks.distance(lab, inks.to_lab(words[word])).min()):
        if word not in taken:
            return word
        shade = f"{'light' if lab[0] > taken[word][0] else 'dark'}-{word}"
        if shade not in taken and word != "black":
            return shade
    return numbered("color", taken)


def numbered(stem: str, taken: Collection[str]) -> str:
    """It tells two kinds apart in a file or a program. `referee.messages` never says it."""
    return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)
