"""What was seen to happen at the table, before any ruling. A game is worked out from a list of these.

Times are seconds of the source: `t` is when it happened, and `decided` the last frame needed to say so.
Places are pixels of the picture as a viewer shows it.
"""

from dataclasses import dataclass, replace

from referee.game.cards import Belief

SEAT_ABOVE = 0.99
"""The chance at which a seat is sure, and a foul names its player. Just below it, one seat in twenty-five is wrong."""
_GAP_ABOVE = 0.2
"""The chance of an unseen card at which nothing is built on there being none."""

Quad = tuple[tuple[float, float], ...]
"""A card's four corners, going round from one end of a short side to its other end."""


@dataclass(frozen=True)
class Sighting:
    """A card, and where and when it was best seen. A card that was never seen has no `quad`."""

    belief: Belief = Belief()
    quad: Quad = ()
    seen_at: float = 0.0


@dataclass(frozen=True)
class Opening:
    """Every pile shows a face. `fresh` is false when they already did as the video began."""

    t: float
    decided: float
    piles: tuple[Sighting, ...]
    fresh: bool = True


@dataclass(frozen=True)
class Placement:
    """A card came to rest on a pile."""

    t: float
    decided: float
    pile: int
    seat: str | None
    sighting: Sighting
    caution: str | None = None
    """A key of `referee.game.events.DOUBTS` that forbids an accusation."""
    beneath: Belief | None = None
    """The reading of the card that it covered, after all the time that that one lay in sight."""
    direct: float = 0.0
    """The chance that it was played, and straight onto that card, with none between them."""
    distinct: float | None = None
    """The chance that the two cards share no feature, if their pixels were compared as well as their names."""
    played: float = 1.0
    """The chance that it was played at all, on whatever card."""
    far: float = 0.0
    """The chance that one of three players used the pile between the other two."""
    seat_chance: float = 1.0
    """The chance that `seat` is right."""
    unseen: float = 0.0
    """The chance that a card for which no placement was given lies directly beneath it."""
    together: float = 0.0
    """The chance that its player laid it in one go with their card before."""
    overtakes: bool = False
    """Another pile is hidden or in doubt since before it landed, so an earlier card may yet be reported there."""

    @property
    def seat_sure(self) -> bool:
        return self.seat is not None and self.seat_chance > SEAT_ABOVE

    @property
    def after_gap(self) -> bool:
        return self.unseen > _GAP_ABOVE


@dataclass(frozen=True)
class Removal:
    """The top `depth` cards were lifted off, and the one below is on top again."""

    t: float
    decided: float
    pile: int
    seat: str | None
    depth: int = 1
    uncovered: Belief | None = None
    """The reading of the card that is on top again."""


@dataclass(frozen=True)
class Reading:
    """The card on `pile` whose sighting has this `seen_at`."""

    pile: int
    seen_at: float
    belief: Belief
    seat: str | None = None
    seat_chance: float = 0.0
    """Whose card it was, now that it is known where everybody sits."""
    distinct: float | None = None
    """As in its placement, from all the time that the two cards lay in sight, and by the names that they now have."""


@dataclass(frozen=True)
class Reread:
    """Cards that are named again, with all that has since been learnt of the deck. Only hindsight uses them."""

    t: float
    decided: float
    cards: tuple[Reading, ...]


@dataclass(frozen=True)
class Gathering:
    """The piles are gone or the recording has ended. `t` is when the game was last seen in place."""

    t: float
    decided: float
    recording_ended: bool = False


@dataclass(frozen=True)
class Blackout:
    """The table was out of sight until `t`, so any number of cards may have been played."""

    t: float
    decided: float
    asked_for: bool = False
    """It was a pause that the players asked for, and casts no doubt on the count."""


@dataclass(frozen=True)
class Notice:
    """Something that the players should be warned of."""

    t: float
    decided: float
    code: str
    message: str


Move = Opening | Placement | Removal | Reread | Gathering | Blackout | Notice


def scaled(quad: Quad, factor: float) -> Quad:
    return tuple((x * factor, y * factor) for x, y in quad)


def enlarged(move: Move, factor: int) -> Move:
    """From the pixels of a reduced picture to those of the whole."""
    if isinstance(move, Placement):
        return replace(move, sighting=replace(move.sighting, quad=scaled(move.sighting.quad, factor)))
    if isinstance(move, Opening):
        return replace(move, piles=tuple(replace(top, quad=scaled(top.quad, factor)) for top in move.piles))
    return move
