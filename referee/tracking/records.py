"""What the detectors give. Every record is immutable and holds no picture, so it can be saved, or made up in a test.

Times are seconds of the source. A `Sighting` is placed in the picture as a viewer shows it, and all else in the steady
picture of `referee.video.stabiliser`.
"""

from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from referee.game.cards import Belief
from referee.game.moves import Blackout, Gathering, Opening, Reread, Sighting
from referee.tracking.parameters import Chance, Hidden, Time
from referee.vision.appearance import Appearance
from referee.vision.motion import Motion

_UNSTEADY_COST, _MISFIT_COST = 0.1, 0.01


@dataclass(frozen=True, eq=False)
class Detection:
    """One card in one frame. The fields are those of `referee.vision.symbols.Look` and its `Inspection`."""

    quad: np.ndarray
    centre_px: np.ndarray
    card_px: float
    symbols_px: np.ndarray
    counts: np.ndarray
    ink_bgr: np.ndarray
    ink_lab: np.ndarray
    shape: np.ndarray
    sameness: float
    is_card: float
    touched: float
    hidden: float
    moving: float
    misfit_px: float

    @property
    def count(self) -> int:
        return int(self.counts.argmax()) + 1

    @property
    def free(self) -> bool:
        """It shows a card whole, with no finger on it."""
        return self.touched < Chance.TOUCHED and self.hidden < Hidden.UNREADABLE and self.is_card > Chance.LIKELY

    @property
    def lying(self) -> bool:
        """It shows a card at rest, nearly whole."""
        return self.is_card > Chance.SURE and self.hidden < Hidden.PART and self.moving < Chance.LOW

    @property
    def handled(self) -> bool:
        return max(self.touched, self.moving) > Chance.EVEN

    @property
    def occlusion(self) -> float:
        """Ranks the detections of one card, with the clearest lowest."""
        return self.hidden + _UNSTEADY_COST * (self.moving + self.touched) + _MISFIT_COST * self.misfit_px


@dataclass(frozen=True)
class PileDetection:
    """One pile in one frame. The detector does only as much work as it takes to explain the picture."""

    t: float
    stirred_t: float
    """When something last moved at the pile."""
    top_change: float
    """How far the top's place differs from its template."""
    cards: tuple[Detection, ...] | None = None
    """None if the pile was not searched."""
    older: tuple[Detection, ...] = ()
    newer: tuple[Detection, ...] = ()
    """Of the `cards` beside the top: those whose places look as they did before it came, and those changed since."""
    top: Detection | None = None
    """The top, read again where it lies."""
    held: bool = False
    """The card that a hand rested on at the last search looks just as it did."""
    restored: bool = False
    """The pile looks just as it did before the top came."""


class Clarity(NamedTuple):
    """How well a card was seen, over all its detections."""

    looks: int
    free_looks: int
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
    """One card, from all its detections. Readings of the same `track` are of the same card."""

    track: int
    sighting: Sighting
    guess: Belief
    """What it is if the fingers on it hide no symbol."""
    first_t: float
    last_t: float
    appearance: Appearance
    counts: np.ndarray
    other_counts: np.ndarray
    """For each count, the most that any detection of it lying down gave."""
    clarity: Clarity
    colourless: bool = False
    """The picture had no colour, so the sighting allows it any."""
    confirmed: float = 0.0
    """How surely it was found on top again, by a search with no memory of the pile."""
    rivals: tuple["CardReading", ...] = ()
    """Other cards that could pass for the top while this one did."""


@dataclass(frozen=True)
class Intermediate:
    """A third card, glimpsed between two tops, and the comparer's log odds of it on the old and under the new."""

    card: CardReading
    on_old: float | None
    under_new: float | None
    others: int
    """How many glimpses were of yet another card."""


@dataclass(frozen=True)
class TopChange:
    """Another card seems to be on top. It may have been played, uncovered, held there or misread."""

    old: CardReading
    new: CardReading
    old_settled_t: float
    intact_t: float
    """When the old top was last seen whole and untouched."""
    since_t: float
    """When it was last seen in place at all."""
    others_seen_t: float
    """Every other pile has been seen in place since then."""
    alone: tuple[float, float]
    """The comparer's log odds that the new card is all that came: since the old top did, and since it last lay calm."""
    overlap: float
    """The share of the two cards' outlines in common."""
    intermediate: Intermediate | None = None
    arrived_mm: np.ndarray | None = None
    """Where the new card was last seen on its way in, on the table and from its resting place."""
    old_moved: bool = False
    """The old top was seen away from its place."""
    buried: int = 0
    """How many tops ago this card was on top of this pile, or 0."""
    elsewhere: bool = False
    """It has been on top of another pile."""
    pushed_t: float = -inf
    """When any pile was last pushed."""
    lapse_t: float = -inf
    """When the picture last came back after frames that were missing, dark, blurred or frozen."""
    lay_there: bool = False
    """The new card's place looks as it did while the old was taken for the top."""

    @property
    def sudden(self) -> bool:
        """The new card lay there in the very next frame, and was not seen to come."""
        at_once = 0 < self.new.first_t - self.intact_t < Time.FRAME
        return at_once and self.arrived_mm is None and not self.lay_there


@dataclass(frozen=True)
class Observation:
    """A change, with what the hands did until `seen_t`, when its new top was last seen. `wait` is which of
    `Time.WEIGHINGS` has passed since.
    """

    change: TopChange
    motion: Motion
    seen_t: float
    wait: int


@dataclass(frozen=True)
class PileFrame:
    top_seen_t: float
    pushed_t: float
    offset_mm: np.ndarray
    """On the table, from the middle of all the piles."""
    closing: Observation | None = None
    """The last word on the change before, since another has come or the frames have broken off."""
    latest: Observation | None = None


@dataclass(frozen=True)
class TableFrame:
    t: float
    piles: tuple[PileFrame, ...]


Gap = Literal["announced", "unreadable", "stall"]
"""Why play was out of sight. The players already know of the first two."""


@dataclass(frozen=True)
class Quality:
    """The state of the picture at one frame. The defaults are those of a faultless one."""

    t: float = -inf
    used_t: float = -inf
    """The time of the last frame that was worth following."""
    gap: Gap | None = None
    """This frame is the first after a break that could hide a whole play."""
    frozen: bool = False
    fps: float = inf
    colourless: bool = False
    faded: bool = False
    """It may just have lost its colour."""
    blurred: bool = False
    flicker: float = 0.0
    """The depth of a lamp's bands, as a share of the light."""
    card_px: float = inf
    """In the camera's own pixels."""
    tilt_degrees: float = 0.0
    paper: float = inf
    """Its level in the brightest channel."""
    card_fault: str | None = None
    """The `referee.vision.symbols.Look.fault` of the last few cards."""
    moved_t: float = -inf
    """When the camera last moved far."""
    jumped_t: float = -inf
    """When the picture last jumped to other pixels."""
    cut_off: bool = False
    """The camera has turned away from a pile."""
    slow_motion: bool = False
    light_changed: bool = False
    """It is not the profile's."""
    unfamiliar_deck: bool = False


Evidence = Quality | TableFrame | Opening | Blackout | Reread | Gathering
