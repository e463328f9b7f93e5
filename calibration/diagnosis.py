"""Says what is wrong with a room, the root cause first. docs/calibration.md gives the reason for each limit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.gauges import CLIPPED_LEVEL, LUMA, Gauge
from calibration.room import Room, is_colored
from referee.tracking.view import LOWEST_FPS, STEEPEST_DEGREES

DARK_LEVEL = 80
NOISY = 0.06
SMALL_CARD_PX = 70
FLICKER = 0.04
BLURRED_MM, BLURRED_PX = 1.15, 1.5
VEILED, VEILED_WHERE_BRIGHT = 0.35, 0.17
EVEN = 0.62
_MIXED_TINT = 0.3
_PALE_DEPTH = 0.35

_EXPLAINS = {
    "dark": ("blurred", "glare", "uneven", "slow"),
    "overexposed": ("blurred", "glare", "uneven"),
    "too-small": ("blurred", "glare", "uneven"),
    "flicker": ("glare", "uneven"),
    "blurred": ("glare",),
    "glare": ("uneven",),
}
"""What each cause also does to the measurements, which is then no problem of its own."""
_DARK = "The table is too dark. Switch on another lamp, or bring one closer."
_OVEREXPOSED = (
    "The cards are burnt out to pure white, and pale inks vanish. Dim the lamp or move it away, or play on a paler "
    "cloth: a dark one makes the camera brighten the picture."
)


@dataclass(frozen=True)
class Problem:
    """`cards` are those that it touches, or none when it is the whole picture's."""

    code: str
    advice: str
    cards: Sequence[Gauge] = ()


def diagnose(room: Room) -> list[Problem]:
    """With no card in the room, an empty list means only that the picture gives no reason."""
    problems: list[Problem] = []
    for problem in _symptoms(room) if room.cards else _without_cards(room.burst.bgr):
        if not any(problem.code in _EXPLAINS.get(cause.code, ()) for cause in problems):
            problems.append(problem)
    return problems


def _without_cards(bgr: np.ndarray) -> Iterator[Problem]:
    levels = bgr[::4, ::4] @ LUMA
    if np.percentile(levels, 99.5) < DARK_LEVEL / 2:
        yield Problem("dark", f"No card can be seen. {_DARK} Check that nothing covers the lens.")
    elif np.mean(levels >= CLIPPED_LEVEL) > 0.5:
        yield Problem("overexposed", "No card can be seen: the picture is burnt out to white. Dim the lamp.")


def _symptoms(room: Room) -> Iterator[Problem]:
    burst, cards = room.burst, room.cards
    if np.percentile([card.paper for card in cards], 80) < DARK_LEVEL:
        yield Problem("dark", _DARK)
    elif room.noise > NOISY and room.card_px >= SMALL_CARD_PX:  # A tiny card has no bare paper to measure it on.
        yield Problem("dark", "The picture is grainy, because the camera is short of light. Switch on another lamp.")
    if np.percentile([card.clipped for card in cards], 25) > 0.5:
        yield Problem("overexposed", _OVEREXPOSED, [card for card in cards if card.clipped > 0.5])
    if room.card_px < SMALL_CARD_PX:
        advice = f"A card is only {room.card_px:.0f} pixels long. Move the camera closer, to {_nearer(room)} as far."
        yield Problem("too-small", advice, cards)
    if (burst.flicker or 0) > FLICKER:
        advice = "The lamp flickers. Turn its dimmer fully up, or use another lamp or daylight."
        yield Problem("flicker", f"{advice} If the camera has a 50/60 Hz setting, try the other one.")
    if room.blur_mm > BLURRED_MM and room.typical("blur_px") * burst.shrink > BLURRED_PX:
        yield Problem("blurred", "The cards are out of focus. Wipe the lens, and move the camera back a little.", cards)
    yield from _glare(room)
    yield from _unevenness(room)
    if room.typical("tilt_degrees") > STEEPEST_DEGREES:
        yield Problem("steep", "The camera looks too flatly across the table. Raise it and aim it down.")
    if burst.fps and burst.fps < LOWEST_FPS:
        advice = "Add light, and close other programs that use the camera."
        yield Problem("slow", f"The camera gives only {burst.fps:.0f} pictures a second. {advice}")


def _nearer(room: Room) -> str:
    share = room.card_px / (1.3 * SMALL_CARD_PX)
    return "two thirds" if share > 0.66 else "half" if share > 0.45 else "a third" if share > 0.3 else "a quarter"


def _glare(room: Room) -> Iterator[Problem]:
    paper = room.typical("paper")
    # Where no card is far below the usual level, one that is above it has a highlight, and is not merely out of shade.
    even = min(card.dimmest for card in room.cards) > 0.75 * paper

    def is_glared(card: Gauge, veil: float) -> bool:
        bright = card.clipped > 0.1 or (even and card.brightest > 1.08 * paper)
        burnt = even and card.clipped > 0.15 and paper < 0.93 * CLIPPED_LEVEL
        return burnt or veil - 3 * room.noise > (VEILED_WHERE_BRIGHT if bright else VEILED)

    colored = [max(s.depth for s in card.symbols) for card in room.cards if any(map(is_colored, card.symbols))]
    if len(colored) >= 3 and max(colored) < _PALE_DEPTH:
        advice = "Every ink is washed out by reflected light. Move the lamp to the side, or turn away from the window."
        yield Problem("glare", advice, room.cards)
    elif glared := [card for card, veil in zip(room.cards, room.veils, strict=True) if is_glared(card, veil)]:
        advice = f"The lamp reflects off {_place(glared, room)}. Move it to the side, or aim it at the ceiling."
        yield Problem("glare", advice, glared)


def _unevenness(room: Room) -> Iterator[Problem]:
    warmth = np.array([np.log(card.paper_bgr[2] / card.paper_bgr[0]) for card in room.cards])
    if room.evenness < EVEN:
        shaded = [card for card in room.cards if card.dimmest < EVEN * room.brightest]
        advice = f"Too little light falls on {_place(shaded, room)}. Move what shades that side, or add a lamp there."
        yield Problem("uneven", advice, shaded)
    elif np.ptp(warmth) > _MIXED_TINT:
        cold = [card for card, its in zip(room.cards, warmth, strict=True) if its < warmth.max() - _MIXED_TINT]
        advice = f"A bluer light falls on {_place(cold, room)}. Draw the curtain, or use one kind of lamp."
        yield Problem("uneven", advice, cold)


def _place(some: Sequence[Gauge], room: Room) -> str:
    """Where some of the cards lie among them all, as the picture shows it."""
    noun = "the card" if len(some) == 1 else "the cards"
    if len(some) == len(room.cards):
        return noun
    corners = np.concatenate([card.quad for card in room.cards])
    x, y = (np.mean([card.quad for card in some], axis=(0, 1)) - corners.min(axis=0)) / np.ptp(corners, axis=0)
    words = ["top"] * int(y < 0.35) + ["bottom"] * int(y > 0.65) + ["left"] * int(x < 0.38) + ["right"] * int(x > 0.62)
    return f"{noun} at the {' '.join(words)} of the picture" if words else f"{noun} in the middle"
