"""Everything that one look at a room gives."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from calibration.burst import LENGTH_S, Burst, bursts
from calibration.diagnosis import SPOILS_INKS, Problem, diagnose
from calibration.gauges import Gauge
from calibration.grouping import CLOSE
from calibration.palette import Ink, closest_pair, make_profile, palette
from calibration.room import Room, measure
from referee.game.cards import Belief
from referee.messages import _, ngettext
from referee.video.file import VideoFile
from referee.vision.deck import Deck
from referee.vision.profile import Profile
from referee.vision.reader import Reader

SETTLING_S = 1.0
"""A camera's exposure and white balance take about this long to settle."""
_MOST_TRIES = 6


@dataclass(frozen=True)
class Survey:
    """`deck` is the one that fits the cards best, and `unread` are those whose symbols cannot be made out."""

    room: Room
    problems: list[Problem]
    inks: list[Ink]
    deck: Deck
    unread: list[Gauge]

    @classmethod
    def of(cls, burst: Burst, reader: Reader) -> "Survey":
        room = measure(burst)
        deck = reader.name_together([card.look for card in room.cards if card.look])[0]
        unread = [card for card in room.cards if not card.look or card.look.counts.max() <= Belief.NAMED_ABOVE]
        return cls(room, diagnose(room), palette(room, deck), deck, unread)

    @property
    def all_clear(self) -> str:
        """The verdict when there are cards and no problem."""
        if not self.unread:
            return _("The light is good.")
        return ngettext(
            "The light has no fault, but {n} card cannot be read. Check that it lies flat and uncovered.",
            "The light has no fault, but {n} cards cannot be read. Check that they lie flat and uncovered.",
            len(self.unread),
        )

    @property
    def profile(self) -> Profile | None:
        """None with no card. Inks that a fault has spoilt are left out, since they would mislead once it is mended."""
        spoilt = any(problem.code in SPOILS_INKS for problem in self.problems)
        return make_profile(self.room, [] if spoilt else self.inks, self.deck) if self.room.cards else None

    def figures(self) -> list[tuple[str, str]]:
        """The measurements in words, as (title, value)."""
        room, burst = self.room, self.room.burst
        if not room.cards:
            return []
        blue, red = room.paper_bgr[[0, 2]]
        tint = "warm" if red > 1.15 * blue else "cool" if blue > 1.1 * red else "neutral"
        unread = len(self.unread)
        return [
            ("Cards", f"{len(room.cards)}, {room.card_px:.0f} pixels long" + f", {unread} not read" * bool(unread)),
            ("Paper", f"{room.typical('paper'):.0f} of 255, {tint}, {room.clipped:.0%} burnt out"),
            ("Evenness", f"the dimmest paper is {room.evenness:.0%} of the brightest"),
            ("Glare", f"washes out at most {max(room.veils):.0%} of an ink"),
            ("Sharpness", f"edges are blurred by {room.blur_mm:.1f} mm"),
            ("Noise", f"{room.noise:.1%}"),
            ("Flicker", "needs a camera or a clip" if burst.flicker is None else f"{burst.flicker:.1%}"),
            ("Frame rate", f"{burst.fps:.0f} a second" if burst.fps else "needs a camera or a clip"),
        ]

    def remarks(self) -> list[str]:
        """On the inks. None of these is a fault of the room, and none holds while such a fault spoils the inks."""
        if any(problem.code in SPOILS_INKS for problem in self.problems):
            return []
        remarks = []
        if pair := closest_pair(self.inks):
            first, second = (ink.name or f"the unnamed {ink.swatch}" for ink in pair[:2])
            verdict = "close: expect some unverified calls" if pair[2] < CLOSE else "easy to tell apart"
            remarks.append(f"The closest inks are {first} and {second}, {pair[2]:.1f} apart, which is {verdict}.")
        if unnamed := sum(ink.name is None for ink in self.inks):
            remarks.append(f"{unnamed} of the inks could not be named, and the profile leaves them out.")
        if 0 < len(self.inks) < min(6, len(self.deck.colors)):
            remarks.append(f"Inks measured: {len(self.inks)}. A clear card of every colour makes a better profile.")
        return remarks

    def to_json(self) -> dict[str, Any]:
        pair = closest_pair(self.inks)
        return {
            "problems": [{"code": problem.code, "advice": problem.advice} for problem in self.problems],
            "cards": len(self.room.cards),
            "unread": len(self.unread),
            "deck": self.deck.name,
            "measures": self._measures() if self.room.cards else None,
            "inks": [{"name": ink.name, "seen": ink.raw_swatch, "corrected": ink.swatch} for ink in self.inks],
            "closest": pair and {"inks": [ink.name or ink.swatch for ink in pair[:2]], "distance": round(pair[2], 1)},
        }

    def _measures(self) -> dict[str, Any]:
        room = self.room
        figures = {
            "card_px": room.card_px,
            "evenness": room.evenness,
            "clipped": room.clipped,
            "glare": max(room.veils),
            "blur_mm": room.blur_mm,
            "noise": room.noise,
            "flicker": room.burst.flicker,
            "fps": room.burst.fps,
        }
        rounded = {name: None if value is None else round(value, 3) for name, value in figures.items()}
        return {"paper_rgb": [round(level) for level in room.paper_bgr[::-1]], **rounded}


def first_with_cards(tries: Iterable[Burst], reader: Reader) -> Survey:
    """The first survey that finds cards, or the last of a few. There must be at least one burst."""
    for burst in islice(tries, _MOST_TRIES):
        if (survey := Survey.of(burst, reader)).room.cards:
            break
    return survey


def survey_clip(path: Path, reader: Reader) -> Survey:
    spare_s = (VideoFile(path).duration_s or 0) - LENGTH_S - 0.1
    with closing(iter(VideoFile(path, every_frame=True))) as frames:
        first = next(frames)
        start_s = first.t + min(SETTLING_S, spare_s)
        settled = (frame for frame in frames if frame.t >= start_s)
        return first_with_cards(_or_else(bursts(settled), Burst.of_picture(first.bgr)), reader)


def _or_else(tries: Iterable[Burst], only: Burst) -> Iterable[Burst]:
    """A clip may be one frame long, or far shorter than it claims."""
    burst = None
    for burst in tries:
        yield burst
    if burst is None:
        yield only
