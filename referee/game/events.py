"""What the referee says. `to_json` gives the objects that `--json` prints."""

from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Literal

from referee.game.cards import Card
from referee.game.moves import Quad
from referee.messages import _

Verdict = Literal["legal", "illegal", "unverified"]

DOUBTS = {
    "card-unread": _("the card could not be read with certainty"),
    "beneath-unread": _("the card beneath could not be read with certainty"),
    "unseen-card": _("another card may have landed unseen between the two"),
    "lookalike": _("the two cards look too alike in this light to call a foul"),
    "poor-view": _("the picture is too small, dark, steep or slow to call a foul"),
    "no-colour": _("the picture had no colour, so only count and shape could be compared"),
    "unfamiliar-deck": _("the deck is not one that the referee knows"),
    "maybe-reset": _("it may have been one of the cards that restart a stalled game"),
    "maybe-over": _("by the count a player was out of cards, so the game may have been over"),
    "maybe-wrong-pile": _("it matches, but that pile may not be beside its player"),
    "stopped": _("it landed while the game was being stopped for a foul"),
}
"""Why a play is `unverified`."""


@dataclass(frozen=True)
class Event:
    event: ClassVar[str]
    t: float
    decided: float

    def to_json(self) -> dict[str, Any]:
        fields = {key: value for key, value in asdict(self).items() if value is not None or key not in _OPTIONAL}
        return {"event": self.event, **{key: _plain(value) for key, value in fields.items()}}


_OPTIONAL = {"reason", "late", "doubt", "check", "foul_chance", "forgiven", "by_players", "source"}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return round(value, 3) if isinstance(value, float) else value


@dataclass(frozen=True)
class Pile:
    x: int
    y: int
    card: Card | None
    quad: Quad = ()
    seen_at: float = 0.0


@dataclass(frozen=True)
class Start(Event):
    event = "start"
    piles: tuple[Pile, ...]


@dataclass(frozen=True)
class CardEvent(Event):
    """`move` is the number of the move behind this event. It is below zero for a card that nobody saw land."""

    pile: int
    seat: str | None
    card: Card | None
    move: int
    quad: Quad
    seen_at: float
    source: Literal["inferred", "dealt", "said"] | None = field(default=None, kw_only=True)
    """How such a card is known. Its `t` then only gives its place in the order of play."""


@dataclass(frozen=True)
class Play(CardEvent):
    """`confidence` is the chance that the card was read right, unless people named it. `doubt` is a key of DOUBTS."""

    event = "play"
    on: Card | None
    verdict: Verdict
    confidence: float | None
    matched: tuple[str, ...] = ()
    reason: Literal["no-match", "wrong-pile", "two-cards"] | None = None
    late: float | None = None
    doubt: str | None = None
    check: Literal[True] | None = None
    """A likely foul that cannot be proved: the players are asked to look under the card."""
    foul_chance: float | None = None
    forgiven: Literal[True] | None = None
    """It is legal only by the house rule that takes two colours for one."""


@dataclass(frozen=True)
class Reset(CardEvent):
    event = "reset"


@dataclass(frozen=True)
class Takeback(CardEvent):
    event = "takeback"


@dataclass(frozen=True)
class Ruling(Event):
    """The answer to a question, read from under the card when it was lifted. `move` is that of the play."""

    event = "ruling"
    pile: int
    seat: str | None
    card: Card | None
    on: Card | None
    move: int
    outcome: Literal["legal", "illegal"]


@dataclass(frozen=True)
class PutBack(Event):
    """A questioned card that was lifted is on its pile again, so its takeback is void. `move` is that of the play."""

    event = "put-back"
    pile: int
    card: Card | None
    move: int


@dataclass(frozen=True)
class Stall(Event):
    """`next` is what the rules want if the players really are stuck."""

    event = "stall"
    next: Literal["draw-pile", "hand", "tie"]


@dataclass(frozen=True)
class End(Event):
    event = "end"
    result: Literal["win", "tie", "unfinished"]
    winner: str | None
    certain: bool
    by_players: Literal[True] | None = None
    """The players gave or confirmed this result."""


@dataclass(frozen=True)
class Alert(Event):
    event = "warning"
    code: str
    message: str
