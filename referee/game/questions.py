"""A likely foul that cannot be proved is a question, and the pile itself holds the answer."""

from dataclasses import dataclass

from referee.game.events import Play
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
