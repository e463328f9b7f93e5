"""Who got there first, and how far the clock can be trusted to say so."""

from dataclasses import dataclass

from referee.game.state import Laid, State
from referee.game.verdicts import RACE_S

_FINEST_GAP_S = 1 / 30
"""The referee times landings on at most 30 frames a second."""
_SLIDE_S = 0.06
"""A card slides as it lands, so even a perfect camera would leave the moment a little open."""
_CONFIRMING_S = 0.15
"""How long a card in plain sight takes to be called."""


@dataclass(frozen=True)
class Race:
    first: Laid
    second: Laid

    @property
    def margin_s(self) -> float:
        return max(0.0, self.second.t - self.first.t)

    def too_close(self, frame_gap_s: float) -> bool:
        return self.margin_s <= self.uncertainty_s(frame_gap_s)

    def uncertainty_s(self, frame_gap_s: float) -> float:
        """Each landing may be a frame out, and one under a hand by up to half the time that it stayed hidden."""
        moves = [laid.placement for laid in (self.first, self.second) if laid.placement]
        hidden_s = max((move.decided - move.t - _CONFIRMING_S for move in moves), default=0.0)
        return 2 * max(frame_gap_s, _FINEST_GAP_S) + _SLIDE_S + max(0.0, hidden_s) / 2


def lost_race(laid: Laid) -> Race | None:
    """If it was seen to land right after another player's card, whatever the ruling."""
    if not (laid.play and laid.beneath and laid.beneath.event and _timed(laid, laid.beneath)):
        return None
    race, rivals = Race(laid.beneath, laid), len({laid.seat, laid.beneath.seat} - {None}) == 2
    return race if laid.play.late is not None or (rivals and race.margin_s < RACE_S) else None


def last_card(game: State) -> Laid | None:
    """The winner's, if it was seen to land."""
    winner = game.end.winner if game.end else None
    last = next((laid for laid in reversed(game.cards) if winner and laid.seat == winner), None)
    return last if last and _timed(last) else None


def race_to_finish(game: State) -> Race | None:
    """If another player's last card landed right beside the winner's."""
    if not (last := last_card(game)):
        return None
    for seat, dealt in zip(game.seats, game.rules.dealt(game.players), strict=True):
        shed = [laid for laid in game.cards if laid.seat == seat and laid.lifted_t > last.t + RACE_S]
        if seat != last.seat and len(shed) >= dealt - 1 and abs(shed[-1].t - last.t) < RACE_S and _timed(shed[-1]):
            return Race(*sorted((last, shed[-1]), key=lambda laid: laid.t))
    return None


def _timed(*cards: Laid) -> bool:
    return all(laid.landed_t is not None for laid in cards)
