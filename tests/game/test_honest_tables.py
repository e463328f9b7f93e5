"""However plays, fouls, pauses and resets are mixed, and in whatever order they are seen, only fouls are called."""

import random
from dataclasses import replace

import pytest

from fixtures.detections import COLORS, SEATS, SHAPES
from referee.game.cards import Card
from referee.game.moves import Placement, Removal
from referee.game.resolve import resolve
from tests.game.scripts import calls, follow, put

DECK = [Card(count, color, shape) for count in range(1, 6) for color in COLORS for shape in SHAPES]


class Table:
    """One card in ten is unread, a seat in three is unsure, and half the cards are reported late."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.seats, self.deck = SEATS[rng.choice([2, 2, 3])], rng.sample(DECK, len(DECK))
        self.tops = [self.deck.pop() for _ in self.seats]
        self.opening, self.moves, self.fouls_t, self.t = tuple(map(str, self.tops)), [], set(), 0.0
        for _ in range(12):
            self.reset() if rng.random() < 0.3 else self.play(foul=rng.random() < 0.2)

    def lay(self, seat, pile, matching):
        rng, t = self.rng, self.t
        self.tops[pile] = card = next(card for card in self.deck if card.matches(self.tops[pile]) == matching)
        self.deck.remove(card)
        seen = {"seat_chance": rng.choice([0.95, 0.999, 0.999]), "decided": t + rng.choice([0.2, 0.2, 1.2, 2])}
        self.moves.append(put(f"{t} {seat} {pile} {card if rng.random() < 0.9 else ''}", played=0.999, **seen))

    def play(self, foul):
        rng, pile = self.rng, self.rng.randrange(len(self.tops))
        self.t += rng.choice([rng.uniform(0.2, 1.5), rng.uniform(1.5, 7)])
        beneath = self.tops[pile]
        self.lay(rng.choice(self.seats), pile, matching=not foul)
        if foul:
            self.fouls_t.add(self.t)
        if foul and rng.random() < 0.6:
            self.t, self.tops[pile] = self.t + rng.uniform(1, 6), beneath
            self.moves.append(Removal(self.t, self.t + 0.2, pile, None))

    def reset(self):
        rng, players = self.rng, len(self.seats)
        dawdling = rng.random() < 0.15  # The alarm has sounded by then, so they may take their time.
        self.t += 200 if dawdling else rng.uniform(2, 7)
        for seat, pile in zip(rng.sample(self.seats, players), rng.sample(range(players), players), strict=True):
            self.lay(seat, pile, matching=rng.random() < 0.3)
            self.t += rng.uniform(0.05, 5 if dawdling else 1.5 / (players - 1))

    def as_reported(self):
        """Each pile's moves keep their order."""
        moves, decided = [], {}
        for move in self.moves:
            decided[move.pile] = max(move.decided, decided.get(move.pile, 0))
            moves.append(replace(move, decided=decided[move.pile]))
        return sorted(moves, key=lambda move: move.decided)

    def called_t(self):
        """At the table, and with hindsight."""
        events, follower = follow(tops=self.opening, quick=self.rng.random() < 0.7)
        moves = self.as_reported()
        for index, move in enumerate(moves):
            quiet_until = min(later.t for later in moves[index:])
            told = replace(move, overtakes=quiet_until < move.t) if isinstance(move, Placement) else move
            events += follower.tick(quiet_until) + follower.feed(told)
        events += follower.tick(self.t + 3)
        called = [event for event in events if getattr(event, "verdict", None) == "illegal"]
        return {foul.t for foul in (*called, *resolve(follower.record).fouls)}


def test_no_mix_of_pauses_and_resets_accuses_an_honest_player():
    fouls = called = 0
    for seed in range(400):
        table = Table(seed)
        called_t = table.called_t()
        assert called_t <= table.fouls_t, seed
        fouls, called = fouls + len(table.fouls_t), called + len(called_t)
    assert called > 0.4 * fouls > 200


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("2 red drop", ["stall", "legal", "reset", "reset"]),
        ("3 red drop", ["stall", "reset", "reset", "question"]),
    ],
)
def test_a_card_after_the_alarm_may_be_a_play_or_a_foul_before_the_true_stall(first, expected):
    assert calls(f"5 top 0 {first}", "8 bottom 1 4 blue bolt", "8.5 top 0 1 gray moon", until=11) == expected


def test_a_foul_after_a_slow_reset_is_still_called():
    moves = "5 top 0 2 red drop", "8 bottom 1 4 blue bolt", "8.5 bottom 0 1 gray moon"
    assert calls(*moves, until=11) == ["stall", "legal", "reset", "illegal"]
