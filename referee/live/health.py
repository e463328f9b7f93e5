"""How well the referee can see."""

import time
from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from referee.game.moves import Quad
from referee.pipeline import Obstacle

_HELD_UP_S = 4.0
"""A feed yields ten times a second even when it has no picture."""


@dataclass
class Health:
    """`quads` are the face-up piles in view, `advice` is on aiming the camera, and `obstacles` keep fouls from
    being called. `problem` is why the camera could not be opened.
    """

    source: str = ""
    problem: str = ""
    camera: Literal["waiting", "on", "lost", "ended"] = "waiting"
    size_px: tuple[int, int] = (1280, 720)
    frames: int = 0
    dropped: int = 0
    quads: list[Quad] = field(default_factory=list)
    card_px: float = 0.0
    advice: list[str] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    looked_at: float | None = None
    """By `time.monotonic()`: when the frame loop last came round, for as long as it runs."""
    _times: deque[float] = field(default_factory=lambda: deque(maxlen=60))

    def count(self, t: float) -> None:
        if self.camera != "on":
            self._times.clear()
        self.camera = "on"
        self.frames += 1
        self._times.append(t)

    @property
    def held_up(self) -> bool:
        """Whether something keeps the frame loop from running, so that no card is judged. It needs no lock."""
        looked_at = self.looked_at
        return looked_at is not None and time.monotonic() - looked_at > _HELD_UP_S

    @property
    def fps(self) -> float:
        span_s = self._times[-1] - self._times[0] if self._times else 0.0
        return (len(self._times) - 1) / span_s if span_s else 0.0
