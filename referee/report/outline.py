"""What the report shows of each game, and which pictures and clips that needs."""

from dataclasses import dataclass
from typing import Literal

from referee.game import races, words
from referee.game.audit import Audit
from referee.game.cards import Card
from referee.game.events import Alert, CardEvent, End, Event, Play, Reset
from referee.game.figures import Figures, figures
from referee.game.moves import SEAT_ABOVE, Quad, scaled
from referee.game.state import Laid
from referee.game.statements import Strike
from referee.report.case import Case, Game
from referee.report.exhibits import Clip, Crop, Exhibit, Stock, Strip
from referee.report.explanation import Explanation, Remark, explain, remarks
from referee.report.findings import Finding
from referee.report.result import result_of

Section = Literal["fouls", "questions", "doubts", "finish"]

_BEFORE_S, _AFTER_S = 1.2, 0.9
_CLIP_SIDES_PX = ((90, 640), (400, 512))
"""For up to so many seconds of video, each clip is at most so large."""
_SMALLEST_CLIP_PX = 400
_STILL_THE_GAME_S = 5.0
"""A warning this soon after the end may bear on the result."""


@dataclass
class PhotoFinish:
    race: races.Race
    strips: tuple[Strip, Strip]

    @property
    def frame_gap_s(self) -> float:
        return max(strip.frame_gap_s for strip in self.strips)


@dataclass
class Entry:
    """One call. Those that may be disputed have a `section` of the report, and a clip if they were filmed."""

    id: str
    event: Event
    said: Explanation
    laid: Laid | None = None
    under: Laid | None = None
    """The card that it was judged against, unless that is one that showed later and has no picture."""
    section: Section | None = None
    clip: Clip | None = None
    finish: PhotoFinish | None = None

    @property
    def call(self) -> words.Call:
        return self.said.call

    @property
    def timed(self) -> bool:
        """Otherwise nobody saw the card land, and its time only gives its place in the order of play."""
        return not getattr(self.event, "source", None)

    @property
    def seat_in_doubt(self) -> bool:
        laid = self.laid
        return bool(laid and laid.seat and laid.placement and laid.placement.seat_chance <= SEAT_ABOVE)


@dataclass
class Chapter:
    """One game."""

    game: Game
    entries: list[Entry]
    figures: list[Figures]
    stalls: list[Audit]
    verdict: Finding
    warnings: list[Alert]
    struck_fouls: list[Remark]
    """Fouls that the referee called, of plays that were struck out."""

    @property
    def from_s(self) -> float:
        return self.entries[0].event.t

    @property
    def to_s(self) -> float:
        return max(self.from_s + 1, *(entry.event.t for entry in self.entries))

    def section(self, name: Section) -> list[Entry]:
        return [entry for entry in self.entries if entry.section == name]

    def lane(self, pile: int) -> list[Entry]:
        return [entry for entry in self.entries if isinstance(entry.event, CardEvent) and entry.event.pile == pile]


class Outline:
    def __init__(self, case: Case, stock: Stock) -> None:
        self._stock = stock
        self._case = case
        self.exhibits: list[Exhibit] = []
        self.crops: dict[Laid, Crop | None] = {}
        self.warnings = [event for event in case.events if isinstance(event, Alert)]
        """Those that bear on no game."""
        length_s = case.video and case.video.duration_s or _CLIP_SIDES_PX[-1][0]
        shown_s = min(case.span.to_s, length_s) - case.span.from_s
        self._clip_px = next((side for most_s, side in _CLIP_SIDES_PX if shown_s <= most_s), _SMALLEST_CLIP_PX)
        self.chapters = [self._chapter(number, game) for number, game in enumerate(case.games_shown, 1)]

    def _chapter(self, number: int, game: Game) -> Chapter:
        events = [event for event in self._case.events_of(game) if not isinstance(event, Alert)]
        end = next((event for event in events if isinstance(event, End)), None)
        over_t = max(event.t for event in events) + _STILL_THE_GAME_S
        warnings = [warning for warning in self.warnings if warning.t <= over_t]
        self.warnings = [warning for warning in self.warnings if warning.t > over_t]
        entries = [self._entry(f"call-{number}-{index}", event, game) for index, event in enumerate(events)]
        stalls = self._case.stalls(game)
        self._picture(*game.state.tops(events[0].t))
        for stall in stalls:
            self._picture(*stall.tops, *(laid for proof in stall.proofs for laid in proof.cards))
        fouls = {move for move, call in game.called.items() if call.get("verdict") == "illegal"}
        struck = [
            remark
            for remark in remarks(game)
            if isinstance(remark.said, Strike) and remark.said.move in fouls and (remark.t or 0.0) in self._case.span
        ]
        return Chapter(game, entries, figures(events), stalls, result_of(game, end), warnings, struck)

    def _entry(self, id: str, event: Event, game: Game) -> Entry:
        entry, state = Entry(id, event, explain(game, event)), game.state
        if isinstance(event, Play | Reset) and (laid := state.laid(event.move)):
            entry.laid = laid
            entry.section = _section(entry)
            if entry.section:
                race = None if entry.said.question == "lapsed" else races.lost_race(laid)  # That names players.
                self._film(entry, laid, game, race)
        elif isinstance(event, End) and not entry.said.by_people and event.winner and (last := races.last_card(state)):
            entry.laid, entry.section = last, "finish"
            self._film(entry, last, game, races.race_to_finish(state))
        entry.under = entry.laid and _pictured_beneath(game, entry.laid)
        self._picture(entry.laid, entry.under)
        if entry.under and entry.call.kind == "race":
            self._picture(entry.under.beneath)
        return entry

    def _film(self, entry: Entry, laid: Laid, game: Game, race: races.Race | None) -> None:
        if not self._case.filmed(laid):
            return
        quads = tuple(self._place(card) for card in (laid, *game.state.tops(laid.t)))
        from_s, fps = (race.first.t if race else laid.t) - _BEFORE_S, self._case.film.fps
        entry.clip = self._stock.order(Clip, from_s, laid.t + _AFTER_S, laid.t, quads, fps, self._clip_px)
        self.exhibits.append(entry.clip)
        if race and self._case.filmed(race.first) and self._case.filmed(race.second):
            pair = (race.first, race.second)
            first, second = (
                self._stock.order(Strip, card.t, tuple(self._place(c) for c in pair if c.pile == card.pile))
                for card in pair
            )
            entry.finish = PhotoFinish(race, (first, second))
            self.exhibits += (first, second)

    def _place(self, laid: Laid) -> Quad:
        return scaled(laid.near, 1 / self._case.film.shrink)

    def _picture(self, *cards: Laid | None) -> None:
        for laid in cards:
            if laid and laid not in self.crops and not self._case.filmed(laid):
                self.crops[laid] = None
            elif laid and laid not in self.crops:
                t = laid.sighting.seen_at if laid.sighting.quad else laid.t
                self.crops[laid] = crop = self._stock.order(Crop, t, self._place(laid))
                self.exhibits.append(crop)

    @property
    def partly_unfilmed(self) -> bool:
        """Ask once the exhibits are finished."""
        return not all(crop and crop.uri for laid, crop in self.crops.items() if laid.landed_t is not None)


def _pictured_beneath(game: Game, laid: Laid) -> Laid | None:
    beneath, card = laid.beneath, laid.on.card
    if laid.move in game.lifts and card and (then := game.called[laid.move]["on"]) and Card(**then) != card:
        return None
    return beneath if beneath and card in (None, beneath.card or card) else None


def _section(entry: Entry) -> Section | None:
    said = entry.said
    if entry.call.kind in ("foul", "race") or said.was_foul:
        return "fouls"
    if said.question:
        return "questions"
    corrected = entry.laid and any(fact.source == "said" for fact in vars(entry.laid.facts).values())
    return "doubts" if entry.call.kind == "doubt" or said.hindsight or corrected else None
