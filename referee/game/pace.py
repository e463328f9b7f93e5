"""How fast this table plays, and so which pauses mean that it is stuck."""

from collections import deque
from itertools import accumulate

PAUSE_S = 2.0
"""The pause after which a card on every pile is a reset."""
TIMING_S = 0.15
"""How far a measured landing may be off. It always counts in the player's favour."""
SHORTEST_PAUSE_S = PAUSE_S - TIMING_S
SOONEST_ALARM_S = 4.0
_STALL_IN_GAPS = 3.0
"""A stall, in usual gaps. Fewer nags slow players, and more leaves a stuck table waiting."""
_FIRST_GAPS, _FIRST_ALARM_S = 4, 15.0
"""Until it has seen this many cards it allows for a child. Fresh hands are seldom stuck."""
_RECENT_GAPS = 20


class Pace:
    """Learns from the gaps between one card and the next, on any pile."""

    def __init__(self) -> None:
        self._gaps_s: deque[float] = deque(maxlen=_RECENT_GAPS)
        self._usual_s = 0.0

    @property
    def usual_s(self) -> float:
        """The usual gap, or a child's until one has been seen."""
        return self._usual_s if self._gaps_s else _FIRST_ALARM_S / _STALL_IN_GAPS

    @property
    def stall_s(self) -> float:
        """The stillness that is too long to be thinking, by the gaps so far."""
        return max(SOONEST_ALARM_S, _STALL_IN_GAPS * self._usual_s) if self._gaps_s else _FIRST_ALARM_S

    @property
    def alarm_s(self) -> float:
        return self.stall_s if len(self._gaps_s) >= _FIRST_GAPS else max(self.stall_s, _FIRST_ALARM_S)

    def is_ordinary(self, pause_s: float) -> bool:
        """Whether this table, or one of which nothing is known yet, pauses so long without being stuck."""
        slow = not self._gaps_s or self._usual_s >= SHORTEST_PAUSE_S
        return pause_s < self.stall_s and (slow or sum(gap_s + TIMING_S >= pause_s for gap_s in self._gaps_s) >= 2)

    def note(self, gap_s: float) -> None:
        """The usual gap is the median by time spent, which two cards that land together do not pull down."""
        self._gaps_s.append(min(max(gap_s, 0.0), 2 * self.stall_s))  # A tea break is not the table's pace.
        rising = sorted(self._gaps_s)
        spent_s = list(accumulate(rising))
        self._usual_s = next(gap for gap, spent in zip(rising, spent_s, strict=True) if 2 * spent >= spent_s[-1])
