"""Which player sits where. Players are listed as a deal is: clockwise from the bottom of the picture."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from referee.game.rules import SEATS, clockwise

_USUAL = {2: ("bottom", "top"), 3: ("bottom", "top-left", "top-right")}
_LEAN = 0.25
"""Settles a seat that is as far from two usual ones: `left` is the first player's, and `right` the second's."""


def nearest(seat: str, seats: Sequence[str]) -> int:
    """The player in that seat. One that was named before its player had laid a card may be a little off."""
    if seat in seats:
        return seats.index(seat)
    steps = [(SEATS.index(seat) - SEATS.index(other)) % len(SEATS) for other in seats]
    return min(range(len(seats)), key=lambda player: min(steps[player], len(SEATS) - steps[player]))


def arranged(known: Iterable[str], players: int) -> list[str]:
    """One seat a player. Those beyond the `known` ones are a guess."""
    seen, usual = clockwise(known), _USUAL[players]

    def distance(seat: str, player: int) -> float:
        steps = (SEATS.index(seat) - SEATS.index(usual[player]) - _LEAN) % len(SEATS)
        return min(steps, len(SEATS) - steps)

    owners = min(combinations(range(players), len(seen)), key=lambda chosen: sum(map(distance, seen, chosen)))
    taken = dict(zip(owners, seen, strict=True))
    for player in (player for player in range(players) if player not in taken):
        free = [seat for seat in SEATS if seat not in taken.values()]
        taken[player] = usual[player] if usual[player] in free else free[0]
    return [taken[player] for player in range(players)]
