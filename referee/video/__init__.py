"""Cameras, streams, files and pictures in; recordings out."""

import sys

from referee.native import duplicate_classes_hushed

if sys.platform == "darwin":
    with duplicate_classes_hushed():
        import av  # noqa: F401
        import cv2  # noqa: F401
