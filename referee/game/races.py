"""Who got there first, and how far the clock can be trusted to say so."""

from dataclasses import dataclass

from referee.game.events import Play
from referee.game.history import History, Laid
from referee.game.judge import RACE_S
from referee.game.rules import Rules, clockwise

_FINEST_GAP_S = 1 / 30
"""The referee times landings on at most 30 frames a second."""
_SLIDE_S = 0.03
"""A card slides as it lands, so that even a perfect camera would leave the moment a little open."""


@dataclass(frozen=True)
class Race:
    first: Laid
    second: Laid

    @property
    def margin_s(self) -> float:
        return max(0.0, self.second.t - self.first.t)

    def too_close(self, frame_gap_s: float) -> bool:
        return self.margin_s <= uncertainty_s(frame_gap_s)


def uncertainty_s(frame_gap_s: float) -> float:
    """Of a margin: each of its two landings may be a frame out."""
    return 2 * max(frame_gap_s, _FINEST_GAP_S) + _SLIDE_S


def lost_race(laid: Laid) -> Race | None:
    late = isinstance(laid.event, Play) and laid.event.late is not None
    return Race(laid.beneath, laid) if late and laid.beneath else None


def last_card(game: History) -> Laid | None:
    """The winner's."""
    winner = game.end.winner if game.end else None
    return next((laid for laid in reversed(game.cards) if winner and laid.seat == winner), None)


def race_to_finish(game: History, rules: Rules) -> Race | None:
    """If another player's last card landed right beside the winner's."""
    if not (last := last_card(game)):
        return None
    seats = clockwise(laid.seat for laid in game.cards if laid.seat)
    for seat, dealt in zip(seats, rules.dealt(game.piles), strict=False):
        shed = [laid for laid in game.cards if laid.seat == seat and laid.lifted_t > last.t + RACE_S]
        if seat != last.seat and len(shed) >= dealt - 1 and abs(shed[-1].t - last.t) < RACE_S:
            return Race(*sorted((last, shed[-1]), key=lambda laid: laid.t))
    return None
