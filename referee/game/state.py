"""A game as it stands. `resolve` makes it, and the pages, the speech, the report and the club only read it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from referee.game.cards import Belief, Card
from referee.game.decision import CLEAR_ABOVE
from referee.game.events import End, Event, Play, Reset, Start
from referee.game.facts import SEEN, Fact, Facts
from referee.game.moves import Placement, Quad, Sighting
from referee.game.record import Record
from referee.game.rules import Rules
from referee.game.steps import Key


@dataclass(frozen=True, eq=False)
class Laid:
    """A card on a pile. An opening card has no `event`, `placement` or `beneath`."""

    key: Key
    t: float
    """Its place in the order of play. Show `landed_t` to people."""
    sighting: Sighting
    """With the best reading that there now is."""
    facts: Facts = field(default_factory=Facts)
    event: Play | Reset | None = None
    """With its last verdict."""
    placement: Placement | None = None
    beneath: "Laid | None" = None
    on: Belief = field(default_factory=Belief)
    """What it was judged against. If that is not `beneath`'s card, it is one that showed later and has no picture."""
    on_top: tuple[tuple[float, float], ...] = ()
    """From when to when. A takeback of the card above adds another span."""
    lifted_t: float = math.inf

    @property
    def move(self) -> int:
        return self.key.move

    @property
    def pile(self) -> int:
        return self.key.pile

    @property
    def belief(self) -> Belief:
        return self.sighting.belief

    @property
    def card(self) -> Card | None:
        return self.belief.card

    @property
    def seat(self) -> str | None:
        """None for a foul whose player is in doubt."""
        return self.event.seat if self.event else None

    @property
    def play(self) -> Play | None:
        return self.event if isinstance(self.event, Play) else None

    @property
    def is_foul(self) -> bool:
        return bool(self.play and self.play.verdict == "illegal")

    @property
    def landed_t(self) -> float | None:
        return self.t if self.facts.landing.source == "seen" else None

    @property
    def near(self) -> Quad:
        """Where it lay or, if it was never seen, where its pile did."""
        return self.sighting.quad or (self.beneath.near if self.beneath else ())

    @property
    def laid_directly(self) -> bool:
        """Straight onto the card that is known to be beneath it."""
        return bool(self.placement and self.placement.direct > CLEAR_ABOVE)

    @property
    def accounted(self) -> bool:
        """Whose card it is is certain, and no other can have landed unseen before it."""
        return bool(self.seat and self.placement and self.placement.seat_sure and self.laid_directly)


@dataclass(frozen=True)
class Stopped:
    """The game was stopped for the foul of this `move`."""

    move: int
    pile: int
    t: float
    to_lift: int
    """The foul and the cards on top of it. It is 0 once they have gone."""


@dataclass(frozen=True, eq=False)
class State:
    record: Record
    rules: Rules
    names: tuple[str, ...]
    """Like `player_ids`, `seats` and `left`: one for each player, in the order of the deal. Unknown ones are empty."""
    player_ids: tuple[str, ...]
    seats: tuple[str, ...]
    """Until a player has played, theirs is a guess."""
    left: tuple[int, ...]
    """Cards to get rid of, counting a foul that is still to be taken back."""
    cards: tuple[Laid, ...]
    """In the order laid, the opening cards first. Those that were taken back are among them."""
    events: tuple[Event, ...]
    """Each card once, with its last verdict."""
    calls: tuple[Event, ...]
    """In the order in which they were decided, with the rulings on lifted cards and the cards that were put back."""
    end: End | None
    playing: bool
    gathered: bool
    settled: bool
    """Hindsight has been over it."""
    result_fact: Fact = SEEN
    checked: bool = False
    """The piles were dealt out again, and agree with it."""
    questions: tuple[Laid, ...] = ()
    """Those that are still being asked at the table, oldest first."""
    stopped: Stopped | None = None
    """Until the next card is played."""
    stall: Literal["alarm", "said"] | None = None
    after_a_stall: Literal["draw-pile", "hand", "tie"] = "draw-pile"
    usual_gap_s: float = 0.0
    """Between one card and the next, at this table."""
    blackouts_t: tuple[float, ...] = ()

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def players(self) -> int:
        return len(self.seats)

    @property
    def fresh(self) -> bool:
        """The opening cards were seen being turned over."""
        return self.record.opening.fresh

    @property
    def start(self) -> Start:
        return next(event for event in self.events if isinstance(event, Start))

    @property
    def begun(self) -> bool:
        """Cards laid out only to aim the camera open a game too, but nobody plays on them."""
        return len(self.cards) > self.players

    @property
    def named(self) -> dict[str, str]:
        """The name in each seat that has one."""
        return {seat: name for seat, name in zip(self.seats, self.names, strict=True) if name}

    @property
    def winner(self) -> int | None:
        """As an index into `seats`."""
        return self.seats.index(self.end.winner) if self.end and self.end.winner in self.seats else None

    @property
    def decided(self) -> bool:
        """It has a result that may count: a win or a tie that is certain, or that people have confirmed."""
        return bool(self.end and self.end.certain and self.end.result != "unfinished")

    @cached_property
    def piles(self) -> tuple[tuple[Laid, ...], ...]:
        """From the bottom up."""
        lying = [laid for laid in self.cards if laid.lifted_t == math.inf]
        return tuple(tuple(laid for laid in lying if laid.pile == pile) for pile in range(self.players))

    @property
    def fouls(self) -> list[Laid]:
        return [laid for laid in self.cards if laid.is_foul]

    @property
    def doubts(self) -> list[Laid]:
        """The plays that have no verdict, the likeliest foul first."""
        open_ = [(laid.play.foul_chance or 0.0, laid) for laid in self.cards if laid.play and laid.play.doubt]
        return [laid for _, laid in sorted(open_, key=lambda pair: -pair[0])]

    @property
    def owed(self) -> list[Laid]:
        """Fouls that should be taken back and still can be. One that has been played on stands."""
        taking_back = self.playing and self.rules.foul == "take-back"
        return [pile[-1] for pile in self.piles if taking_back and pile[-1].is_foul]

    def laid(self, move: int, pile: int = 0) -> Laid | None:
        """`pile` matters only for the opening cards."""
        return next((laid for laid in self.cards if laid.move == move and (move or laid.pile == pile)), None)

    def tops(self, t: float) -> list[Laid]:
        """The top card of each pile just before `t`."""
        lying = {laid.pile: laid for laid in self.cards if laid.event is None or laid.t < t <= laid.lifted_t}
        return [lying[pile] for pile in range(self.players)]

    def just_before(self, laid: Laid) -> float:
        """A place in the order of play for a card that was missed directly beneath this one."""
        times_t = (t for other in self.cards for t in (other.t, other.lifted_t) if t < laid.t)
        return laid.t - min(max((laid.t - max(times_t, default=0.0)) / 2, 0.0001), 0.5)
