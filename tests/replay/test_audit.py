"""The stall audit, against games in which every hand is known."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import pytest

from referee.game.audit import audit
from referee.game.cards import Card
from referee.game.moves import Blackout, Placement, Removal, Sighting
from referee.game.rules import Rules
from referee.game.statements import AddCard, Stuck
from tests.replay.scripts import finished, opening, put

COLORS = ["red", "yellow", "green", "blue", "gray", "brown"]
SHAPES = ["star", "triangle", "moon", "bolt", "drop", "flower"]
SEATS = {2: ("bottom", "top"), 3: ("bottom", "top-left", "top-right")}
START = opening("1 red star", "2 blue moon")
RESET = [Stuck(5), put(6, "bottom", 0, "3 green drop"), put(6.2, "top", 1, "4 gray bolt")]


def proofs(moves, rules=None):
    (stall,) = audit(finished(moves, rules))
    return [(proof.seat, proof.because, *(str(laid.card) for laid in proof.cards)) for proof in stall.proofs]


def test_the_first_card_after_a_reset_was_in_the_hand():
    assert proofs([START, *RESET, put(7, "top", 0, "3 red flower")]) == [("top", "next-card", "3 red flower")]


def test_the_second_card_may_have_been_drawn():
    assert proofs([START, *RESET, put(7, "top", 0, "3 gray flower"), put(8, "top", 0, "3 red flower")]) == []


def test_a_reset_card_from_the_draw_pile_proves_nothing():
    assert proofs([START, Stuck(5), put(6, "bottom", 0, "3 green drop"), put(6.2, "top", 1, "4 red bolt")]) == []


def test_a_reset_card_from_the_hand_does():
    moves = [
        START,
        Stuck(5),
        put(6, "bottom", 0, "3 green drop"),
        put(6.2, "top", 1, "4 red bolt"),
        put(7, "top", 0, "3 gray drop"),
    ]
    assert proofs(moves, Rules(deal=(4, 3))) == [("top", "reset-from-hand", "4 red bolt")]


def test_with_the_count_unknown_the_reset_may_have_come_from_either():
    assert proofs([replace(START, fresh=False), *RESET, put(7, "top", 0, "3 red flower")]) == []


@pytest.mark.parametrize(
    "upset",
    [
        put(6.8, None, 1, None),
        put(6.8, "bottom", 1, "4 gray drop", seat_chance=0.6),
        Blackout(6.8, 6.8),
        AddCard(6.8, 6.8, 1, "top"),
    ],
    ids=["unseen card", "unsure seat", "blackout", "added card"],
)
def test_nothing_is_proved_past_a_card_that_may_have_been_theirs(upset):
    assert proofs([START, *RESET, upset, put(7.5, "top", 0, "3 red flower")]) == []


def test_nothing_is_proved_from_a_doubtful_reading():
    assert proofs([START, *RESET, put(7, "top", 0, {"3 red flower": 0.9, "3 brown flower": 0.1})]) == []


def simulate(rng, deal):
    """Careless players, who overlook cards and foul. Gives the moves, and who held what that was playable when."""
    deck = rng.sample([Card(*parts) for parts in itertools.product(range(1, 6), COLORS, SHAPES)], sum(deal))
    seats, players = SEATS[len(deal)], range(len(deal))
    stocks = [[deck.pop() for _ in range(cards)] for cards in deal]
    tops, hands = [stock.pop() for stock in stocks], [[] for _ in deal]
    moves, held, t = [opening(*tops, fresh=rng.random() < 0.85)], {}, 0.0

    def lay(player, pile, card, after_s):
        nonlocal t
        t, tops[pile] = t + after_s, card
        moves.append(put(t, seats[player], pile, card))

    while True:
        for hand, stock in zip(hands, stocks, strict=True):
            hand += [stock.pop() for _ in range(min(3 - len(hand), len(stock)))]
        if not all(hands):
            return moves, held
        piles = [(p, (p + 1) % len(deal)) for p in players]
        plays = [(p, pile, card) for p in players for pile in piles[p] for card in hands[p] if card.matches(tops[pile])]
        held[round(t, 3)] = {(seats[p], card) for p, _, card in plays}
        if plays and rng.random() < 0.8:
            player, pile, card = rng.choice(plays)
            hands[player].remove(card)
            lay(player, pile, card, rng.choice([0.8] * 8 + [2.5, 5]))
        elif rng.random() < 0.15:
            player = rng.choice(players)
            pile, before = piles[player][0], list(tops)
            lay(player, pile, rng.choice(hands[player]), 0.8)
            held[round(t, 3)], t, tops = set(), t + 0.9, before
            moves.append(Removal(t, t, pile, None))
        elif all(len(hand) == 1 for hand in hands):
            return moves, held
        else:
            sources = stocks if all(stocks) else hands
            waits = rng.choice([(2.5, 0.3, 0.3), (5, 0.3, 0.3), (5, 2.5, 0.3)])
            moves += [Stuck(t + 4)] if waits[0] == 5 else []
            for player, wait_s in zip(rng.sample(players, len(deal)), waits, strict=False):
                lay(player, player, sources[player].pop(rng.randrange(len(sources[player]))), wait_s)


def blur(rng, moves, seats):
    """What a camera makes of them: some cards unread, some seats unknown, and some wrong but marked unsure."""
    for move in moves:
        if isinstance(move, Placement) and rng.random() < 0.06:
            faults = ({"sighting": Sighting()}, {"seat": None}, {"seat": rng.choice(seats), "seat_chance": 0.6})
            move = replace(move, **rng.choice(faults))
        yield move


@pytest.mark.parametrize("deal", [(30, 30), (34, 26), (12, 7), (20, 20, 20)])
@pytest.mark.parametrize("blurred", [False, True])
def test_every_proof_is_true_of_the_hidden_hands(deal, blurred):
    rules, kinds, innocent = Rules(deal=deal), Counter(), 0
    for seed in range(30):
        rng = random.Random(seed)
        moves, held = simulate(rng, deal)
        moves = list(blur(rng, moves, SEATS[len(deal)])) if blurred else moves
        for stall in audit(finished(moves, rules)):
            truth = held.get(round(stall.from_t, 3), set())
            innocent += not truth
            for proof in stall.proofs:
                assert any((proof.seat, laid.card) in truth for laid in proof.cards), (
                    seed,
                    stall.from_t,
                    proof.because,
                )
                kinds[proof.because] += 1
    assert kinds["next-card"] >= 5 and innocent >= 2, "the games must hold both sorts of stall"
