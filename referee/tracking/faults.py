"""What is wrong with the picture, whether that forbids an accusation, and when to say so.

A warning is heard in the middle of a race, so each message is short.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from referee.game.moves import Notice
from referee.messages import _
from referee.tracking.parameters import Limit
from referee.tracking.records import Quality

_FLICKER = 0.12
"""Shallower bands are divided out without a trace."""


class Fault(NamedTuple):
    code: str
    message: str
    holds: Callable[[Quality], bool]
    doubt: str | None = None
    """The key of `referee.game.events.DOUBTS` by which it forbids an accusation."""
    after_s: float = 0.0
    """How long it must last before the players are told."""
    again_s: float = 20.0
    """The least time between two warnings of it."""


def _poor_view(message: str, holds: Callable[[Quality], bool]) -> Fault:
    return Fault("poor-view", message, holds, "poor-view")


FROZEN = Fault("picture-stalled", _("The picture has frozen. Check the camera."), lambda q: q.frozen, again_s=10)
NO_COLOUR = Fault(
    "no-colour",
    _("The picture has no colour, so no foul is called. Switch off night mode."),
    lambda q: q.colourless,
    "no-colour",
    after_s=0.5,  # A sleeve across the lens also hides all colour.
    again_s=30,
)
AIM = (
    _poor_view(
        _("The cards are too small in the picture. Move the camera closer."), lambda q: q.card_px < Limit.CARD_PX
    ),
    _poor_view(
        _("The camera looks too flatly across the table. Raise it and aim it down."),
        lambda q: q.tilt_degrees > Limit.TILT_DEGREES,
    ),
    _poor_view(_("The table is too dark. Switch on another lamp."), lambda q: q.paper < Limit.PAPER),
    Fault(
        "out-of-focus",
        _("Out of focus."),
        lambda q: q.paper >= Limit.PAPER and (q.blurred or q.card_fault == "blur"),
        "poor-view",
        after_s=0.3,
    ),
    _poor_view(_("The camera gives too few pictures a second. More light may help."), lambda q: q.fps < Limit.FPS),
    Fault("pile-out-of-sight", _("A pile is out of the picture."), lambda q: q.cut_off, "poor-view", after_s=0.5),
)
"""Those that are mended by aiming the camera or lighting the table."""
UNFAMILIAR = Fault(
    "unfamiliar-deck",
    _("These cards do not look like one deck, so no foul is called."),
    lambda q: q.unfamiliar_deck and not q.card_fault,
    "unfamiliar-deck",
)
OBSTACLES = (FROZEN, NO_COLOUR, *AIM, UNFAMILIAR)
"""The reasons why no foul can be called, the root cause first."""
_SKIPPED = _("The picture skipped. Cards played meanwhile are not judged.")
_OTHERS = (
    FROZEN._replace(message=_SKIPPED, holds=lambda q: q.gap == "stall"),
    Fault("camera-moved", _("The camera moved. Play on."), lambda q: q.moved_t == q.t),
    Fault("glare", _("Glare is hiding the cards."), lambda q: q.card_fault == "glare"),
    Fault("shadow", _("A shadow is hiding the cards."), lambda q: q.card_fault == "shadow"),
    Fault("flicker", _("The lamp flickers. Try another."), lambda q: q.flicker > _FLICKER, after_s=1, again_s=math.inf),
    Fault("light-changed", _("The light has changed. Check it again in Set-up."), lambda q: q.light_changed),
    Fault("slow-motion", _("Is this slow motion? Stalls and races are not judged."), lambda q: q.slow_motion),
)
_COLOUR_BACK = _("The picture has its colour back.")


def caution(quality: Quality) -> str | None:
    """The doubt, if any, that forbids an accusation."""
    if quality.unfamiliar_deck:
        return UNFAMILIAR.doubt
    if quality.faded:
        return NO_COLOUR.doubt
    unsettled = "poor-view" if quality.t < quality.jumped_t + Limit.SETTLING_S else None
    return next((fault.doubt for fault in OBSTACLES if fault.doubt and fault.holds(quality)), unsettled)


class Warnings:
    """Each spell of a fault is told once. A lack of colour, which no player can see at the table, is told again."""

    def __init__(self) -> None:
        self._since: dict[Fault, float] = {}
        self._told: set[Fault] = set()
        self._told_t: dict[str, float] = {}

    def due(self, quality: Quality, playing: bool) -> list[Notice]:
        t, notices = quality.t, list[Notice]()
        if NO_COLOUR in self._told and not quality.colourless:
            notices.append(Notice(t, t, "colour-back", _COLOUR_BACK))
            del self._told_t[NO_COLOUR.code]
        watched = (*OBSTACLES, *_OTHERS) if playing else (FROZEN, NO_COLOUR)
        self._since = {fault: self._since.get(fault, t) for fault in watched if fault.holds(quality)}
        self._told &= self._since.keys()
        for fault, since in self._since.items():
            untold = fault not in self._told or (fault is NO_COLOUR and playing)
            if untold and t - since >= fault.after_s and t - self._told_t.get(fault.code, -math.inf) >= fault.again_s:
                notices.append(Notice(t, t, fault.code, fault.message))
                self._told.add(fault)
                self._told_t[fault.code] = t
        return notices
