"""What every source gives."""

from typing import NamedTuple

import numpy as np


class Frame(NamedTuple):
    """`t` is in seconds of the source. `bgr` is (height, width, 3) uint8, upright as a viewer shows it."""

    t: float
    bgr: np.ndarray
