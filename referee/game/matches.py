"""A match: several games between the same players, with the score carried from one to the next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from referee.messages import _, ngettext

MOST_GAMES = 99


@dataclass(frozen=True)
class Length:
    """`best-of` stops when someone has won more than half of `games`; `most-wins` plays them all."""

    kind: Literal["best-of", "most-wins"]
    games: int

    def __post_init__(self) -> None:
        if self.kind not in ("best-of", "most-wins"):
            raise ValueError(f"A match is best-of or most-wins, not {self.kind!r}.")
        if not 1 <= self.games <= MOST_GAMES:
            raise ValueError(_("A match has from 1 to {most} games, not {games}.", most=MOST_GAMES, games=self.games))
        if self.kind == "best-of" and self.games % 2 == 0:
            raise ValueError(
                _("Best of {games} could end level. Choose an odd number, or most wins.", games=self.games)
            )

    def __str__(self) -> str:
        if self.kind == "best-of":
            return _("best of {games}", games=self.games)
        return ngettext("most wins in {n} game", "most wins in {n} games", self.games)

    def over(self, wins: Sequence[int]) -> bool:
        """A match that is level after its last game goes on until someone leads."""
        first, second = sorted(wins, reverse=True)[:2]
        if self.kind == "best-of":
            return first > self.games // 2
        return sum(wins) >= self.games and first > second


@dataclass(frozen=True)
class Score:
    wins: tuple[int, ...]
    ties: int = 0
    winner: str | None = None

    @property
    def games(self) -> int:
        return sum(self.wins) + self.ties


def score(length: Length, players: Sequence[str], winners: Iterable[str | None]) -> Score:
    """`winners` has each game's winner in order, and None for a tie, which is played again.

    Games after the deciding one do not count.
    """
    wins, ties = [0] * len(players), 0
    for winner in winners:
        if winner is None:
            ties += 1
            continue
        wins[players.index(winner)] += 1
        if length.over(wins):
            return Score(tuple(wins), ties, players[wins.index(max(wins))])
    return Score(tuple(wins), ties)
