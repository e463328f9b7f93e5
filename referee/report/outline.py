"""What the report shows of each game, and which pictures and clips that needs."""

from dataclasses import dataclass
from typing import Literal

from referee.game import races, words
from referee.game.audit import Audit
from referee.game.corrections import Strike
from referee.game.events import Alert, CardEvent, End, Event, Play, Reset
from referee.game.figures import Figures, figures, split_games
from referee.game.history import History, Laid
from referee.game.moves import Quad, scaled
from referee.report.case import Case, Remark
from referee.report.exhibits import Clip, Crop, Exhibit, Stock, Strip
from referee.report.explanation import Explanation, explain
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
    settled: str = ""
    section: Section | None = None
    clip: Clip | None = None
    finish: PhotoFinish | None = None

    @property
    def call(self) -> words.Call:
        return self.said.call


@dataclass
class Chapter:
    """One game."""

    history: History
    entries: list[Entry]
    figures: list[Figures]
    stalls: list[Audit]
    verdict: Finding
    warnings: list[Alert]
    struck_fouls: list[Remark]
    """Fouls that the referee called, of plays that the players say never happened."""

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
        self._case, self._settled, events = case, case.settled, case.events
        self.exhibits: list[Exhibit] = []
        self.crops: dict[Laid, Crop | None] = {}
        self.warnings = [event for event in events if isinstance(event, Alert)]
        """Those that bear on no game."""
        shown_s = min(case.span.to_s, case.video.duration_s or _CLIP_SIDES_PX[-1][0]) - case.span.from_s
        self._clip_px = next((side for most_s, side in _CLIP_SIDES_PX if shown_s <= most_s), _SMALLEST_CLIP_PX)
        games = zip(case.games_shown(), split_games(events), strict=True)
        self.chapters = [self._chapter(number, *game) for number, game in enumerate(games, 1)]

    def _chapter(self, number: int, game: History, events: list[Event]) -> Chapter:
        end = next((event for event in events if isinstance(event, End)), None)
        over_t = max(event.t for event in events if not isinstance(event, Alert)) + _STILL_THE_GAME_S
        warnings = [warning for warning in self.warnings if warning.t <= over_t]
        self.warnings = [warning for warning in self.warnings if warning.t > over_t]
        events = [event for event in events if not isinstance(event, Alert)]
        in_order = [events[0], *sorted(events[1:], key=lambda event: (isinstance(event, End), event.t))]
        entries = [self._entry(f"call-{number}-{index}", event, game) for index, event in enumerate(in_order)]
        stalls = self._case.audits(game)
        self._picture(*game.tops(events[0].t))
        for stall in stalls:
            self._picture(*stall.tops, *(laid for proof in stall.proofs for laid in proof.cards))
        fouls = {event.move for event in self._case.own_calls if isinstance(event, Play) and event.verdict == "illegal"}
        struck = [said for said in self._case.remarks_shown if isinstance(said.word, Strike) and said.move in fouls]
        return Chapter(game, entries, figures(events), stalls, result_of(self._case, game, end), warnings, struck)

    def _entry(self, id: str, event: Event, game: History) -> Entry:
        entry = Entry(id, event, explain(self._case, event))
        if isinstance(event, Play | Reset):
            entry.laid, entry.settled = game.laid_by(event), self._settled.get(event.move, "")
            entry.section = _section(entry)
            if entry.section:
                race = None if entry.said.question == "lapsed" else races.lost_race(entry.laid)  # That names players.
                self._film(entry, entry.laid, game, race)
        elif isinstance(event, End) and not entry.said.by_players and event.winner and (last := races.last_card(game)):
            entry.laid, entry.section = last, "finish"
            self._film(entry, last, game, races.race_to_finish(game, self._case.rules))
        if entry.laid:
            self._picture(entry.laid, entry.laid.under)
        if entry.laid and entry.laid.beneath and entry.call.kind == "race":
            self._picture(entry.laid.beneath.beneath)
        return entry

    def _film(self, entry: Entry, laid: Laid, game: History, race: races.Race | None) -> None:
        if not self._case.filmed(laid):
            return
        quads = tuple(self._place(card) for card in (laid, *game.tops(laid.t)))
        from_s = (race.first.t if race else laid.t) - _BEFORE_S
        entry.clip = self._stock.order(
            Clip, from_s, laid.t + _AFTER_S, laid.t, quads, self._case.video.fps, self._clip_px
        )
        self.exhibits.append(entry.clip)
        if race and self._case.filmed(race.first):
            pair = (race.first, race.second)
            first, second = (
                self._stock.order(Strip, card.t, tuple(self._place(c) for c in pair if c.pile == card.pile))
                for card in pair
            )
            entry.finish = PhotoFinish(race, (first, second))
            self.exhibits += (first, second)

    def _place(self, laid: Laid) -> Quad:
        return scaled(laid.near, 1 / self._case.video.shrink)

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
        return not all(crop and crop.uri for crop in self.crops.values())


def _section(entry: Entry) -> Section | None:
    if entry.call.kind in ("foul", "race") or entry.said.was_foul:
        return "fouls"
    if entry.said.question:
        return "questions"
    return "doubts" if entry.call.kind == "doubt" or entry.settled or entry.said.notes else None
