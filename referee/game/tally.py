"""How many cards each player has left, and the result that follows from it."""

import math
from collections import Counter
from typing import Literal

from referee.game.rules import HAND_SIZE, SEATS, Rules, clockwise

Outcome = tuple[Literal["win", "tie", "unfinished"], str | None, bool]
"""The result, the winner, and whether it is certain."""
_UNNOTICED = 2
"""Cards of one player that a quick game may hide without any sign."""


class Tally:
    def __init__(self, rules: Rules, players: int, from_the_deal: bool) -> None:
        self._rules, self._players, self._from_the_deal = rules, players, from_the_deal
        self._shed: Counter[str] = Counter()
        self._out: list[str] = []
        self._last: str | None = None
        self._last_t = -math.inf
        self.slack = 0
        """How many cards may have been missed, or given to the wrong player."""

    @property
    def left(self) -> dict[str, int]:
        """Cards to get rid of, for each seat seen so far, in the order of the deal."""
        seats, deal = clockwise(self._shed), self._rules.dealt(self._players)
        if len(seats) == 1 and seats[0] not in (SEATS[-1], *SEATS[:3]):
            deal = deal[1:]
        return {seat: deal[min(i, len(deal) - 1)] - 1 - self._shed[seat] for i, seat in enumerate(seats)}

    @property
    def winner(self) -> str | None:
        return next((seat for seat in self._out if self.left[seat] <= 0), None)

    @property
    def last_may_be_out(self) -> bool:
        """Whether the latest card was its player's last, if the count is as far off as it may be."""
        return self._last is not None and self.left[self._last] <= min(self.slack, _UNNOTICED)

    def shed(self, t: float, seat: str | None, illegal: bool = False) -> None:
        """`t` is when the card landed. One that a hand hid is told of after later ones."""
        if t >= self._last_t or self._rules.edition == 1:
            self._last, self._last_t = None if illegal else seat, t
        if seat is None:
            self.slack += 1
            return
        if seat in self._out:  # They had another card after all.
            self._out.remove(seat)
            self.slack += 1
        self._shed[seat] += 1
        if not illegal and self.left[seat] <= 0:
            self._out.append(seat)

    def take_back(self, seat: str | None) -> None:
        self._last = None
        if seat in self._out:
            self._out.remove(seat)
        if seat is not None:
            self._shed[seat] -= 1

    def penalise(self, seat: str | None) -> None:
        """For a foul, if that is the house rule."""
        if seat is None or self._rules.foul != "penalty":
            return
        seats, cards = list(self.left), self._rules.penalty_cards
        giver = seats[(seats.index(seat) + 1) % len(seats)]
        if giver != seat:
            cards = max(0, min(cards, self.left[giver] - 1))
            self._shed[giver] += cards
        self._shed[seat] -= cards

    def after_a_stall(self) -> Literal["draw-pile", "hand", "tie"]:
        left = self.left.values()
        if len(left) == self._players and all(cards == 1 for cards in left):
            return "tie"
        return "hand" if any(cards <= HAND_SIZE for cards in left) else "draw-pile"

    def _may_be_out(self, seat: str, winner: str) -> bool:
        """Cards that the winner by the count laid beyond their deal were another's."""
        if self._rules.edition == 1:
            return self.slack > 0 and self.left[seat] <= 1
        return self.slack > 0 and self.left[seat] + self.left[winner] <= min(self.slack, 2 * _UNNOTICED)

    def outcome(self, stalled: bool, gathered: bool) -> Outcome:
        """The best guess once play has stopped for good."""
        left = self.left
        if self.winner and self._last and self._last != self.winner and self._may_be_out(self._last, self.winner):
            return "win", self._last, False  # Play stops with the winner's card, which outweighs a doubtful count.
        if winner := self.winner:
            clear = all(cards > self.slack for seat, cards in left.items() if seat != winner)
            # Whoever lays more cards than they were dealt has been given another's cards, or another's deal.
            return "win", winner, clear and left[winner] == 0
        reach = self.slack + _UNNOTICED
        from_win = left[self._last] if self._last else reach + 1
        from_tie = sum(abs(cards - 1) for cards in left.values()) if len(left) == self._players else reach + 1
        if stalled and from_tie <= reach and max(left.values()) - 1 <= from_win + 1:
            return "tie", None, from_tie == 0 and self.slack == 0
        if self._last and (from_win <= reach or (gathered and not self._from_the_deal)):
            return "win", self._last, False
        return "unfinished", None, self._from_the_deal and min(left.values(), default=reach + 1) > reach
