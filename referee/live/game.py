"""A game at the live table: its log, and what the players want to know from it."""

import uuid
from dataclasses import dataclass, field

from referee.club.scorebook import Fixture
from referee.game import seating
from referee.game.events import CardEvent, Event, Play, Stall, Start, Takeback
from referee.game.log import GameLog
from referee.game.moves import Stuck


@dataclass(eq=False)
class Game:
    log: GameLog
    fixture: Fixture | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    is_example: bool = False
    video_began_t: float | None = None
    """For a game that is watched in a file: when that file began, on the table's clock."""
    filmed: bool = False
    scored: bool = False
    entries_saved: int = 0
    stirred_at: float = 0.0
    """When a card was last laid, even after the game's end."""
    ended_at: float | None = None
    """When its end was first called, even if a correction has since reopened it."""
    gathered: bool = False
    keep: bool = False

    @property
    def players(self) -> int:
        return self.log.players

    @property
    def from_video(self) -> bool:
        return self.video_began_t is not None

    @property
    def playing(self) -> bool:
        return self.log.judge.playing

    @property
    def begun(self) -> bool:
        """Cards laid out only to aim the camera open a game too, but nobody plays on them."""
        return any(isinstance(event, CardEvent) for event in self.log.events)

    @property
    def seats(self) -> list[str]:
        return seating.seats(self.log.events, self.players)

    @property
    def names(self) -> dict[str, str]:
        return {seat: name for seat, name in zip(self.seats, self.log.names, strict=False) if name}

    @property
    def fouls(self) -> list[Play]:
        return [event for event in self.log.events if isinstance(event, Play) and event.verdict == "illegal"]

    @property
    def questions(self) -> list[Play]:
        return self.log.judge.questions

    @property
    def card_events(self) -> list[CardEvent]:
        """In the order of play. A card that waited for a partner was called after those that followed it."""
        place = {move: i for i, move in enumerate(self.log.order)}
        return sorted((e for e in self.log.events if isinstance(e, CardEvent)), key=lambda event: place[event.move])

    @property
    def owed(self) -> list[Play]:
        """Fouls that should be taken back and still can be. One that has been played on stands."""
        if self.log.rules.foul != "take-back" or not self.playing:
            return []
        tops = [pile[-1] for pile in self._piles() if pile]
        return [foul for foul in self.fouls if foul in tops]

    @property
    def left(self) -> list[int]:
        """Cards that each player has to get rid of, counting a foul that is to be taken back."""
        counted, deal = self.log.judge.tally.left, self.log.rules.dealt(self.players)
        owed = [foul.seat for foul in self.owed]
        return [max(0, counted.get(seat, deal[i] - 1) + owed.count(seat)) for i, seat in enumerate(self.seats)]

    @property
    def stuck(self) -> bool:
        """The players have said so, and no card has been played since."""
        moves, order = self.log.moves, self.log.order
        since = order[order.index(events[-1].move) :] if (events := self.card_events) else order
        return any(isinstance(moves[move], Stuck) for move in since)

    @property
    def stalled(self) -> bool:
        happenings = [event for event in self.log.events if isinstance(event, Start | CardEvent | Stall)]
        return self.playing and (self.stuck or isinstance(happenings[-1], Stall))

    def _piles(self) -> list[list[Event]]:
        piles: list[list[Event]] = [[] for _ in range(self.players)]
        for event in self.card_events:
            if isinstance(event, Takeback):
                del piles[event.pile][-1:]
            else:
                piles[event.pile].append(event)
        return piles
