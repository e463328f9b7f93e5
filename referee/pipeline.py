"""The one way from frames to moves, for a live table and a recording alike.

frame -> steadied, and dropped if it is a repeat -> tracker -> moves, less what the picture cannot have shown
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from referee.game.events import Event
from referee.game.judge import Judge
from referee.game.log import GameLog
from referee.game.moves import Gathering, Move, Notice, Opening, Placement, Sighting
from referee.game.rules import Rules
from referee.messages import _, joined
from referee.tracking.tracker import Tracker
from referee.tracking.view import LOWEST_FPS, SMALLEST_CARD_PX, TableView
from referee.video import colour, discount
from referee.video.file import RESIZED
from referee.video.frame import Frame
from referee.video.freshness import Freshness
from referee.video.geometry import Geometry
from referee.video.negative import Negative
from referee.video.registration import size_of
from referee.video.thumbnail import Thumbnail
from referee.vision.reader import Reader

_SETTLING_S = 1.0
"""For this long after a jump that changes the pixels, nobody is accused."""
_COLOURLESS_S = 0.5
"""A sleeve across the lens also hides all colour, so the warning waits this long."""
_AGAIN_AFTER_S = {"no-colour": 30.0, "picture-stalled": 10.0, "camera-moved": 2.0, "poor-view": 30.0}
_JUMPED = _("The picture turned, flipped or changed size. The piles and the seats keep their names.")
_FROZEN = _("The picture has frozen. Check the camera and its connection. Cards played meanwhile are not judged.")
_STALLED = _("The picture stalled for a moment. Cards played meanwhile are not judged, and count for nobody.")
_COLOUR_BACK = _("The picture has its colour back.")
_TOO_SMALL = _("The cards are too small in the picture. Move the camera closer.")
_UNTIL_THEN = _("No foul is called until then.")
_UNFAMILIAR = _("This deck is unfamiliar, so no foul is called. Teach the referee this deck.")


class Obstacle(NamedTuple):
    """A reason why no foul can be called at present. `code` is that of its warning."""

    code: str
    message: str


class FrameStep:
    """Give it each frame and notice in turn. It gives moves whose places are in the picture that is `shown`."""

    def __init__(self, reader: Reader, piles: int | None = None) -> None:
        self.piles, self._reader = piles, reader
        self._tracker = Tracker(reader, piles)
        self._geometry = Geometry((1, 1))
        self._freshness = Freshness(self._pile_masks)
        self._colour = colour.ColourWatch()
        self._colour_discount = discount.ColourDiscount(self._colour, reader.deck.colors)
        self._playing = self._interrupted = False
        self._followed_at = self._jumped_at = self._coloured_at = -math.inf
        self._warned_at: dict[str, float] = {}

    def feed(self, item: Frame | Negative | Notice) -> list[Move]:
        """A notice among the frames stands for a break in them, unless it only says that their size changed."""
        if isinstance(item, Notice):
            if item.code == RESIZED:
                self._jumped_at = item.t
                return self._warn(item.t, RESIZED, _JUMPED) if self._playing else []
            self.interrupt()
            return [item]
        t = item.t
        moves, picture, halved, thumbnail = self._steadied(item)
        stall, frozen = self._freshness.stall, self._freshness.frozen
        fresh = self._freshness.passes(t, thumbnail)
        self._colour.see(t, thumbnail)
        if self._freshness.stall != stall:
            self._tracker.interrupt()
            if self._playing and not (self._interrupted or frozen):
                moves += self._warn(t, "picture-stalled", _STALLED)
        if self._freshness.frozen:
            moves += self._warn(t, "picture-stalled", _FROZEN)
        if fresh:
            self._interrupted, self._followed_at, self._reader.learning = False, t, self._colour.in_sight
            self._tracker.set_source_scale(self._geometry.source_scale)
            if seen := self._tracker.feed_fitted(t, picture) if halved else self._tracker.feed(t, picture):
                self._colour.see(t, thumbnail, urgent=True)
                moves += self._discounted(t, seen)
        return moves + self._colour_warnings(t)

    def interrupt(self) -> None:
        """The next frame comes after a gap of which the players know."""
        self._interrupted = True
        self._tracker.interrupt()

    def finish(self) -> list[Move]:
        """The frames have ended."""
        self._playing = False
        return self._tracker.finish()

    def restart(self, piles: int | None) -> list[Move]:
        """Ends any game, and looks for one with that many piles."""
        moves = self.finish()
        self.piles, self._tracker = piles, Tracker(self._reader, piles)
        return moves

    def quiet_until(self) -> float:
        """The time for the judge's clock, which waits while the table cannot be seen."""
        return self._tracker.quiet_until(self._followed_at)

    def shown(self, frame: Frame) -> Frame:
        """A game keeps its picture size. Between games, that may change."""
        return Frame(frame.t, self._geometry.shown(frame.bgr)) if self._playing else frame

    @property
    def view(self) -> TableView:
        view, geometry = self._tracker.view, self._geometry
        if geometry.plain and not geometry.has_jumped:
            return view
        card_px = view.card_px * min(1.0, geometry.source_scale)
        too_small = [_TOO_SMALL] if 0 < card_px < SMALLEST_CARD_PX <= view.card_px else []
        quads = [geometry.shown_quad(quad) for quad in view.quads]
        return replace(view, quads=quads, card_px=card_px, advice=[*too_small, *view.advice])

    def obstacles(self, view: TableView) -> list[Obstacle]:
        """Every reason why no foul can be called at present, the root cause first."""
        reasons = [
            (self._freshness.frozen, "picture-stalled", _FROZEN),
            ("no-colour" in self._warned_at, "no-colour", colour.ADVICE),
            *((bool(view.quads), "poor-view", advice) for advice in view.advice),
            (self._reader.unfamiliar, "unfamiliar-deck", _UNFAMILIAR),
        ]
        return [Obstacle(code, message) for holds, code, message in reasons if holds]

    def _steadied(self, frame: Frame | Negative) -> tuple[list[Move], np.ndarray, bool, Thumbnail]:
        """Any warning of a jump, the picture for the tracker, whether that is at half size, and its thumbnail."""
        size_px = size_of(frame.bgr) if isinstance(frame, Frame) else frame.size_px
        if not self._playing and (self._geometry.has_jumped or size_px != self._geometry.size_px):
            self.restart(self.piles)
            self._geometry = Geometry(size_px)
        geometry = self._geometry
        halved = isinstance(frame, Negative) and self._tracker.halved and geometry.plain
        picture = frame.half if halved and isinstance(frame, Negative) else geometry.steady(frame.bgr)
        thumbnail, moves = Thumbnail(picture), list[Move]()
        suspect = self._playing and geometry.may_have_jumped(size_px, thumbnail)
        if suspect and geometry.realign(frame.t, frame.bgr, self._tracker.view.quads):
            picture, halved = geometry.steady(frame.bgr), False
            thumbnail, moves = Thumbnail(picture), self._warn(frame.t, "camera-moved", _JUMPED)
            self._jumped_at = self._jumped_at if geometry.exact else frame.t
        geometry.remember(picture, thumbnail)
        return moves, picture, halved, thumbnail

    def _pile_masks(self) -> list[np.ndarray]:
        return [self._geometry.mask(quad) for quad in self._tracker.view.quads] if self._playing else []

    def _discounted(self, t: float, seen: list[Move]) -> list[Move]:
        too_slow = (self._freshness.padding.period_s or 0) > 1 / LOWEST_FPS
        too_small = 0 < self._tracker.view.card_px * self._geometry.source_scale < SMALLEST_CARD_PX
        moves: list[Move] = []
        for move in filter(None, map(self._colour_discount.apply, seen)):
            if isinstance(move, Opening | Gathering):
                self._playing = isinstance(move, Opening)
            if isinstance(move, Notice) and self._lately(t, move.code):
                continue
            if stall := self._freshness.stall:
                move = discount.without_a_witness(move, stall)
            if too_slow or too_small or move.t - self._jumped_at < _SETTLING_S:
                move = discount.without_accusation(move, "poor-view")
            moves.append(self._placed(move))
        if too_small and self._playing and self._tracker.view.card_px >= SMALLEST_CARD_PX:
            moves += self._warn(t, "poor-view", joined([_TOO_SMALL, _UNTIL_THEN]))
        return moves

    def _placed(self, move: Move) -> Move:
        def shown(sighting: Sighting) -> Sighting:
            return replace(sighting, quad=self._geometry.shown_quad(sighting.quad, sighting.seen_at))

        if isinstance(move, Opening):
            return replace(move, piles=tuple(map(shown, move.piles)))
        return replace(move, sighting=shown(move.sighting)) if isinstance(move, Placement) else move

    def _colour_warnings(self, t: float) -> list[Move]:
        if not self._colour.lost:
            self._coloured_at = t
            was_warned = self._warned_at.pop("no-colour", None) is not None
            return [Notice(t, t, "colour-back", _COLOUR_BACK)] if was_warned else []
        due = t - self._coloured_at > _COLOURLESS_S and (self._playing or "no-colour" not in self._warned_at)
        return self._warn(t, "no-colour", colour.ADVICE) if due else []

    def _warn(self, t: float, code: str, message: str) -> list[Move]:
        if self._lately(t, code):
            return []
        self._warned_at[code] = t
        return [Notice(t, t, code, message)]

    def _lately(self, t: float, code: str) -> bool:
        return code in self._warned_at and t - self._warned_at[code] < _AGAIN_AFTER_S[code]


def referee_frames(
    frames: Iterable[Frame | Negative | Notice],
    reader: Reader,
    rules: Rules,
    noted: Callable[[Move], Move] = lambda move: move,
    log: GameLog | None = None,
) -> Iterator[Event]:
    """Each move goes through `noted` to the judge, which is the `log`'s if one is given."""
    step, judge = FrameStep(reader, rules.piles), log or Judge(rules)

    def rule(moves: list[Move]) -> list[Event]:
        return [event for move in moves for event in judge.feed(noted(move))]

    for frame in frames:
        yield from rule(step.feed(frame))
        if not isinstance(frame, Notice):
            yield from judge.tick(step.quiet_until())
    yield from rule(step.finish())
