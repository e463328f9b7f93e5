"""Measures the picture's quality at each frame, and keeps from the detectors the frames that show nothing."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from referee.detection.cards import Cards
from referee.tracking.opening import tilt_degrees
from referee.tracking.parameters import Limit, Pile
from referee.tracking.records import Detection, Gap, Quality
from referee.video import focus
from referee.video.colour import ColourWatch, Ink
from referee.video.freshness import STALL_S, Freshness
from referee.video.playback import PlaybackSpeed
from referee.video.registration import size_of
from referee.video.stabiliser import Stabiliser
from referee.video.thumbnail import SIZE_PX, Thumbnail
from referee.views import Picture
from referee.vision.profile import Profile
from referee.vision.symbols import Look

_LAPSE_S = 0.2
"""A quick hand can come and go in this time."""
_DARK = 0.35
"""A share of the light in the last frame that was used."""
_LOSING_FOCUS = {False: (0.02, 2.0), True: (0.014, 1.5)}
"""The least blur of a frame that is passed over, and how many times the usual that is, by whether the last one was."""
_PATIENCE_S = 3.0
"""After about this long, a dark or blurred picture is taken to be how the table now looks."""
_FOCUS_S = 0.09
"""How often a sharp picture's focus is measured."""
_STEPS = 19


class QualityMeter:
    def __init__(self, cards: Cards) -> None:
        self._cards, self._freshness, self._speed = cards, Freshness(), PlaybackSpeed()
        self.colour = ColourWatch()
        self.gap: Gap | None = None
        self.lapse_t = self._used_t = self._changed_t = self._focused_t = -math.inf
        self._steps_s: deque[float] = deque(maxlen=_STEPS)
        self._light = self._blur = self._usual_blur = 0.0
        self._interrupted = self._unfocused = False
        self._tops: Sequence[Detection] = ()
        self._of_cards: tuple[tuple[Detection, ...], Profile | None, Quality] = (), None, Quality()

    def interrupt(self) -> None:
        self._interrupted = True

    def admits(
        self,
        t: float,
        bgr: Picture,
        thumbnail: Thumbnail,
        tops: Sequence[Detection],
        playing: bool,
        inks: Sequence[Ink] = (),
    ) -> bool:
        """Whether the frame is worth following. `tops` are the face-up cards that are known of."""
        self._tops, self.gap, freshness = tops if playing else (), None, self._freshness
        fresh = freshness.passes(t, thumbnail, lambda: [thumbnail.mask(top.quad, size_of(bgr)) for top in self._tops])
        self.colour.see(t, thumbnail, inks, close_ups=(thumbnail.close_up(top.quad) for top in tops))
        light = cv2.mean(thumbnail.grey)[0]
        dark = light < _DARK * self._light and t - self._used_t < _PATIENCE_S
        if not fresh or (playing and (dark or self._has_blurred(t, bgr, tops))):
            return False
        self._note_use(t)
        self._light, self._cards.reader.learning = light, self.colour.in_sight
        return True

    def time_the_hands(self, t: float, bgr: Picture, thumbnail: Thumbnail, foreshortening: np.ndarray) -> None:
        """For a recording, which may have been slowed down."""
        if self._freshness.moved:
            self._speed.see(t, thumbnail, cv2.invert(foreshortening)[1] * np.divide(size_of(bgr), SIZE_PX))

    def _has_blurred(self, t: float, bgr: Picture, tops: Sequence[Detection]) -> bool:
        if self._unfocused or t - self._focused_t >= _FOCUS_S:
            self._blur = focus.blur(bgr, np.concatenate([top.quad for top in tops]), tops[0].card_px)
            self._usual_blur += min(1.0, (t - self._focused_t) / _PATIENCE_S) * (self._blur - self._usual_blur)
            self._focused_t = t
        least, times = _LOSING_FOCUS[self._unfocused]
        self._unfocused = self._blur > max(least, times * self._usual_blur)
        return self._unfocused

    def _note_use(self, t: float) -> None:
        step_s, stalled = t - self._used_t, self._freshness.stalled_t > self._used_t
        self.gap = (
            "announced" if self._interrupted else "stall" if stalled else "unreadable" if step_s > STALL_S else None
        )
        if not self._freshness.identical:
            self.lapse_t, self._changed_t = t if t - self._changed_t > _LAPSE_S else self.lapse_t, t
        self._steps_s.append(step_s)
        self._used_t, self._interrupted = t, False

    def quality(self, t: float, cards: tuple[Detection, ...], camera: Stabiliser, flicker: float) -> Quality:
        """`cards` are those that came last."""
        reader = self._cards.reader
        if self._of_cards[0] != cards or self._of_cards[1] is not reader.profile:
            self._of_cards = cards, reader.profile, quality_of(self._cards.looks(cards), reader.profile)
        known, step_s = self._of_cards[2], median(self._steps_s) if len(self._steps_s) > Pile.LOOKS else 0
        step_s = max(step_s, self._freshness.padding.period_s or 0)
        return replace(
            known, t=t, used_t=self._used_t, gap=self.gap, frozen=self._freshness.frozen,
            fps=1 / step_s if step_s else math.inf, colourless=self.colour.lost,
            faded=self.colour.faded,
            blurred=bool(self._tops) and (self._unfocused or self._blur > Limit.BLUR),
            flicker=flicker, card_px=known.card_px * camera.source_scale,
            moved_t=camera.motion.moved_t, jumped_t=camera.motion.jumped_t, slow_motion=self._speed.slowed,
            cut_off=not all(camera.shows(top.quad) for top in self._tops), unfamiliar_deck=reader.unfamiliar,
        )  # fmt: skip


def quality_of(looks: Sequence[Look], profile: Profile | None = None) -> Quality:
    """As far as these cards, of which the last came last, show it."""
    if not looks:
        return Quality()
    faults = [look.fault for look in looks[-Pile.FRAMES :]]
    return Quality(
        card_px=median(look.card.card_px for look in looks),
        tilt_degrees=median(tilt_degrees(look.quad) for look in looks),
        paper=median(float(look.card.paper_bgr.max()) for look in looks),
        card_fault=faults[-1] if faults.count(faults[-1]) > 1 else None,
        light_changed=bool(profile and not any(profile.fits(look.card.paper_bgr) for look in looks[-Pile.LOOKS :])),
    )
