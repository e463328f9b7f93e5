"""However honest players mix plays, thinking and resets, nobody is accused."""

import random

import pytest

from referee.game.cards import Card
from referee.game.resolve import resolve
from tests.game.scripts import calls, follow, put

DECK = [
    Card(count, color, shape)
    for count in range(1, 6)
    for color in ("red", "yellow", "green", "blue", "gray", "brown")
    for shape in ("star", "triangle", "moon", "bolt", "drop", "flower")
]
SEATS = {2: ("bottom", "top"), 3: ("bottom", "top-left", "top-right")}


def honest_game(seed):
    rng = random.Random(seed)
    seats, deck = SEATS[rng.choice([2, 2, 3])], rng.sample(DECK, len(DECK))
    tops = [deck.pop() for _ in seats]
    opening, moves, t = tuple(map(str, tops)), [], 0.0

    def lay(seat, pile, matching):
        tops[pile] = next(card for card in deck if card.matches(tops[pile]) == matching)
        deck.remove(tops[pile])
        name, seat_chance = rng.choices([tops[pile], ""], [9, 1])[0], rng.choice([0.95, 0.999, 0.999])
        decided = t + rng.choice([0.2, 0.2, 1.2])
        moves.append(put(f"{t} {seat} {pile} {name}", played=0.999, seat_chance=seat_chance, decided=decided))

    for _ in range(12):
        if rng.random() < 0.3:
            dawdling = rng.random() < 0.2  # The alarm has sounded by then, so they may take their time.
            t += 200 if dawdling else rng.uniform(2, 7)
            for seat, pile in zip(*(rng.sample(each, len(seats)) for each in (seats, range(len(seats)))), strict=True):
                lay(seat, pile, matching=rng.random() < 0.3)
                t += rng.uniform(0.05, 5 if dawdling else 1.5 / (len(seats) - 1))
        else:
            t += rng.choice([rng.uniform(0.2, 1.5), rng.uniform(1.5, 7)])
            lay(rng.choice(seats), rng.randrange(len(seats)), matching=True)
    return follow(*moves, tops=opening, until=t + 3, quick=rng.random() < 0.7)


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_no_mix_of_pauses_and_resets_accuses_anyone(first_seed):
    for seed in range(first_seed, first_seed + 50):
        events, follower = honest_game(seed)
        assert "illegal" not in [getattr(event, "verdict", None) for event in events], seed
        assert not resolve(follower.record).fouls, seed


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("2 red drop", ["stall", "legal", "reset", "reset"]),
        ("3 red drop", ["stall", "reset", "reset", "illegal"]),
    ],
)
def test_a_card_after_the_alarm_may_be_a_play_before_the_true_stall_but_not_if_it_matches_nothing(first, expected):
    assert calls(f"5 top 0 {first}", "8 bottom 1 4 blue bolt", "8.5 top 0 1 gray moon", until=11) == expected


def test_a_foul_after_a_slow_reset_is_still_called():
    moves = "5 top 0 2 red drop", "8 bottom 1 4 blue bolt", "8.5 bottom 0 1 gray moon"
    assert calls(*moves, until=11) == ["stall", "legal", "reset", "illegal"]
