"""What the report shows of each game, and which pictures and clips that needs."""

from dataclasses import dataclass

from referee.game import races, words
from referee.game.audit import Audit
from referee.game.events import Alert, CardEvent, End, Event, Play, Reset
from referee.game.figures import Figures, figures, split_games
from referee.game.history import History, Laid
from referee.game.moves import Quad, scaled
from referee.report.case import Case
from referee.report.exhibits import Clip, Crop, Exhibit, Stock, Strip

_BEFORE_S, _AFTER_S = 1.2, 0.9
_CLIP_SIDES_PX = ((90, 640), (400, 512))
"""For up to so many seconds of video, each clip is at most so large."""
_SMALLEST_CLIP_PX = 400


@dataclass
class PhotoFinish:
    race: races.Race
    strips: tuple[Strip, Strip]

    @property
    def frame_gap_s(self) -> float:
        return max(strip.frame_gap_s for strip in self.strips)


@dataclass
class Entry:
    """One call. Those with a `clip` are the ones that may be disputed."""

    id: str
    event: Event
    call: words.Call
    laid: Laid | None
    settled: str
    remarks: list[str]
    clip: Clip | None = None
    finish: PhotoFinish | None = None


@dataclass
class Chapter:
    """One game."""

    history: History
    entries: list[Entry]
    figures: list[Figures]
    stalls: list[Audit]

    @property
    def from_s(self) -> float:
        return self.entries[0].event.t

    @property
    def to_s(self) -> float:
        return max(self.from_s + 1, *(entry.event.t for entry in self.entries))

    @property
    def result(self) -> Entry | None:
        return next((entry for entry in self.entries if isinstance(entry.event, End)), None)

    def lane(self, pile: int) -> list[Entry]:
        return [entry for entry in self.entries if isinstance(entry.event, CardEvent) and entry.event.pile == pile]


class Outline:
    def __init__(self, case: Case, stock: Stock) -> None:
        self._stock = stock
        self._case, self._settled, events = case, case.settled, case.events
        self.exhibits: list[Exhibit] = []
        self.crops: dict[Laid, Crop] = {}
        self.warnings = [event for event in events if isinstance(event, Alert)]
        shown_s = min(case.span.to_s, case.video.duration_s or _CLIP_SIDES_PX[-1][0]) - case.span.from_s
        self._clip_px = next((side for most_s, side in _CLIP_SIDES_PX if shown_s <= most_s), _SMALLEST_CLIP_PX)
        games = zip(case.games_shown(), split_games(events), strict=True)
        self.chapters = [self._chapter(number, *game) for number, game in enumerate(games, 1)]

    def _chapter(self, number: int, game: History, events: list[Event]) -> Chapter:
        in_order = [events[0], *sorted(events[1:], key=lambda event: (isinstance(event, End), event.t))]
        entries = [self._entry(f"call-{number}-{index}", event, game) for index, event in enumerate(in_order)]
        stalls = self._case.audits(game)
        self._picture(*game.tops(events[0].t))
        for stall in stalls:
            self._picture(*stall.tops, *(laid for proof in stall.proofs for laid in proof.cards))
        return Chapter(game, entries, figures(events), stalls)

    def _entry(self, id: str, event: Event, game: History) -> Entry:
        move = event.move if isinstance(event, CardEvent) else -1
        remarks = [remark.text for remark in self._case.remarks if remark.move == move]
        entry = Entry(id, event, words.call(event, self._case.names), None, "", remarks)
        if isinstance(event, Play | Reset):
            entry.laid, entry.settled = game.laid_by(event), self._settled.get(move, "")
            if isinstance(event, Play) and (event.verdict != "legal" or entry.settled or remarks):
                self._film(entry, entry.laid, game, races.lost_race(entry.laid))
        elif isinstance(event, End) and event.winner and (last := races.last_card(game)):
            entry.laid = last
            self._film(entry, last, game, races.race_to_finish(game, self._case.rules))
        if entry.laid:
            self._picture(entry.laid, entry.laid.beneath)
        return entry

    def _film(self, entry: Entry, laid: Laid, game: History, race: races.Race | None) -> None:
        quads = tuple(self._place(card) for card in (laid, *game.tops(laid.t)))
        from_s = (race.first.t if race else laid.t) - _BEFORE_S
        entry.clip = self._stock.order(
            Clip, from_s, laid.t + _AFTER_S, laid.t, quads, self._case.video.fps, self._clip_px
        )
        self.exhibits.append(entry.clip)
        if race:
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
            if laid and laid not in self.crops:
                t = laid.sighting.seen_at if laid.sighting.quad else laid.t
                self.crops[laid] = self._stock.order(Crop, t, self._place(laid))
                self.exhibits.append(self.crops[laid])
