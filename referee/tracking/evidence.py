"""What the pictures showed, before anything is made of it. It holds no frame, so it can be saved and weighed again.

Times are seconds of the source, and places are pixels of the whole picture.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from referee.game.cards import Belief
from referee.game.moves import Blackout, Gathering, Notice, Opening, Sighting


class Clarity(NamedTuple):
    """How well a card was seen. The chances and shares are those of `referee.vision.inspector.Inspection`."""

    looks: int
    free_looks: int
    """Those that showed it whole, with no finger on it."""
    is_card: float
    hidden: float
    touched: float
    moving: float
    misfit_px: float
    sameness: float
    """The likeness of its two least alike symbols."""
    joined: bool
    """Two of its symbols may have run together, as two triangles do into a bolt."""
    symbol_px: float
    stroke_px: float
    """Both are in the camera's own pixels, since an enlarged symbol is no easier to read."""
    size: float
    """Its length over that of the pile's cards. A card in the air looks larger."""
    offset: float
    """From the middle of the pile, in card lengths."""


@dataclass(frozen=True, eq=False)
class CardReading:
    """One card, from all the looks at it. Readings of the same `track` are of the same card."""

    track: int
    sighting: Sighting
    guess: Belief
    """What it is if the fingers on it hide no symbol."""
    first_t: float
    last_t: float
    ink_lab: np.ndarray
    shape: np.ndarray
    counts: np.ndarray
    other_counts: np.ndarray
    """For each count, the most that any plain look gave it."""
    clarity: Clarity
    confirmed: float = 0.0
    """How surely it was found on top again, by a search with no memory of the pile."""
    rivals: tuple["CardReading", ...] = ()
    """Other cards that could pass for the top while this one did."""


@dataclass(frozen=True)
class Stranger:
    """A third card, glimpsed between two tops, and the comparer's log odds of it on the old and under the new."""

    card: CardReading
    on_old: float | None
    under_new: float | None
    others: int
    """How many glimpses were of yet another card."""


@dataclass(frozen=True)
class TopChange:
    """Another card seems to be on top. It may have been played, uncovered, held there or misread."""

    pile: int
    old: CardReading
    new: CardReading
    old_settled_t: float
    intact_t: float
    """When the old top was last seen whole and untouched."""
    since_t: float
    """When it was last seen in place at all."""
    alone: tuple[float, float]
    """The comparer's log odds that the new card is all that came: since the old top did, and since it last lay calm."""
    stranger: Stranger | None
    arrived_t: float | None
    """When the new card was last seen on its way in."""
    old_moved: bool
    """The old top was seen away from its place."""
    buried: int
    """How many tops ago this card was on top of this pile, or 0."""
    elsewhere: bool
    """It has been on top of another pile."""
    pushed_t: float
    """When any pile was last pushed."""
    others_seen_t: float
    """Every other pile has been seen in place since then."""
    lapse_t: float
    """When the picture last came back after frames that were missing, dark or frozen."""
    arrived_mm: np.ndarray | None = None
    """Where the new card was at `arrived_t`, on the table and from its resting place."""


@dataclass(frozen=True)
class PileFrame:
    top_seen_t: float
    pushed_t: float
    offset_mm: np.ndarray
    """On the table, from the middle of all the piles."""
    foreshortening: np.ndarray
    crop: np.ndarray | None
    """For `referee.vision.motion`, if one was due."""


@dataclass(frozen=True)
class TableFrame:
    t: float
    piles: tuple[PileFrame, ...]
    changes: tuple[TopChange, ...]
    caution: str | None
    """A key of `referee.game.events.DOUBTS` that forbids any accusation."""


Evidence = TableFrame | Opening | Gathering | Blackout | Notice
