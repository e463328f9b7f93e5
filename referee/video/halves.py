"""Half-size copies of large frames, on which large cards are followed."""

import cv2
import numpy as np

from referee.video.frame import Frame

_LARGE_PIXELS = 1_500_000


class HalvedFrame(Frame):
    """`half` is `halve(bgr)`, made by the thread that decoded it."""

    half: np.ndarray


def is_large(bgr: np.ndarray) -> bool:
    return bgr.shape[0] * bgr.shape[1] > _LARGE_PIXELS


def halve(bgr: np.ndarray) -> np.ndarray:
    height, width = (max(1, length // 2) for length in bgr.shape[:2])
    return cv2.resize(bgr[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def with_half(frame: Frame) -> Frame:
    if not is_large(frame.bgr):
        return frame
    halved = HalvedFrame(*frame)
    halved.half = halve(frame.bgr)
    return halved
