"""Whose hand is at which pile, and when. A small network judges it from how the table around the pile differs."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from referee.vision import networks

BEARINGS = np.radians(np.arange(0, 360, 15))
"""Clockwise from the bottom of the picture, on the table as it would look from above."""
SIDE = 56
MM_PER_CELL = 9
STEP_S = 1 / 15
"""The network sees three moments this far apart, and judges the middle one."""
EMPTY = (0, 128, 0)
"""What the planes would be beyond the picture."""
_HISTORY_S = 6.0
_PRESENT = 0.2
_IDLE_S, _CALM_IDLE_S = 0.05, 0.3
_LAPSE_S = 0.11
_FLIGHT_S = 0.07
"""From a hand's arrival at a pile to its card's landing."""


def bearing_of(offset: np.ndarray) -> float:
    return float(np.arctan2(-offset[0], offset[1]) % (2 * np.pi))


def heading(bearing: float) -> np.ndarray:
    return np.array([-np.sin(bearing), np.cos(bearing)])


_HEADINGS = np.array([heading(bearing) for bearing in BEARINGS])


def turn_between(a: np.ndarray | float, b: float) -> np.ndarray:
    return np.abs((a - b + np.pi) % (2 * np.pi) - np.pi)


def surroundings(planes: np.ndarray, centre: np.ndarray, table: np.ndarray, side: int = SIDE) -> np.ndarray:
    """The table around `centre` as from above. `table` goes from millimetres to the cells of `planes`."""
    rows = zip((table * MM_PER_CELL).tolist(), centre.tolist(), strict=True)
    to_planes = np.array([(across, down, middle - (across + down) * (side - 1) / 2) for (across, down), middle in rows])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(planes, to_planes, (side, side), flags=flags, borderValue=EMPTY)


def three_moments(times: list[float]) -> tuple[int, int, int]:
    """Which of the frames up to now the network is shown."""
    middle = min(range(max(1, len(times) - 1)), key=lambda index: abs(times[-1] - STEP_S - times[index]))
    first = min(range(max(1, middle)), key=lambda index: abs(times[middle] - STEP_S - times[index]))
    return first, middle, len(times) - 1


@dataclass(eq=False)
class Reach:
    """One arm's stay at a pile. For each frame: the chance that it is there, and that it has a card in the air."""

    times: list[float]
    chances: list[float]
    laden: list[float]
    direction: np.ndarray
    spent: bool = False
    """What it did at the pile has been accounted for."""
    passing: float = 0.0
    """The chance that this arm was bound for another pile, and only lay across this one."""

    @property
    def bearing(self) -> float:
        return bearing_of(self.direction)

    @property
    def strength(self) -> float:
        return max(self.chances)

    @property
    def span(self) -> tuple[float, float]:
        """From its arrival to its leaving."""
        firm = [t for t, chance in zip(self.times, self.chances, strict=True) if chance >= 0.55 * self.strength]
        return firm[0], firm[-1]

    @property
    def came_laden(self) -> float:
        return self._laden_at(self.span[0])

    @property
    def surely_came_laden(self) -> float:
        """From the first plain sight of it. The faint ones before may be of another hand that was leaving."""
        return next(laden for p, laden in zip(self.chances, self.laden, strict=True) if p >= 0.8 * self.strength)

    @property
    def left_laden(self) -> float:
        """For a hand that is still there, whether it still has a card in the air."""
        return self._laden_at(self.span[1]) if len(self.times) > 1 else 0.0

    @property
    def let_go_t(self) -> float:
        """When its card landed, if it had one. A hand may wait over the pile first."""
        arrived, left = self.span
        holding = [t for t, laden in zip(self.times, self.laden, strict=True) if laden > 0.7 and t <= left]
        return max([arrived + _FLIGHT_S, *holding[-1:]])

    @property
    def came_twice(self) -> bool:
        """Whether it had a card in the air again after letting go of one. A player's two hands can pass for one."""
        firm = [laden for chance, laden in zip(self.chances, self.laden, strict=True) if chance >= 0.55 * self.strength]
        return any(min(max(firm[:n]), max(firm[n:])) > 0.7 for n in range(1, len(firm)) if firm[n] < 0.2)

    def withdrew(self, landed: tuple[float, float]) -> float:
        """The chance that it kept its card, when one landed between those times.

        Arms are judged a frame late, so a quick hand whose card has only just landed still seems to hold it.
        """
        arrived, left = self.span
        return 0.0 if left - arrived < 0.2 and landed[1] - 0.12 <= left <= landed[1] + 0.03 else self.left_laden

    def begins_again(self, chance: float, laden: float) -> bool:
        """A hand that never goes far may still come back with its next card."""
        peak = self.chances.index(self.strength)
        returned = self.strength > 0.6 and min(self.chances[peak:]) < min(0.5 * self.strength, chance - 0.3)
        return returned or (self.spent and laden > 0.7 and min(self.laden[-4:]) < 0.15)

    def overlap(self, other: "Reach") -> float:
        """The share of this stay during which the other went on too."""
        (arrived, left), (came, went) = self.span, other.span
        return max(0.0, min(left, went) - max(arrived, came) + STEP_S) / (left - arrived + STEP_S)

    def _laden_at(self, t: float) -> float:
        return self.laden[self.times.index(t)]


class Presence(NamedTuple):
    """When a hand was last at a pile, whether one has a card in the air there now, and for how long one has stayed.

    `offered_t` is the last sight of a hand that came with a card which is not yet accounted for.
    """

    last_t: float
    holding: bool
    stayed_s: float
    offered_t: float


class Arms:
    """Watches one pile."""

    def __init__(self) -> None:
        self.reaches: deque[Reach] = deque()
        self._views: deque[tuple[float, np.ndarray, bool]] = deque(maxlen=8)
        self._empty_t = self._astir_t = -np.inf

    def update(self, t: float, view: np.ndarray, astir: bool) -> None:
        """`view` is the pile's `surroundings`, and `astir` whether anything is moving there."""
        self._astir_t = t if astir else self._astir_t
        near = view[SIDE // 2 - 13 : SIDE // 2 + 13, SIDE // 2 - 13 : SIDE // 2 + 13]
        stirred = cv2.countNonZero(cv2.inRange(near, (0, 108, 0), (255, 148, 45))) < 0.97 * near[..., 0].size
        self._views.append((t, np.array(cv2.split(view)), stirred))
        while self.reaches and t - self.reaches[0].times[-1] > _HISTORY_S:
            self.reaches.popleft()
        # A place that was found empty stays so until something moves.
        if t - self._empty_t < (_CALM_IDLE_S if self._astir_t < self._empty_t - STEP_S else _IDLE_S):
            return
        shown = [self._views[index] for index in three_moments([view[0] for view in self._views])]
        then, _, stirred = shown[1]
        if not stirred:
            return
        batch = np.concatenate([view for _, view, _ in shown])[None]
        there, laden = networks.sigmoid(networks.run("arms", batch)[0][0])
        chances = there.tolist()
        self._empty_t = t if max(chances) < 0.02 else -np.inf
        ring = chances[-2:] + chances + chances[:2]
        for index, chance in enumerate(chances):
            if chance > _PRESENT and chance == max(ring[index : index + 5]):
                around = np.arange(index - 1, index + 2) % len(BEARINGS)
                direction = there[around] @ _HEADINGS[around]
                self._follow(then, chance, float(laden[index]), direction)

    def _follow(self, t: float, chance: float, laden: float, direction: np.ndarray) -> None:
        recent = (reach for reach in reversed(self.reaches) if t - reach.times[-1] < _LAPSE_S + STEP_S)
        reach = next((reach for reach in recent if turn_between(reach.bearing, bearing_of(direction)) < 0.5), None)
        if reach is None or reach.begins_again(chance, laden):
            self.reaches.append(reach := Reach([], [], [], np.zeros(2)))
        reach.times.append(t)
        reach.chances.append(chance)
        reach.laden.append(laden)
        reach.direction = reach.direction + chance * direction

    def presence(self, t: float) -> Presence:
        here = [reach for reach in self.reaches if t - reach.times[-1] < 1.6 * STEP_S]
        offers = (r for r in self.reaches if not r.spent and r.strength > 0.7 and max(r.laden) > 0.6)
        return Presence(
            max((reach.times[-1] for reach in self.reaches), default=-np.inf),
            any(reach.laden[-1] > 0.5 and reach.chances[-1] > 0.5 for reach in here),
            max((t - reach.times[0] for reach in here), default=0.0),
            max((reach.times[-1] for reach in offers), default=-np.inf),
        )
