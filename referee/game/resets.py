"""Tells the cards that restart a stalled game from fouls, also when the moves are not to be trusted."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from referee.game.events import Play
from referee.game.moves import Placement
from referee.game.pace import PAUSE_S, SHORTEST_PAUSE_S, TIMING_S

PARTNER_S = 1.5
UNCOVERING_S = 0.6
"""How long a hand may hide a card that has landed, and leave its time in no doubt."""
_PROBABLY_THEIRS = 0.8
_DOUBTFUL_BELOW = 0.9
"""Under this chance of having been played, a move may be none."""


def may_be_no_card(move: Placement) -> bool:
    return move.played < _DOUBTFUL_BELOW


def mistimed_by_s(move: Placement) -> float:
    """How far the landing may be from `move.t`, either way."""
    return max(0.0, move.decided - move.t - UNCOVERING_S) + UNCOVERING_S * move.after_gap


def _same_player(move: Placement, other: Placement) -> bool:
    """Nobody resets two piles."""
    return move.seat == other.seat and move.seat_sure and other.seat_sure


@dataclass
class Restart:
    """The cards that followed a pause. They are a reset if every pile gets one."""

    patient: bool
    """The partner may take as long as it likes."""
    ordinary: bool = False
    """Such a pause is this table's pace, so it shows no stall."""
    gap_s: float | None = None
    """The pause, if it tells of the table's pace should it prove to be no stall."""
    moves: list[Placement] = field(default_factory=list)
    waiting: list[Play] = field(default_factory=list)
    later: "Restart | None" = None
    """Those since a further pause. Somebody may have found a play after all, and the table then stalled again."""

    def _all_later(self) -> Iterator["Restart"]:
        restart = self
        while restart.later:
            yield (restart := restart.later)

    def follow_with(self, later: "Restart") -> None:
        *_, last = self, *self._all_later()
        last.later = later

    def add(self, move: Placement) -> None:
        for restart in (self, *self._all_later()):
            restart.moves.append(move)

    def split_for(self, move: Placement, leeway_s: float) -> "Restart | None":
        """The later cards, if this move can go on with those alone. They then no longer wait here."""
        if self.admits(move, leeway_s):
            return None
        later = next((each for each in self._all_later() if each.admits(move, leeway_s)), None)
        if later:
            later.waiting = [play for play in self.waiting if play.t >= later.moves[0].t]
            self.waiting = [play for play in self.waiting if play not in later.waiting]
        return later

    def still_open(self) -> "Restart | None":
        """Once every pile has had a card: the later ones, which may yet be a reset of their own."""
        later = next((each for each in self._all_later() if each.patient or each.is_prompt(self.moves[-1].t)), None)
        if later and any(play.verdict == "illegal" and play.t < later.moves[0].t for play in self.waiting):
            later.ordinary = True  # Only if that card was a foul, so whatever follows is asked about.
        return later

    def admits(self, move: Placement, leeway_s: float = 0.0) -> bool:
        clashes = any(_same_player(move, other) or move.pile == other.pile for other in self.moves)
        return (self.patient or self.is_prompt(move.t - leeway_s)) and not clashes

    @property
    def seems_one_players(self) -> bool:
        """Two of its cards more probably came from one side, and nothing but the pause tells of a stall."""
        seats = [move.seat for move in self.moves if move.seat and move.seat_chance > _PROBABLY_THEIRS]
        return not self.patient and len(set(seats)) < len(seats)

    def is_prompt(self, t: float) -> bool:
        return t - self.moves[0].t <= PARTNER_S + TIMING_S

    def may_go_on_with(self, move: Placement) -> bool:
        """Whether a move that it does not admit still fails to show that this was no reset."""
        leeway_s = mistimed_by_s(move) + mistimed_by_s(self.moves[0])
        return move.overtakes or self.admits(move, leeway_s) or any(map(may_be_no_card, (*self.moves, move)))


class HiddenResets:
    """Finds the cards that may be a reset although the moves show no pause, or no partner.

    It keeps a second clock, which a move that may never have happened does not restart.
    """

    def __init__(self, t: float, piles: int) -> None:
        self._piles = piles
        self._sure_t, self._doubt_t = t, -math.inf
        self._awaited: set[int] = set()
        """The piles that have had no card since the latest pause."""
        self._firsts: deque[Placement] = deque(maxlen=2)
        """The cards that ended that pause and the one before."""
        self._latest_t = t
        self._misleading = False
        """The moves may have hidden that pause, or part of what followed it."""

    def doubt(self, t: float) -> None:
        """The table was out of sight until `t`, or a move then is in doubt."""
        self._doubt_t, self._misleading = t, True

    def interrupt(self, t: float) -> None:
        """A takeback, which is never part of a reset."""
        self._sure_t, self._awaited = max(self._sure_t, t), set()

    def note(self, move: Placement, leeway_s: float = 0.0) -> bool:
        """Says whether this card may be part of a reset that the moves do not show."""
        off_s = mistimed_by_s(move) + leeway_s
        hidden = False
        if move.t + off_s - self._sure_t >= SHORTEST_PAUSE_S:
            hidden = move.t - self._doubt_t < PAUSE_S or move.t - self._sure_t < SHORTEST_PAUSE_S
            hidden |= move.pile in self._awaited and move.t - off_s - self._sure_t <= PARTNER_S + TIMING_S
            self._awaited, self._misleading = set(range(self._piles)), hidden
            self._firsts.append(move)
        elif move.pile in self._awaited and not _same_player(move, self._firsts[-1]):
            hidden = self._misleading or off_s > 0
        if move.t < self._latest_t:  # It was reported out of turn, so a later card may have closed its reset.
            hidden |= any(Restart(patient=False, moves=[first]).admits(move, off_s) for first in self._firsts)
        self._latest_t = max(self._latest_t, move.t)
        if not may_be_no_card(move):
            self._awaited = self._awaited - {move.pile} if move.pile in self._awaited else set()
            self._sure_t = max(self._sure_t, move.t - off_s)
        if off_s or may_be_no_card(move):
            self.doubt(move.t)
        return hidden
