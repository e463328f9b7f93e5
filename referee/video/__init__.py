"""Cameras, streams, files and pictures in; recordings out."""

import sys
from contextlib import nullcontext

from referee.native import duplicate_classes_hushed, opencv_threads

with duplicate_classes_hushed() if sys.platform == "darwin" else nullcontext():
    import av  # noqa: F401
    import cv2

if threads := opencv_threads():
    cv2.setNumThreads(threads)
