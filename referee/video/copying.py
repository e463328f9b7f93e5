"""Copies a stretch of a recording as H.264, upright and in ordinary colours."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from referee.errors import RefereeError
from referee.messages import _
from referee.video.encoding import Mp4Writer, fitted, resized
from referee.video.file import VideoFile
from referee.video.sound import Soundtrack

LONGEST_SIDE_PX = 1920
"""Every phone plays this size."""

Retouch = Callable[[float, np.ndarray, float], None]
"""Is given each frame's time in the recording, its picture to draw on, and how much that was scaled."""


def copy_video(video: VideoFile, path: Path, retouch: Retouch | None, with_sound: bool, crf: int = 23) -> None:
    """The copy's clock starts at `video.start_s`."""
    writer = sound = None
    with ExitStack() as stack:
        for t, bgr in stack.enter_context(closing(video.reduced())):
            if writer is None:
                size_px = fitted(bgr.shape[1::-1], LONGEST_SIDE_PX)
                writer = stack.enter_context(closing(Mp4Writer(path, size_px, video.fps, crf)))
                if with_sound:
                    sound = stack.enter_context(closing(Soundtrack(video.path, writer.container, video.start_s)))
            picture = resized(bgr, writer.size_px)
            if retouch:
                retouch(t, picture, picture.shape[1] / bgr.shape[1] / video.shrink)
            writer.write(t - video.start_s, picture)
            if sound:
                sound.copy_until(t - video.start_s + 1 / video.fps)
    if writer is None:
        raise RefereeError(_("{path} has no frame in that stretch of time. Choose a longer one.", path=video.path))
