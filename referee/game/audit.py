"""The stall audit: did someone hold a card that they could have played?

Hands are hidden, but each card that a player puts down after a stall either was in their hand during it or has
been drawn since. A player who holds three draws at most one card for each one put down, and none once their draw
pile is empty. So if more of their next cards match the stalled piles than they can have drawn, they held one.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from referee.game.decision import ACCUSE_ABOVE
from referee.game.events import CardEvent, Play, Reset, Stall
from referee.game.pace import PAUSE_S
from referee.game.rules import HAND_SIZE
from referee.game.state import Laid, State

Ending = Literal["reset", "play", "unknown"]

_UNNOTICED = 2
"""Cards of one player that may have gone uncounted with no sign, unless the end of the game bore the count out."""
_ANY_PAUSE_S = PAUSE_S - 0.3
"""A pause that a reset may have followed, allowing for landings that were timed a little off."""


@dataclass(frozen=True)
class Proof:
    """`seat` held at least one of `cards`, each of which matches a stalled pile."""

    seat: str
    cards: tuple[Laid, ...]
    because: Literal["next-card", "reset-from-hand", "nothing-to-draw", "too-many"]


@dataclass(frozen=True)
class Audit:
    """No proofs means only that nothing is proved."""

    from_t: float
    to_t: float
    tops: tuple[Laid, ...]
    ended_by: Ending
    proofs: tuple[Proof, ...]


def audit(game: State) -> list[Audit]:
    """One for each pause that drew the alarm or ended in a reset."""
    cards = sorted((laid for laid in game.cards if laid.event), key=lambda laid: laid.t)
    actions_t = sorted([game.start.t, *(e.t for e in game.events if isinstance(e, CardEvent) and not e.source)])
    unseen_t = [laid.t for laid in cards if laid.landed_t is None]
    alarms_t = [event.t for event in game.events if isinstance(event, Stall)]
    pauses = [(a, b) for a, b in pairwise([*actions_t, math.inf]) if b - a >= _ANY_PAUSE_S]
    restarts = {t: _restart([laid for laid in cards if laid.t >= t], game.players) for _, t in pauses}
    unforced = {laid for group in restarts.values() for laid in group}
    audits: list[Audit] = []
    for from_t, to_t in pauses:
        if any(from_t < t < to_t for t in unseen_t):
            continue  # Somebody played meanwhile, at a time that nobody knows.
        later = [laid for laid in cards if laid.t >= to_t]
        first, group = (later[0], restarts[to_t]) if later and later[0].t == to_t else (None, [])
        awaited_by = [other[0] for other in restarts.values() if first in other[1:]]
        ended_by = _ending(first, group, game.players, bool(awaited_by))
        if ended_by != "reset" and any(isinstance(laid.event, Reset) for laid in awaited_by):
            continue  # Only the wait for a slow partner.
        if not any(isinstance(laid.event, Reset) for laid in group) and not any(from_t < t <= to_t for t in alarms_t):
            continue
        stall = _Stall(game, from_t, to_t, unforced)
        proofs = [] if ended_by == "unknown" else [stall.proof(seat, later, group) for seat in stall.seats]
        last_t = game.end.t if game.end and to_t == math.inf else to_t
        audits.append(Audit(from_t, max(from_t, last_t), stall.tops, ended_by, tuple(filter(None, proofs))))
    return audits


def _restart(later: list[Laid], piles: int) -> list[Laid]:
    """The first cards after a pause, if they may be a reset."""
    group = later[:piles]
    distinct = len({laid.pile for laid in group}) == len({laid.seat for laid in group}) == len(group)
    return group if distinct or not all(_accounted(laid) for laid in group) else []


def _ending(first: Laid | None, group: list[Laid], piles: int, awaited: bool) -> Ending:
    """A card that matches may be a play or part of a reset, so only those that do not are evidence of one.

    `awaited` says that `first` may be the slow partner of an earlier card, and the pause no stall at all.
    """
    if not group:
        return "play" if first and not awaited else "unknown"
    shown = [_no_play(laid) for laid in group]
    slow = any(b.t - a.t >= _ANY_PAUSE_S for a, b in pairwise(group))
    if awaited or slow:
        return "reset" if all(shown) and len(group) == piles and not (awaited and slow) else "unknown"
    return "reset" if any(shown) else "unknown"


def _no_play(laid: Laid) -> bool:
    return isinstance(laid.event, Reset) and laid.belief.chances(laid.on)[1] > ACCUSE_ABOVE


class _Stall:
    def __init__(self, game: State, from_t: float, to_t: float, unforced: set[Laid]) -> None:
        """`unforced` are the cards of the game that may have come straight from a draw pile."""
        self._game, self._rules, self._unforced = game, game.rules, unforced
        upsets_t = [*game.blackouts_t, *(laid.lifted_t for laid in game.cards)]
        self._followed_to_t = min((t for t in upsets_t if t > from_t), default=math.inf)
        """After a takeback, or a time out of sight, a hand may hold cards from anywhere."""
        self.tops = tuple(game.tops(to_t))
        self.seats = [seat for seat in game.seats if any(laid.seat == seat for laid in game.cards)]
        self._left, self._doubt = self._count(to_t)
        self._returned = Counter(laid.seat for laid in game.cards if laid.lifted_t < to_t)

    def _count(self, t: float) -> tuple[dict[str, int], float]:
        """Each seat's cards, and by how many that may be off."""
        game = self._game
        before = [laid for laid in game.cards if laid.event and laid.t < t]
        shed = Counter(laid.seat for laid in before if laid.lifted_t >= t)
        dealt = zip(game.seats, game.rules.dealt(game.players), strict=True)
        left = {seat: cards - 1 - shed[seat] for seat, cards in dealt}
        penalised = self._rules.foul == "penalty" and not all(map(_clean, before))
        if not game.fresh or penalised or len(self.seats) != game.players or any(b < t for b in game.blackouts_t):
            return left, math.inf
        unsure = sum(not _accounted(laid) for laid in before)
        borne_out = game.end and game.end.certain and game.end.result != "unfinished" and not unsure
        return left, unsure + (0 if borne_out else _UNNOTICED)

    def proof(self, seat: str, later: list[Laid], reset: list[Laid]) -> Proof | None:
        """A proof must hold whether the reset came from the hands or the draw piles, unless the count says which."""
        stock = max(0, self._left[seat] + self._doubt - HAND_SIZE)
        spare = [cards - HAND_SIZE for cards in self._left.values()]
        may_be_hand = any(cards - self._doubt - self._returned[s] <= HAND_SIZE for s, cards in self._left.items())
        may_be_draw = all(cards + self._doubt > 0 for cards in spare)
        if not all(_accounted(laid) for laid in reset):
            return None
        ways = []
        if not reset or may_be_hand:
            ways.append(self._held(seat, later, stock, from_hand=reset))
        if reset and may_be_draw:
            ways.append(self._held(seat, later[len(reset) :], stock - 1, from_hand=[]))
        if not all(ways):
            return None
        cards = tuple(dict.fromkeys(laid for way in ways for laid in way))
        if len(cards) > 1:
            return Proof(seat, cards, "too-many")
        if cards[0] in reset:
            return Proof(seat, cards, "reset-from-hand")
        return Proof(seat, cards, "next-card" if stock and not (reset and may_be_hand) else "nothing-to-draw")

    def _held(self, seat: str, later: list[Laid], stock: float, from_hand: list[Laid]) -> list[Laid]:
        """The seat's next playable cards, once there are more than it can have drawn from a pile of `stock`."""
        playable: list[Laid] = []
        put_down = 0
        for laid in later:
            if laid.t >= self._followed_to_t:
                break
            put_down += not _accounted(laid)
            if laid.seat == seat and _accounted(laid):
                straight = laid in self._unforced and laid not in from_hand
                if self._playable(laid) and all(laid.card != other.card for other in playable):
                    playable.append(laid)
                if len(playable) > min(stock, put_down + straight):
                    return playable
                put_down += 1
            if self._rules.foul == "penalty" and not _clean(laid):
                break
        return []

    def _playable(self, laid: Laid) -> bool:
        tops = [top for top in self.tops if top.pile in self._piles_of(laid.seat) and _trusted(top)]
        return _trusted(laid) and any(laid.belief.chances(top.belief)[0] > ACCUSE_ABOVE for top in tops)

    def _piles_of(self, seat: str | None) -> list[int]:
        """With three players, only piles on which the seat played too often for it to be a slip."""
        if self._game.players == 2:
            return [0, 1]
        used = Counter(
            laid.pile for laid in self._game.cards if laid.seat == seat and _accounted(laid) and _clean(laid)
        )
        return [pile for pile, times in used.most_common(2) if times >= 3]


def _clean(laid: Laid) -> bool:
    return not isinstance(laid.event, Play) or laid.event.verdict == "legal"


def _trusted(laid: Laid) -> bool:
    return not (laid.placement and laid.placement.caution)


def _accounted(laid: Laid) -> bool:
    """A card that nobody saw land may have come before or after those on the other piles."""
    return laid.accounted and laid.landed_t is not None
