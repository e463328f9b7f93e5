"""The count of cards: what each player has left if every move was as it seemed, and the result if it may not be."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from referee.game import counting, seating
from referee.game.counting import Counts, Line, Outcome, Stillness, Way, one
from referee.game.moves import SEAT_ABOVE, Placement
from referee.game.rules import HAND_SIZE, Rules
from referee.game.statements import Result
from referee.game.steps import Key

_SLIP = 0.001
"""How often a card is missed, invented or given to another player with no sign of it, in the clearest picture."""
_UNNOTICED, _MISPLACED = 0.06, 0.04
"""A poor view also errs where it states no doubt: by this share of its mean doubt of the landings, and of the seats."""
_RACED, _REACTION_S, _LAID_AFTERWARDS = 0.45, 0.38, 0.01
"""How often a card follows the winner's at once, how quickly that falls off, and what is left of it later."""
_LEFT_THERE = 0.4
"""The share of those later cards that were truly laid, and so show when the piles are dealt out."""
_AT_ONCE_S = 0.45
_GATHERING_SHOWS = 0.1
"""How often the gathering of the cards looks like one more play."""
_WITHIN_REACH, _LAST_PLAYER_WON = 4, 0.85
"""Where no miscount explains the end, the last player has mostly won, if the count leaves them this few cards."""
_LOST_TRACK = 5.0
"""Times the cube of a card's mean doubt, which makes 0.5% at one card in ten and 4% at one in five."""
_FEW = 10
_STALLED_S = 3.0
_STUCK, _GIVEN_UP, _CUT_OFF = 0.03, 0.0005, 0.005
"""How often, after any one card, play stalls, the cards are gathered, or the recording ends."""

Stop = Literal["quiet", "gathered", "recording-ended"]


@dataclass
class Shed:
    """A card that was laid. One that was `confirmed` in the pile, or `added` by people, is surely there."""

    key: Key
    move: Placement
    timed: bool = True
    confirmed: bool = False
    added: bool = False
    illegal: bool = False
    lifted: bool = False


@dataclass(frozen=True)
class _Transfer:
    t: float
    shed: dict[str, int]


@dataclass(frozen=True)
class _Blind:
    t: float
    cards: int


@dataclass(frozen=True)
class Tally:
    """`outcome.ways` has a row for each of `about`: a `card` itself, or one that may lie `unseen` beneath it."""

    result: Result
    winner: str | None
    chance: float
    outcome: Outcome
    lines: tuple[Line, ...]
    about: tuple[tuple[Key, str] | None, ...]


@dataclass
class Ledger:
    rules: Rules
    players: int
    entries: list[Shed | _Transfer | _Blind] = field(default_factory=list)

    @property
    def cards(self) -> list[Shed]:
        return [entry for entry in self.entries if isinstance(entry, Shed)]

    @property
    def seats(self) -> tuple[str, ...]:
        """One for each player, in the order of the deal."""
        played = Counter(card.move.seat for card in self.cards if card.move.seat)
        return _seating(tuple(sorted(seat for seat, _ in played.most_common(self.players))), self.players)

    @property
    def left(self) -> Counts:
        seats, left = self.seats, [cards - 1 for cards in self.rules.dealt(self.players)]
        for entry in self.entries:
            if isinstance(entry, Shed) and entry.move.seat and not entry.lifted:
                left[seating.nearest(entry.move.seat, seats)] -= 1
            elif isinstance(entry, _Transfer):
                for seat, cards in entry.shed.items():
                    left[seating.nearest(seat, seats)] -= cards
        return tuple(left)

    @property
    def out(self) -> str | None:
        """Who has no card left by the plain count, unless their last was a foul."""
        seats, left = self.seats, self.left
        last = {seating.nearest(c.move.seat, seats): c for c in self.cards if c.move.seat and not c.lifted}
        gone = [player for player, card in last.items() if left[player] <= 0 and not card.illegal]
        return seats[min(gone, key=lambda player: last[player].move.t)] if gone else None

    def blind(self, t: float, for_s: float) -> None:
        """The table was out of sight until `t`."""
        self.entries.append(_Blind(t, min(12, max(1, round(3 * for_s)))))

    def penalise(self, t: float, seat: str | None) -> None:
        """For a foul, if that is the house rule."""
        if seat and self.rules.foul == "penalty":
            seats = self.seats
            giver = (seating.nearest(seat, seats) + 1) % self.players
            cards = max(0, min(self.rules.penalty_cards, self.left[giver] - 1))
            self.entries.append(_Transfer(t, {seats[giver]: cards, seat: -cards}))

    def after_a_stall(self) -> Literal["draw-pile", "hand", "tie"]:
        left = self.left
        if all(cards == 1 for cards in left):
            return "tie"
        return "hand" if any(cards <= HAND_SIZE for cards in left) else "draw-pile"

    def tally(self, quiet_s: float, usual_gap_s: float, stop: Stop, left: Counts | None = None) -> Tally:
        """The likeliest result, once no card has come for `quiet_s`."""
        thinking = max(_STUCK, math.exp(-max(quiet_s, 0.0) / max(usual_gap_s, 0.5)))
        going_on = {"quiet": thinking, "gathered": _GIVEN_UP, "recording-ended": _GIVEN_UP + _CUT_OFF * thinking}[stop]
        stalled = stop != "quiet" and quiet_s >= _STALLED_S
        unseen_last = self._error_rates()[0] + _SLIP * (quiet_s < _STALLED_S)
        still = Stillness(going_on, unseen_last / self.players, stalled, waiting=stop == "quiet")
        about, lines = zip(*self._lines(), strict=True) if self.entries else ((), ())
        outcome = _outcome(tuple(cards - 1 for cards in self.rules.dealt(self.players)), lines, still, left)
        chances, seats = dict(outcome.chances), self.seats
        last = max((c for c in self.cards if c.move.seat and not c.lifted), key=lambda c: c.move.t, default=None)
        guess: counting.Label = ("unfinished", None)
        if last and last.move.seat and not last.illegal and stop != "quiet":  # Play stops with the winner's card.
            player = seating.nearest(last.move.seat, seats)
            guess = ("win", player) if self.out or self.left[player] <= min(_WITHIN_REACH, len(lines) // 8) else guess
        unexplained = 1 - sum(chances.values())
        result, winner = max({guess, *chances}, key=lambda k: (chances.get(k, 0.0) + unexplained * (k == guess), k[0]))
        chance = chances.get((result, winner), 0.0) + unexplained * ((result, winner) == guess) * (
            _LAST_PLAYER_WON if result == "win" else 1.0
        )
        if result == "win" and left is None:  # Where most seats are in doubt, two players may be mixed up altogether.
            chance *= _kept_track([card.move.seat_chance for card in self.cards if card.move.seat and card.timed])
        elif result == "unfinished" and left is None:  # Where many landings are, whole runs of cards go unnoticed.
            chance *= _kept_track([1.0 if card.confirmed else card.move.direct for card in self.cards])
        return Tally(result, None if winner is None else seats[winner], chance, outcome, lines, about)

    def was_over(self, gap_s: float, usual_gap_s: float) -> float:
        """The chance that the game had ended, given that another card shows after this gap."""
        won = self.tally(gap_s, usual_gap_s, "quiet").outcome.won
        over = won * _GATHERING_SHOWS
        return over / (over + 1 - won)

    def _error_rates(self) -> tuple[float, float]:
        """How often, in this game, a card goes unnoticed and a seat is wrong, beyond the doubt that was stated."""
        moves = [card.move for card in self.cards]
        landings = sum(1 - card.move.direct for card in self.cards if not card.confirmed)
        seats = sum(1 - move.seat_chance for move in moves if move.seat and move.sighting.quad)
        return _SLIP + _UNNOTICED * landings / max(len(moves), _FEW), _SLIP + _MISPLACED * seats / max(len(moves), _FEW)

    def _covered_at_once(self) -> tuple[dict[Key, Key], tuple[float, float]]:
        """For each card that was missed because the next came at once, that next one; and `Line.covers` for it.

        One hand cannot lay two cards so quickly. The cards that were seen tell how often this table uses two.
        """
        cards = sorted((card for card in self.cards if not card.lifted), key=lambda card: (card.key.pile, card.move.t))
        pairs = [(a, b) for a, b in pairwise(cards) if a.key.pile == b.key.pile]
        quick = [(a.move, b.move) for a, b in pairs if a.timed and b.timed and b.move.t - a.move.t < _AT_ONCE_S]
        same = [a.seat == b.seat for a, b in quick if min(a.seat_chance, b.seat_chance) > SEAT_ABOVE]
        again = (sum(same) + 0.4) / (len(same) + 3)
        covering, free_t = dict[Key, Key](), -math.inf
        for a, b in sorted(pairs, key=lambda pair: pair[0].move.t):
            if not (a.timed or a.move.seat) and free_t <= a.move.t < b.move.t < a.move.t + _AT_ONCE_S:
                covering[a.key], free_t = b.key, b.move.t
        return covering, ((1 - again) * self.players / (self.players - 1), again * self.players)

    def _lines(self) -> list[tuple[tuple[Key, str] | None, Line]]:
        lines: list[tuple[tuple[Key, str] | None, Line]] = []
        seats, before_t, (unnoticed, misplaced) = self.seats, -1e9, self._error_rates()
        covering, factors = self._covered_at_once()
        for entry in sorted(self.entries, key=lambda entry: entry.move.t if isinstance(entry, Shed) else entry.t):
            if isinstance(entry, _Blind):
                lines += [(None, self._unseen(0.5, may_win=1.0))] * entry.cards
            elif isinstance(entry, _Transfer):
                moved = {seating.nearest(seat, seats): cards for seat, cards in entry.shed.items()}
                lines.append((None, Line((Way(tuple(moved.get(p, 0) for p in range(self.players)), 1.0),))))
            else:
                unseen = entry.move.unseen + unnoticed * (not entry.confirmed)
                lines.append(((entry.key, "unseen"), self._unseen(min(unseen, 0.99), may_win=1.0)))
                if not entry.lifted:
                    line = self._card(entry, seats, entry.move.t - before_t, misplaced)
                    covers = factors if entry.key in covering.values() else None
                    lines.append(((entry.key, "card"), replace(line, covered=entry.key in covering, covers=covers)))
                before_t = entry.move.t
        return lines

    def _unseen(self, chance: float, may_win: float) -> Line:
        ways = (Way(one(self.players, player), chance / self.players) for player in range(self.players))
        return Line((*ways, Way(one(self.players, None), 1 - chance)), may_win)

    def _card(self, card: Shed, seats: Sequence[str], gap_s: float, misplaced: float) -> Line:
        """Its ways are that each player laid it, and last that nobody did."""
        move, players = card.move, self.players
        played = 1.0 if card.confirmed else max(0.0, move.played - _SLIP)
        shares = [1 / players] * players
        if move.seat:
            right = move.seat_chance * (1 - misplaced * (move.seat_chance < 1))
            shares = [(1 - right) / (players - 1)] * players
            shares[seating.nearest(move.seat, seats)] = right
        ways = [Way(one(players, player), played * share) for player, share in enumerate(shares)]
        late = _LAID_AFTERWARDS * (_LEFT_THERE if card.confirmed else 1)
        late += _RACED * math.exp(-((gap_s * card.timed / _REACTION_S) ** 2))
        late = 1.0 if card.added else max(late, 1 - played)  # People add a card whether or not it came in time.
        return Line((*ways, Way(one(players, None), 1 - played)), float(not card.illegal), late)


def _kept_track(chances: Sequence[float]) -> float:
    return max(0.0, 1 - _LOST_TRACK * ((len(chances) - sum(chances)) / max(len(chances), _FEW)) ** 3)


_outcome = lru_cache(maxsize=16)(counting.outcome)


@lru_cache
def _seating(seen: tuple[str, ...], players: int) -> tuple[str, ...]:
    return tuple(seating.arranged(seen, players))
