"""Searches the whole picture: for a game's piles, for a third that comes late, and for piles that were lost."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from functools import partial
from statistics import median

import numpy as np

from referee.detection import templates
from referee.detection.cards import Cards
from referee.detection.clutter import Clutter
from referee.detection.table import TableDetector
from referee.tracking import opening
from referee.tracking.parameters import Likeness
from referee.tracking.records import Detection
from referee.tracking.tracks import identical
from referee.video.picture import WORTH_HALVING_PIXELS, halve
from referee.video.registration import size_of
from referee.views import Picture, drawn
from referee.vision import search
from referee.vision.inspector import inspect

_IDLE_S, _RECOVERY_S = 2.0, 0.38
"""How often a picture that does not change is searched, and one in which a pile is missing."""
_BARE_S, _EXPECTANT_S = 0.3, 0.13
"""How often a game is looked for, and once a card lies face up. Players race from the moment of the flip."""
_SMALLER = 0.85
"""The looks in between are for no cards smaller than this share of the smallest that is known."""
THIRD_PILE_S = (1.2, 2.4, 4.0)
"""When to look for a third pile, counted from the first two."""
_OFF_CENTRE, _PROVING_CHANGES = 0.35, 3
"""Cards this far out may be a player's own. Until their tops have changed so often, others may take their place."""
_OWN = 0.5
"""A card within so many lengths of a pile's centre is its top."""
_UNPLAYED, _ONCE_PLAYED = (_OWN, 0.95), (1.0, 0.7)
"""How far from the piles another card must lie to replace one, and how much nearer the middle that must bring them."""
_LARGE_CARD_PX = 220
"""Half of this still leaves the symbols large enough to accuse by."""


class Search:
    """`piles` is how many a game has, if that is known."""

    def __init__(self, cards: Cards, piles: int | None) -> None:
        self._cards, self._piles = cards, piles
        self.saw_no_game = False
        """The table has been seen without piles, so the next game is watched from its start."""
        self.forget_places()

    def forget_places(self) -> None:
        """The pictures will be of another size or view."""
        self.found: list[Detection] = []
        self._recent, self._clutter = opening.RecentCards(), Clutter()
        self._searched_t = self._thorough_t = -np.inf
        self._pattern: np.ndarray | None = None
        self._backs: deque[Detection] = deque(maxlen=opening.MOST_PILES)

    def first_seen(self, tops: Sequence[Detection]) -> float:
        return self._recent.first_seen(tops)

    def spare_px(self, tops: Sequence[Detection], bgr: Picture) -> list[np.ndarray]:
        """Where other cards have just lain face up, clear of those. A child lays out a hand so."""
        whole = (card for card in self._recent.cards if card.lying and opening.whole_in(card, size_of(bgr)))
        return [
            card.centre_px
            for card in whole
            if all(search.overlap(card.quad, top.quad) < Likeness.CORNER for top in tops)
        ]

    def _steady(self, t: float, bgr: Picture, every_s: float) -> list[Detection] | None:
        """The face-up cards that have stayed put, or None when it is too soon to look again."""
        if t - self._searched_t < every_s:
            return None
        pattern = templates.overview(bgr)
        unchanged = self._pattern is not None and templates.change(pattern, self._pattern) < templates.UNCHANGED
        if not unchanged or t - self._searched_t > _IDLE_S:
            thorough = t - self._thorough_t >= _BARE_S or not every_s
            least_px = 0 if thorough else _SMALLER * min((card.card_px for card in self.found), default=0)
            expected = [card.quad for card in self._plain(self.found) if card.free]
            looks = search.in_video(drawn(bgr), partial(self._clutter.inspect, t), least_px, expected)
            self._thorough_t = t if thorough else self._thorough_t
            self.found, self._pattern = self._face_up(map(self._cards.of, looks)), pattern if thorough else None
        self._searched_t = t
        self._recent.note_hands(t, self._plain(self.found))
        return self._recent.steady(t, self.found)

    def _face_up(self, found: Iterable[Detection]) -> list[Detection]:
        return [card for card in found if not any(identical(card, [back]) for back in self._backs)]

    def _plain(self, found: Sequence[Detection]) -> list[Detection]:
        return opening.plain_cards(found, self._cards.name)

    def _centre_piles(self, steady: Sequence[Detection], bgr: Picture) -> list[Detection] | None:
        """Three piles may lie in a row as a hand does, but only if three are expected and no others are there."""
        plain = self._plain(steady)
        tops = opening.centre_piles(self._recent.out_of_hand(plain), self._piles, size_of(bgr))
        if not tops and self._piles == len(row := opening.hands(plain)) == opening.MOST_PILES:
            return opening.centre_piles(row, self._piles, size_of(bgr))
        return tops

    @staticmethod
    def _trio(found: Sequence[Detection], bgr: Picture) -> list[Detection] | None:
        tops = opening.centre_piles(found, None, size_of(bgr))
        return tops if tops and len(tops) == opening.MOST_PILES else None

    def for_a_game(self, t: float, bgr: Picture) -> list[Detection] | None:
        face_up = (card for card in self.found if card.lying and opening.whole_in(card, size_of(bgr)))
        expectant = not all(self._recent.is_held(t, card) for card in face_up)
        if (steady := self._steady(t, bgr, _EXPECTANT_S if expectant else _BARE_S)) is None:
            return None
        tops = self._centre_piles(steady, bgr)
        if backs := opening.backs(tops or ()):
            self._backs += backs
            tops, self.found, self._recent = None, self._face_up(self.found), opening.RecentCards()
        if not tops:
            loose = self._recent.out_of_hand(self.found) if self._piles != opening.MOST_PILES else self.found
            self.saw_no_game |= sum(opening.whole_in(card, size_of(bgr)) for card in loose) < 2
            return None
        third_awaited = len(tops) == 2 and not self._piles and self._trio(self.found, bgr)
        return None if third_awaited and t - self.first_seen(tops) < THIRD_PILE_S[0] else tops

    def for_a_third(self, t: float, bgr: Picture) -> list[Detection] | None:
        """A third player may flip their card after the other two, but before anyone plays."""
        self._steady(t, bgr, 0)
        return self._trio(self._plain([card for card in self.found if card.free]), bgr)

    @staticmethod
    def may_be_a_hand(table: TableDetector, bgr: Picture) -> bool:
        off_centre = opening.off_centre(table.centres_px, size_of(bgr)) >= _OFF_CENTRE
        return table.changes < _PROVING_CHANGES and (off_centre or bool(table.spare_px))

    def nearer_the_middle(self, t: float, bgr: Picture, table: TableDetector) -> list[Detection] | None:
        """A player's own cards can lie face up before the piles do."""
        if not self.may_be_a_hand(table, bgr) or (steady := self._steady(t, bgr, _BARE_S)) is None:
            return None
        away = {
            card: np.linalg.norm(table.centres_px - card.centre_px, axis=1).min() / table.card_px for card in steady
        }
        # A card that was played may stick out from its pile, and a game under way needs far better piles.
        least, nearer = _ONCE_PLAYED if table.changes else _UNPLAYED
        tops = self._centre_piles([card for card in steady if not _OWN <= away[card] < least], bgr) or []
        kept = sum(away[top] < _OWN for top in tops)
        if kept == len(tops) or (kept and len(tops) < len(table.piles)):
            return None
        theirs = opening.remoteness([top.centre_px for top in tops], size_of(bgr))
        if theirs >= nearer * opening.remoteness(table.centres_px, size_of(bgr)):
            return None
        self.saw_no_game = not (kept and table.changes)
        return tops

    def for_lost_piles(self, t: float, bgr: Picture, table: TableDetector) -> Sequence[Detection] | None:
        """Their tops in the order of the piles."""
        steady = self._steady(t, bgr, _RECOVERY_S) or []
        loose = self._recent.out_of_hand(steady) if len(table.piles) < opening.MOST_PILES else steady
        tops = opening.centre_piles(loose, len(table.piles), size_of(bgr))
        names = [pile.cards[-1] for pile in table.piles]
        return opening.recognise(tops, table.centres_px, names, self._cards.name) if tops else None

    def at_half_size(self, bgr: Picture, tops: list[Detection]) -> tuple[np.ndarray, list[Detection]] | None:
        """The picture and the same cards in it, or None if they should be left as they are.

        The networks take a card at 77 pixels, so little is lost. Most of a large picture's time goes on fetching it.
        """
        if math.prod(size_of(bgr)) <= WORTH_HALVING_PIXELS or median(top.card_px for top in tops) < _LARGE_CARD_PX:
            return None
        small = halve(drawn(bgr))
        again = [self._cards.describe(small, inspect(small, top.quad / 2, rounds=1)) for top in tops]
        same = [seen for seen, top in zip(again, tops, strict=True) if seen and seen.count == top.count]
        return (small, same) if len(same) == len(tops) else None
