"""The recording with the calls drawn on it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from referee.report.case import Case
from referee.report.overlay import Overlay
from referee.video.copying import copy_video
from referee.video.file import VideoFile


def write_annotated(case: Case, path: Path, progress: Callable[[float], None] = lambda share: None) -> None:
    overlay, span = Overlay(case), case.span
    length_s = max(min(span.to_s, case.length_s) - span.from_s, 1.0)

    def retouch(t: float, bgr: np.ndarray, scale: float) -> None:
        overlay.draw(t, bgr, scale)
        progress((t - span.from_s) / length_s)

    copy_video(VideoFile(case.film.path, span.from_s, span.to_s, every_frame=True), path, retouch, with_sound=True)
