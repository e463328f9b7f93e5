"""A knockout, worked out afresh from its entrants and from who beat whom.

Two entrants can meet in one place only, so a result needs no more than their names. Correcting an early result
therefore rewrites nothing: later results stop counting when their players no longer meet.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from referee.messages import _


@dataclass(frozen=True)
class Pairing:
    """A player is None until the match that supplies them is over. A bye has one player, who is its winner."""

    players: tuple[str | None, ...]
    winner: str | None = None
    walkover: bool = False

    @property
    def bye(self) -> bool:
        return len(self.players) == 1


def knockout(
    entrants: Sequence[str | None], winner_of: Callable[[str, str], str | None], withdrawn: Sequence[str] = ()
) -> list[list[Pairing]]:
    """The rounds, first to last. The first entrants get the byes, and meet as late as they can.

    None among the later entrants leaves that seed empty. `withdrawn` is in the order of leaving. Whoever left first
    loses a match that has no result.
    """

    def meet(first: str | None, second: str | None) -> Pairing:
        if first is None or second is None:
            return Pairing((first, second))
        if winner := winner_of(first, second):
            return Pairing((first, second), winner)
        for gone in withdrawn:
            if gone in (first, second):
                return Pairing((first, second), second if gone == first else first, walkover=True)
        return Pairing((first, second))

    lines = [entrants[seed] if seed < len(entrants) else None for seed in _seeds(len(entrants))]
    pairs = zip(lines[::2], lines[1::2], strict=True)
    rounds = [[meet(high, low) if low else Pairing((high,), high) for high, low in pairs]]
    while len(last := rounds[-1]) > 1:
        rounds.append([meet(upper.winner, lower.winner) for upper, lower in zip(last[::2], last[1::2], strict=True)])
    return rounds


def draw_size(entrants: int) -> int:
    """How many seeds the first round has, byes included."""
    return len(_seeds(entrants))


def _seeds(entrants: int) -> list[int]:
    """Seeds from the top of the draw to the bottom, such as 0 3 1 2."""
    seeds = [0, 1]
    while len(seeds) < entrants:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    return seeds


def round_name(index: int, rounds: int) -> str:
    named = {1: _("Final"), 2: _("Semi-final"), 3: _("Quarter-final")}
    return named.get(rounds - index, _("Round {number}", number=index + 1))
