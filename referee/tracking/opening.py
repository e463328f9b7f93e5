"""Decides which face-up cards are the centre piles of a game. Distances are in card lengths."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import combinations, permutations

import numpy as np

from referee.game.cards import Card
from referee.tracking.parameters import Chance, Likeness
from referee.tracking.pile import Naming
from referee.tracking.records import Detection
from referee.tracking.tracks import identical, same_card
from referee.vision import pose

STEADY_S, _MEMORY_S = 0.25, 1.6
"""Cards count once they have stayed put for the first time, within the second."""
_HAND_S = 3.0
_FLIPPING_S = 1.0
"""A card that stays under a finger for longer than this is being held, and not turned up."""
MOST_PILES = 3
_MOST_CARDS = 10
_SAME_PLACE, _SIDE_BY_SIDE, _CROWDED, _NEIGHBOURS = 0.4, 1.2, 1.6, 2.8
"""The farthest apart for one card, for two cards of a hand, for a card among the piles, and for two piles."""
_EDGE_TO_EDGE = 0.85
_ROW_BEND, _OVER_THE_EDGE, _SAME_LAYOUT = 0.2, 0.04, 0.35
_LAID_EVENLY, _DRIFTED_EVENLY = 1.45, 1.8
"""The longest side of three piles' triangle over the shortest: as they are laid, and later in the game."""
_LOW_DEGREES, _LETTERING_DEGREES, _TILT_ERROR_DEGREES = 50, 62, 8
_FROM_ABOVE, _RECEDING = (1.35, 1.4), (2.0, 1.75)
"""The most that two cards on one table differ in size and in foreshortening, as ratios."""
_BRIGHTEST_INK, _PLAIN_COUNT = 1.04, 0.7
_READING_ORDER = (1, 0.5)


def tilt_degrees(quad: np.ndarray) -> float:
    longer, shorter = np.linalg.svd(pose.foreshortening(quad), compute_uv=False)
    return float(np.degrees(np.arccos(shorter / longer)))


def _gap(a: Detection, b: Detection) -> float:
    return pose.cards_apart(a.centre_px, b.centre_px, (pose.foreshortening(a.quad) + pose.foreshortening(b.quad)) / 2)


def _same_place(a: Detection, b: Detection) -> bool:
    return math.dist(a.centre_px, b.centre_px) < _SAME_PLACE * a.card_px


def plain_cards(found: Sequence[Detection], name: Naming) -> list[Detection]:
    """Those that are surely cards."""
    named = [card for card in found if name([card]).confidence > Chance.SURE]
    sure = [card for card in named if card.is_card > Chance.VERY_SURE]
    return [card for card in found if card in sure or (card not in named and is_a_card(card, sure))]


def is_a_card(unnamed: Detection, named: Sequence[Detection]) -> bool:
    """It may be of an unknown edition or the far pile of a low camera, but needs better evidence than a named one."""
    if unnamed.ink_bgr.max() > _BRIGHTEST_INK:  # No ink outshines white paper, but a badge on a card's back does.
        return False
    if unnamed.sameness < Likeness.ONE_SHAPE:  # Two cards can frame scraps of a striped cloth between them.
        return False
    # Any strip of lettering looks like a card seen from very low down, but seldom lies in step with a real one.
    plain = unnamed.counts.max() > _PLAIN_COUNT and tilt_degrees(unnamed.quad) < _LETTERING_DEGREES
    return unnamed.is_card > Chance.CERTAIN and (plain or any(_together((unnamed, card), False) for card in named))


def whole_in(card: Detection, size_px: tuple[int, int]) -> bool:
    """A player's fan of cards is nearly always cut by the edge of the picture."""
    slack = _OVER_THE_EDGE * card.card_px
    return bool(card.quad.min() > -slack and (card.quad.max(axis=0) < np.array(size_px) + slack).all())


def centre_piles(found: Sequence[Detection], piles: int | None, size_px: tuple[int, int]) -> list[Detection] | None:
    """Two or three cards of one size that lie together, nearest the middle of the picture, from left to right."""
    cards = [card for card in found if whole_in(card, size_px)]
    for wanted in (piles,) if piles else (MOST_PILES, 2):
        groups = [group for group in combinations(cards[:_MOST_CARDS], wanted) if _together(group, piles is None)]
        if wanted == MOST_PILES and not piles:  # Two piles and one card of a hand can make a triangle too.
            groups = [group for group in groups if _stands_clear(group, cards)]
        if groups:
            group = min(groups, key=lambda group: remoteness([card.centre_px for card in group], size_px))
            crowd = [card for card in cards if min(_gap(card, pile) for pile in group) < _CROWDED]
            return sorted(group, key=lambda card: card.centre_px @ _READING_ORDER) if len(crowd) <= wanted + 1 else None
    return None


def backs(tops: Sequence[Detection]) -> list[Detection]:
    """Those that lie face down, though a badge on the back passes for a symbol. No face occurs twice."""
    return [card for card, other in permutations(tops, 2) if identical(card, [other])]


def hands(cards: Sequence[Detection]) -> list[Detection]:
    """Those that lie close together in a straight row of three, as a child lays out a hand."""

    def in_a_row(left: Detection, middle: Detection, right: Detection) -> bool:
        straight = math.dist((left.centre_px + right.centre_px) / 2, middle.centre_px) < _ROW_BEND * middle.card_px
        return straight and max(_gap(left, middle), _gap(middle, right)) < _SIDE_BY_SIDE

    rows = [row for row in permutations(cards[:_MOST_CARDS], 3) if in_a_row(*row)]
    return [card for card in cards if any(card in row for row in rows)]


def off_centre(centres_px: np.ndarray, size_px: tuple[int, int]) -> float:
    """How far their middle is from the picture's: 1 at its edge."""
    return float(np.abs(2 * centres_px.mean(axis=0) / size_px - 1).max())


def remoteness(centres_px: Sequence[np.ndarray] | np.ndarray, size_px: tuple[int, int]) -> float:
    """Their mean distance from the middle of the picture."""
    return float(np.linalg.norm(np.array(centres_px) - np.array(size_px) / 2, axis=1).mean())


def recognise(
    found: Sequence[Detection], centres_px: np.ndarray, tops: Sequence[Card | None], name: Naming
) -> Sequence[Detection] | None:
    """The cards in the order of piles that were lost, if they keep the piles' layout or show one of their tops."""
    layout_px, card_px = centres_px - centres_px.mean(axis=0), np.mean([card.card_px for card in found])

    def misfit(order: Sequence[Detection]) -> float:
        places_px = np.array([card.centre_px for card in order])
        known = sum(top is not None and name([card]).card == top for card, top in zip(order, tops, strict=True))
        return float(np.abs(places_px - places_px.mean(axis=0) - layout_px).max() / card_px) - known

    best = min(permutations(found), key=misfit)
    return best if misfit(best) < _SAME_LAYOUT else None


def _together(group: Sequence[Detection], strictly: bool) -> bool:
    gaps = [_gap(a, b) for a, b in combinations(group, 2)]
    even = not strictly or max(gaps) < _LAID_EVENLY * min(gaps)
    return max(gaps) < _NEIGHBOURS and even and all(_on_one_table(a, b) for a, b in combinations(group, 2))


def _stands_clear(group: Sequence[Detection], cards: Sequence[Detection]) -> bool:
    return all(_gap(pile, card) > _EDGE_TO_EDGE for pile in group for card in cards if card not in group)


def _on_one_table(a: Detection, b: Detection) -> bool:
    """Squares of a game board, taken for cards, disagree about size and foreshortening.

    So do real cards from a camera on the table, but then the farther is both the smaller and the flatter.
    """
    near, far = sorted((a, b), key=lambda card: -card.card_px)
    receding = tilt_degrees(far.quad) > max(_LOW_DEGREES, tilt_degrees(near.quad) - _TILT_ERROR_DEGREES)
    size_ratio, discord = _RECEDING if receding else _FROM_ABOVE
    beside_near = pose.slanted_like(far.quad, near.quad)
    return near.card_px < size_ratio * far.card_px and pose.discord(near.quad, beside_near) < discord


def is_triangle(centres_mm: np.ndarray) -> bool:
    """Whether piles lie as three players lay them."""
    sides = np.linalg.norm(centres_mm - np.roll(centres_mm, 1, axis=0), axis=1)
    return len(sides) == MOST_PILES and bool(sides.max() < _DRIFTED_EVENLY * sides.min())


class RecentCards:
    """Remembers recent searches, so that cards count only once they have stayed put."""

    def __init__(self) -> None:
        self._searches: deque[tuple[float, list[Detection]]] = deque()
        self._in_hand: list[tuple[float, Detection]] = []

    def note_hands(self, t: float, plain: Sequence[Detection]) -> None:
        """A row of three stays a hand while fingers hide one of its cards."""
        self._in_hand = [(then, card) for then, card in self._in_hand if t - then < _HAND_S]
        self._in_hand += [(t, card) for card in hands(plain)]

    def out_of_hand(self, found: Sequence[Detection]) -> list[Detection]:
        return [card for card in found if not any(_same_place(card, held) for _, held in self._in_hand)]

    @property
    def cards(self) -> list[Detection]:
        return [card for _, cards in self._searches for card in cards if card.free]

    def is_held(self, t: float, card: Detection) -> bool:
        """As a player's fan is, all through the wait for a game."""
        earlier = (other for then, cards in self._searches if t - then > _FLIPPING_S for other in cards)
        return not card.free and any(_same_place(card, other) and not other.free for other in earlier)

    def steady(self, t: float, found: Sequence[Detection]) -> list[Detection]:
        """Those that lie free where a card also lay a moment ago."""
        self._searches.append((t, list(found)))
        while t - self._searches[0][0] > _MEMORY_S:
            self._searches.popleft()
        earlier = [card for then, cards in self._searches if t - then >= STEADY_S for card in cards if card.free]
        return [card for card in found if card.free and any(_same_place(card, other) for other in earlier)]

    def first_seen(self, piles: Sequence[Detection]) -> float:
        """When all of those cards were first seen there."""

        def shows(pile: Detection, cards: Sequence[Detection]) -> bool:
            return any(card.free and _same_place(pile, card) and same_card(card, [pile]) for card in cards)

        return max(min(t for t, cards in self._searches if shows(pile, cards)) for pile in piles)
