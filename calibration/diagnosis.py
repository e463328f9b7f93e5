"""Says what is wrong with a room, the root cause first. docs/calibration.md gives the reason for each limit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from skimage.exposure import rescale_intensity
from skimage.util import montage

from calibration.gauges import CLIPPED_LEVEL, LUMA, Gauge
from calibration.room import Room, is_colored
from referee.messages import _, joined
from referee.tracking.parameters import Limit
from referee.video.colour import is_colourless
from referee.vision import crops
from referee.vision.inks import PAPER_LEVEL

DARK_LEVEL = 80
NOISY = 0.06
SMALL_CARD_PX = 70
FLICKER = 0.04
BLURRED_MM, BLURRED_PX = 1.15, 1.5
VEILED, VEILED_WHERE_BRIGHT = 0.35, 0.17
EVEN, CROSSED = 0.62, 0.7
_MIXED_TINT = 0.3
_PALE_DEPTH = 0.35
_MIXED_CARDS = 4
"""Fewer cards than this may all be gray."""

SPOILS_INKS = {"overexposed", "too-small", "blurred", "no-colour"}
SPOILS_READING = SPOILS_INKS | {"dark", "glare", "steep"}
_EXPLAINS = {
    "dark": ("blurred", "glare", "uneven", "slow"),
    "no-colour": ("glare",),
    "overexposed": ("blurred", "glare", "uneven"),
    "too-small": ("blurred", "glare", "uneven"),
    "flicker": ("glare", "uneven"),
    "blurred": ("glare",),
    "glare": ("uneven",),
}
"""What each cause also does to the measurements, which is then no problem of its own."""
_TITLES = {
    "dark": _("Too dark"),
    "no-colour": _("No colour"),
    "overexposed": _("Overexposed"),
    "too-small": _("Too far away"),
    "flicker": _("Flicker"),
    "blurred": _("Out of focus"),
    "glare": _("Glare"),
    "uneven": _("Uneven light"),
    "steep": _("Camera too low"),
    "slow": _("Too few pictures"),
}
_DARK = _("The table is too dark. Switch on another lamp, or bring one closer.")
_GRAINY = _("The picture is grainy, because the camera is short of light. Switch on another lamp.")
_NO_COLOUR = _("The picture is black and white. Switch off the camera's night mode, and switch on a lamp.")
_OVEREXPOSED = _(
    "The cards are burnt out to pure white, and pale inks vanish. Dim the lamp or move it away, or play on a paler "
    "cloth: a dark one makes the camera brighten the picture."
)
_FLICKERS = _(
    "The lamp flickers. Turn its dimmer fully up, or use another lamp or daylight. "
    "If the camera has a 50/60 Hz setting, try the other one."
)
_BLURRED = _("The cards are out of focus. Wipe the lens, and move the camera back a little.")
_WASHED_OUT = _("Every ink is washed out by reflected light. Move the lamp to the side, or turn away from the window.")
_PLACES = (
    (
        _("It is worst at the top left of the picture."),
        _("It is worst at the top of the picture."),
        _("It is worst at the top right of the picture."),
    ),
    (
        _("It is worst at the left of the picture."),
        _("It is worst in the middle."),
        _("It is worst at the right of the picture."),
    ),
    (
        _("It is worst at the bottom left of the picture."),
        _("It is worst at the bottom of the picture."),
        _("It is worst at the bottom right of the picture."),
    ),
)


@dataclass(frozen=True)
class Problem:
    """`cards` are those that it touches, or none when it is the whole picture's."""

    code: str
    advice: str
    cards: Sequence[Gauge] = ()

    @property
    def title(self) -> str:
        return _TITLES[self.code]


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
        yield Problem("dark", joined([_("No card can be seen."), _DARK, _("Check that nothing covers the lens.")]))
    elif np.mean(levels >= CLIPPED_LEVEL) > 0.5:
        yield Problem("overexposed", _("No card can be seen: the picture is burnt out to white. Dim the lamp."))


def _symptoms(room: Room) -> Iterator[Problem]:
    burst, cards = room.burst, room.cards
    if np.percentile([card.paper for card in cards], 80) < DARK_LEVEL:
        yield Problem("dark", _DARK)
    elif room.noise > NOISY and room.card_px >= SMALL_CARD_PX:  # A tiny card has no bare paper to measure it on.
        yield Problem("dark", _GRAINY)
    if len(cards) >= _MIXED_CARDS and cards_lack_colour(burst.bgr, [card.quad for card in cards]):
        yield Problem("no-colour", _NO_COLOUR)
    if np.percentile([card.clipped for card in cards], 25) > 0.5:
        yield Problem("overexposed", _OVEREXPOSED, [card for card in cards if card.clipped > 0.5])
    if room.card_px < SMALL_CARD_PX:
        size = _("A card is only {n} pixels long.", n=round(room.card_px))
        yield Problem("too-small", joined([size, _nearer(room)]), cards)
    if (burst.flicker or 0) > FLICKER:
        yield Problem("flicker", _FLICKERS)
    if room.blur_mm > BLURRED_MM and room.typical("blur_px") * burst.shrink > BLURRED_PX:
        yield Problem("blurred", _BLURRED, cards)
    yield from _glare(room)
    yield from _unevenness(room)
    if room.typical("tilt_degrees") > Limit.TILT_DEGREES:
        yield Problem("steep", _("The camera looks too flatly across the table. Raise it and aim it down."))
    if burst.fps and burst.fps < Limit.FPS:
        rate = _("The camera gives only {n} pictures a second.", n=round(burst.fps))
        yield Problem("slow", joined([rate, _("Add light, and close other programs that use the camera.")]))


def cards_lack_colour(bgr: np.ndarray, quads: Sequence[np.ndarray]) -> bool:
    """Judges the cards side by side. On the whole table small ones are lost, and one ink alone may be a filter's."""
    sheet = montage([crops.card_window(bgr, quad) for quad in quads], channel_axis=-1)
    # Video stores tint more coarsely than brightness. Blurring both alike takes the false fringes off the symbols.
    smooth = cv2.GaussianBlur(sheet.astype(np.float32), (0, 0), 3)
    lit = rescale_intensity(smooth, (0, max(1, smooth.max())), (0, PAPER_LEVEL))  # Dim colour is still colour.
    return is_colourless([lit.astype(np.uint8)])


def _nearer(room: Room) -> str:
    share = room.card_px / (1.3 * SMALL_CARD_PX)
    if share > 0.66:
        return _("Move the camera closer, to two thirds as far.")
    if share > 0.45:
        return _("Move the camera closer, to half as far.")
    if share > 0.3:
        return _("Move the camera closer, to a third as far.")
    return _("Move the camera closer, to a quarter as far.")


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
        yield Problem("glare", _WASHED_OUT, room.cards)
    elif glared := [card for card, veil in zip(room.cards, room.veils, strict=True) if is_glared(card, veil)]:
        fault, cure = _("The lamp reflects off the cards."), _("Move the lamp to the side, or aim it at the ceiling.")
        yield Problem("glare", joined([fault, _place(glared, room), cure]), glared)


def _unevenness(room: Room) -> Iterator[Problem]:
    warmth = np.array([np.log(card.paper_bgr[2] / card.paper_bgr[0]) for card in room.cards])
    if room.evenness < EVEN:
        shaded = [card for card in room.cards if card.dimmest < EVEN * room.brightest]
        fault, cure = _("Some cards lie in shade."), _("Move what shades that side, or add a lamp there.")
        yield Problem("uneven", joined([fault, _place(shaded, room), cure]), shaded)
    elif crossed := [card for card in room.cards if card.look and card.look.shade < CROSSED]:
        fault = _("A shadow falls across some cards.")
        cure = _("Move what casts it, such as the camera's stand, or draw the curtain.")
        yield Problem("uneven", joined([fault, _place(crossed, room), cure]), crossed)
    elif np.ptp(warmth) > _MIXED_TINT:
        cold = [card for card, its in zip(room.cards, warmth, strict=True) if its < warmth.max() - _MIXED_TINT]
        fault, cure = _("A bluer light falls on some cards."), _("Draw the curtain, or use one kind of lamp.")
        yield Problem("uneven", joined([fault, _place(cold, room), cure]), cold)


def _place(some: Sequence[Gauge], room: Room) -> str | None:
    """Where some of the cards lie among them all, as the picture shows it."""
    if len(some) == len(room.cards):
        return None
    corners = np.concatenate([card.quad for card in room.cards])
    x, y = (np.mean([card.quad for card in some], axis=(0, 1)) - corners.min(axis=0)) / np.ptp(corners, axis=0)
    return _PLACES[int(y >= 0.35) + int(y > 0.65)][int(x >= 0.38) + int(x > 0.62)]
