"""Checks the suggested deal by simulation: `python -m benchmark.balance`.

Two simulated players meet with real hands and the real match rule. The club measures their pace over a few even
games and suggests a deal, just as it would for people; then they play many more games with that deal.
"""

import argparse
import random
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from referee.club import history
from referee.club.database import Database
from referee.club.records import Game, Share, new_id, now
from referee.game.cards import Card
from referee.game.rules import HAND_SIZE

EVEN = (30, 30)
_PLAYERS = ("Faster", "Slower")
_DECK = [
    Card(count, f"ink {ink}", f"shape {(ink + count + half * 3) % 6}")
    for count in range(1, 6)
    for ink in range(6)
    for half in (0, 1)
]
_STALL_S = 3.0
_SPREAD = 0.45
"""The standard deviation of the logarithm of a player's time over one card."""


@dataclass(frozen=True)
class Played:
    winner: int | None
    cards: tuple[int, ...]
    seconds: float


def play(deal: tuple[int, int], think_s: tuple[float, float], rng: random.Random) -> Played:
    """Each looks at the piles for a while, and then plays a card if one matches. A stall is reset by the rules."""
    deck = rng.sample(_DECK, len(_DECK))
    own = [deck[: deal[0]], deck[deal[0] : sum(deal)]]  # A hand is the first three cards.
    tops = [cards.pop() for cards in own]

    def options(player: int) -> list[tuple[int, int]]:
        hand = enumerate(own[player][:HAND_SIZE])
        return [(place, pile) for place, card in hand for pile, top in enumerate(tops) if card.matches(top)]

    def after(t: float, player: int) -> float:
        return t + think_s[player] * rng.lognormvariate(0, _SPREAD)

    t, due = 0.0, [after(0, 0), after(0, 1)]
    while all(own):
        if not options(0) and not options(1):
            if all(len(cards) == 1 for cards in own):
                break
            from_hand = any(len(cards) <= HAND_SIZE for cards in own)
            tops = [cards.pop(0 if from_hand else -1) for cards in own]
            t += _STALL_S
            due = [after(t, 0), after(t, 1)]
            continue
        t = min(due)
        player = due.index(t)
        if choices := options(player):
            place, pile = rng.choice(choices)
            tops[pile] = own[player].pop(place)
        due[player] = after(t, player)
    winner = next((player for player, cards in enumerate(own) if not cards), None)
    return Played(winner, tuple(dealt - 1 - len(cards) for dealt, cards in zip(deal, own, strict=True)), t)


def suggested(think_s: tuple[float, float], games: int, rng: random.Random) -> tuple[int, int]:
    """What the club suggests after this many even games."""
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "club.sqlite").writing() as store:
        store.enrol(_PLAYERS)
        for _ in range(games):
            played = play(EVEN, think_s, rng)
            shares = tuple(map(Share, _PLAYERS, EVEN, played.cards))
            winner = None if played.winner is None else _PLAYERS[played.winner]
            store.revise(
                Game(new_id(), now(), None, shares, "win" if winner else "tie", winner, seconds=played.seconds)
            )
        return history.suggest(store, _PLAYERS).deal


def share_won(deal: tuple[int, int], think_s: tuple[float, float], games: int, rng: random.Random) -> float:
    """The first player's share of the games that were not tied."""
    winners = [play(deal, think_s, rng).winner for _ in range(games)]
    return winners.count(0) / (games - winners.count(None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=20, help="pairs of players at each difference in speed")
    parser.add_argument("--measured", type=int, default=10, help="even games that each suggestion rests on")
    parser.add_argument("--games", type=int, default=200, help="games that each pair then plays with each deal")
    options, rng = parser.parse_args(), random.Random(0)
    print("The faster player's share of wins")
    print("quicker by   usual deal   even deal   suggested   worst pair")
    for ratio in (1.0, 1.1, 1.25, 1.5, 2.0, 3.0):
        think_s = 1.0, ratio
        deals = [suggested(think_s, options.measured, rng) for _ in range(options.pairs)]
        shares = [share_won(deal, think_s, options.games, rng) for deal in deals]
        even = share_won(EVEN, think_s, 5 * options.games, rng)
        first, worst = statistics.median_low(deal[0] for deal in deals), max(shares, key=lambda s: abs(s - 0.5))
        print(f"{ratio:9.2f}x {first:9},{sum(EVEN) - first} {even:11.0%} {statistics.mean(shares):11.0%} {worst:12.0%}")


if __name__ == "__main__":
    main()
