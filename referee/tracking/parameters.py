"""The numbers by which detections become moves. The thresholds of a ruling are in `referee.game.decision`.

The change and pair classifiers were fitted to what these values let through, so measure a change with the benchmark.
"""

from referee.vision.appearance import MOST_HIDDEN


class Chance:
    """The levels at which a network's or the reader's probability is taken as an answer."""

    LOW, EVEN, PROBABLE, LIKELY, SURE, VERY_SURE, NEAR_CERTAIN, CERTAIN = 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99
    TOUCHED = 0.35
    """Below this, no finger is on a card."""


class Hidden:
    """Shares of a card that something covers."""

    TRACE = 0.02
    FINGERTIP = 0.04
    SYMBOL = 0.08
    """Enough to hide one."""
    PART = 0.15
    """The outline can still be trusted."""
    UNREADABLE = MOST_HIDDEN
    SHAPELESS = 0.25
    """Only the ink can be told."""
    MUCH = 0.3


class Distance:
    """In card lengths."""

    STILL = 0.02
    """The most that a card at rest seems to move between two frames."""
    SAME_PLACE = 0.12
    IN_HAND = 0.3
    """A card this near to where one of a player's own lay is the next that they have drawn."""
    ON_PILE = 0.8
    OVER_PILE = 0.9
    """A top that has slid is looked for again this far out."""
    NEAR_PILE = 1.1
    REACH = 1.45
    """An arm within this keeps a pile watched at the full frame rate."""


class Likeness:
    """Gaps between inks are those of `referee.vision.inks.distance`. Shapes are alike by a dot product."""

    SAME_INK, ONE_INK, BLURRED_INK, ANOTHER_INK = 1.2, 2.2, 2.5, 3.2
    SAME_SHAPE, ONE_SHAPE, ANOTHER_SHAPE = 0.8, 0.6, 0.3
    MOST_SYMBOLS = 0.85
    """The share of its symbols that must lie in place for a card not to have moved."""
    ONE_PLACE = 0.97
    """The share of two outlines in common that a thrown card hardly ever has with the last."""
    OVERLAP = 0.4
    """The share of two outlines in common at which only one of them can be on top."""
    CORNER = 0.2
    """Below this, one hides little of the other."""


class Template:
    """How far the top's place differs from its template. The levels are multiples of the pile's noise."""

    LEAST_NOISE, MOST_NOISE = 0.09, 0.15
    FAINT, SLIGHT, MODEST, PLAIN, GREAT = 1.1, 1.2, 1.5, 2.0, 2.5


class Time:
    """In seconds, so that the frame rate changes nothing."""

    FRAME = 0.075
    """From one frame to the next, at 15 a second or more."""
    BLINK = 0.15
    """A track that is not seen for this long beside the top is dropped."""
    ARRIVING, LEAVING = 0.1, 0.17
    """A hand stirs at a pile this long before it touches the top, and is clear of it this long after it last did."""
    FLIGHT = 0.25
    """In this time a card comes in from beside the pile, so another may lie where the last one did."""
    STIRRED = 0.4
    """A movement at a pile can explain a new card for this long."""
    UNBROUGHT = 0.3
    """How long a card must lie there if nothing was seen to bring it."""
    LETTING_GO = 0.8
    """For how long a card that is held beside the top keeps the pile searched."""
    GLIMPSES = 4.0
    """How long a glimpse is remembered."""
    WEIGHINGS = (0.0, 0.15, 0.4, 0.8)
    """When a change is weighed, until it is plain. Longer waits tell more feints from plays, but call later."""
    HIDDEN = 0.6
    """For how long the judge's clock runs on while a pile is hidden or pushed."""
    GATHERING = 2.0
    """For how long it stops after a card shows that nobody played."""


class Pile:
    LOOKS = 4
    """A card is named from this many of its best detections."""
    FRAMES = 3
    """A card that is hard to read, or looks like a foul, waits for this many free of fingers."""
    DEEPEST_TAKEBACK = 3
    GAIN = 0.3
    """How far each new measurement moves a pile's centre or its noise."""
    POSES = 15
    """The table's foreshortening is the median over this many cards."""


class Play:
    PLAIN_ABOVE = (0.9, 0.8, 0.6, 0.5)
    """The chance at which a play counts, at each of `Time.WEIGHINGS`. Lower calls sooner, and invents more plays."""
    NOT_ALONE = -2.5
    """The comparer's log odds below which more than the new card has surely come."""
    FOUL_ODDS, RACE_ODDS = 1 / 6, 1.0
    """Against a match, before looking: for a card that was aimed at the one beneath, and for one aimed lower."""


class Seat:
    MISLED = 0.01
    """How often a card seems to come from anywhere at all."""
    FORGETTING = 0.97
    """Players shift in their chairs, so older cards count for less."""
    BARRED_ODDS = 0.2
    """How much less often a player uses the far pile than a near one."""
    RELOADING_S, RELOADING_ODDS = 0.45, 0.3
    """So soon after laying a card, a player is that much less likely than another to lay the next."""
    PLAIN_POWER, MURKY_POWER = 1.5, 0.8
    """The players' odds are raised to these, for a card that surely came alone and for any other. So they come true."""
    SWAY, STRAIGHTNESS = 10.0, 2.0
    """How closely an arm and a card keep to the line from their player, as von Mises concentrations."""
    NAMED_ABOVE, TIMED_ABOVE = 0.6, 0.75
    ELBOW_ROOM_DEGREES = 40
    NEAR_PILES_DEGREES, FAR_PILE_DEGREES = 70, 50
    """A player's two near piles differ in bearing by less than the first, and the far one by more than the second."""


class Limit:
    """Beyond these, no foul is called. They come from the benchmark's `limits` table."""

    CARD_PX = 44
    TILT_DEGREES = 76
    FPS = 9
    PAPER = 32
    BLUR = 0.028
    """The standard deviation of the blur, in card lengths."""
    SETTLING_S = 1.0
    """For this long after the picture jumps to other pixels."""
