"""From the inspector's ink to a card's symbols."""

import cv2
import numpy as np
import pytest

from referee.vision import symbols

LAYOUTS = {
    "a row": [(36, 30), (36, 50), (36, 70)],
    "a square": [(26, 40), (46, 40), (26, 60), (46, 60)],
    "a five": [(22, 37), (50, 37), (36, 51), (22, 65), (50, 65)],
}


@pytest.mark.parametrize("centres", LAYOUTS.values(), ids=LAYOUTS)
def test_symbols_that_touch_are_parted_whatever_their_layout(centres):
    ink = np.zeros((104, 72), np.float32)
    for centre in centres:
        cv2.circle(ink, centre, 11, 1, -1)
    (blob,) = symbols._blobs(ink)
    found = np.array([part.mean(axis=0) for part in symbols._split([blob], len(centres))])
    assert np.linalg.norm(found[:, None] - centres, axis=2).min(axis=0).max() < 3
