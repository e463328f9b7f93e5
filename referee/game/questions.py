"""A likely foul that cannot be proved is a question, and the pile itself holds the answer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from referee.game.events import Event, Play, PutBack, Ruling, Takeback
from referee.game.moves import Placement

_REACTION_S = 2.5
"""A card on another pile this soon after the question was on its way already. A later one is playing on."""
_LIFTING_S = 1.0
"""The same after the card is lifted. If play goes on without it, it has gone back into the hand."""


@dataclass
class Question:
    """`play` has the ruling in it once there is one."""

    play: Play
    move: Placement
    lifted_t: float | None = None
    lapsed: bool = False

    @property
    def is_open(self) -> bool:
        return bool(self.play.check) and not self.lapsed

    def is_put_back_by(self, move: Placement) -> bool:
        was, now = self.move.sighting.belief.candidates, move.sighting.belief.candidates
        return self.lifted_t is not None and bool(was and now) and was[0][0] == now[0][0]

    def is_taken_back_by(self, t: float) -> bool:
        """Whether a card on another pile at that time shows that this one is not coming back."""
        return self.lifted_t is not None and t - self.lifted_t > _LIFTING_S

    def note_card_elsewhere(self, t: float) -> None:
        self.lapsed |= t - self.play.decided > _REACTION_S


def with_ruling(play: Play, ruling: Ruling) -> Play:
    legal = ruling.outcome == "legal"
    matched = play.card.shared(ruling.on) if legal and play.card and ruling.on else ()
    return replace(
        play, verdict=ruling.outcome, on=ruling.on, matched=matched, reason=None if legal else "no-match",
        doubt=None, check=None,
    )  # fmt: skip


def as_it_stands(calls: Iterable[Event]) -> list[Event]:
    """The calls, for counting: each ruling is written into its play, and a card that was put back was never lifted.

    The rulings stay where they were, to say how their plays were settled.
    """
    events: list[Event] = []
    for call in calls:
        if isinstance(call, PutBack):
            lifts = [i for i, event in enumerate(events) if isinstance(event, Takeback) and event.pile == call.pile]
            if lifts:
                del events[lifts[-1]]
            continue
        if isinstance(call, Ruling):
            events = [with_ruling(e, call) if isinstance(e, Play) and e.move == call.move else e for e in events]
        events.append(call)
    return events
