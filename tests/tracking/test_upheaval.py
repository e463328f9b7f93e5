"""Which moves count, from what two piles have lately shown."""

from types import SimpleNamespace

import pytest

from referee.game.cards import Belief, Card
from referee.game.moves import Placement, Removal, Sighting
from referee.tracking.arms import Presence
from referee.tracking.layers import Layer
from referee.tracking.upheaval import Turnover, Upheaval

TOPS = ("2 green star", "5 red moon")
FRESH = "3 red drop"


def belief(card):
    return Belief.of(Card.parse(card))


class Scene:
    """Ten frames a second. A pile is `clear`, `touched` or `pushed` (its top is in sight), `hidden` or `bare`."""

    def __init__(self):
        times = {"clear_at": 0.0, "card_seen_at": 0.0, "pushed_at": -9.0, "hand_at": -9.0, "waiting": None}
        self.piles = [SimpleNamespace(layers=[Layer(None, belief(card))], **times) for card in TOPS]
        self.upheaval, self.t = Upheaval(self.piles), 0.0

    def show(self, first, second, frames=1):
        return [move for _ in range(frames) for move in self._frame((first, second))]

    def turn(self, card, other, brought=True):
        """The first pile gets `card`, or loses its top if that is None."""
        pile, t = self.piles[0], self.t + 0.1
        move = Placement(t, t, 0, "top", Sighting(belief(card))) if card else Removal(t, t, 0, None)
        pile.layers += [Layer(None, belief(card), brought=brought)] if card else []
        return self._frame(("touched", other), Turnover(0, pile.clear_at, [move]))

    def _frame(self, states, *turnovers):
        self.t += 0.1
        for pile, state in zip(self.piles, states, strict=True):
            pile.clear_at = pile.clear_at if state in ("hidden", "bare") else self.t
            pile.card_seen_at = pile.card_seen_at if state == "bare" else self.t
            pile.pushed_at = self.t if state == "pushed" else pile.pushed_at
            pile.hand_at = pile.hand_at if state in ("clear", "bare") else self.t
        return self.upheaval.update(self.t, turnovers, [Presence(p.hand_at, False, 0, -9) for p in self.piles])


@pytest.fixture
def scene():
    return Scene()


@pytest.mark.parametrize("other", ["clear", "hidden"])
def test_a_play_counts_at_once_whatever_a_hand_does_at_the_other_pile(scene, other):
    scene.show("clear", other, 8)
    scene.show("hidden", other, 3)
    assert len(scene.turn(FRESH, other)) == 1


@pytest.mark.parametrize("card, left", [(TOPS[1], "hidden"), (FRESH, "bare")], ids=["known", "misread"])
def test_one_pile_heaped_on_the_other_is_no_play(scene, card, left):
    scene.show("hidden", left, 5)
    assert scene.turn(card, left) + scene.show("clear", "bare", 30) == []


def test_a_card_misread_as_the_other_top_counts_when_that_is_seen_again(scene):
    assert scene.turn(TOPS[1], "hidden") + scene.show("clear", "hidden", 3) == []
    (move,) = scene.show("clear", "clear")
    assert (move.t, move.decided) == pytest.approx((0.1, 0.5))


def test_an_old_card_that_stirring_uncovers_is_no_takeback(scene):
    scene.show("hidden", "hidden", 4)
    assert scene.turn(None, "hidden") + scene.show("touched", "touched", 5) + scene.show("pushed", "bare", 9) == []


def test_a_takeback_beside_a_busy_pile_counts_when_the_hands_have_gone(scene):
    scene.show("hidden", "hidden", 4)
    assert scene.turn(None, "hidden") == []
    assert [type(move) for move in scene.show("clear", "clear", 2)] == [Removal]


def test_a_plain_play_shows_that_the_game_goes_on(scene):
    scene.show("hidden", "hidden", 8)
    assert scene.turn("1 blue bolt", "hidden", brought=False) == []
    assert [move.sighting.belief for move in scene.turn(FRESH, "touched")] == [belief("1 blue bolt"), belief(FRESH)]


def test_piles_are_read_less_often_only_while_all_are_buried(scene):
    scene.show("hidden", "clear", 9)
    assert scene.upheaval.rests_s(scene.t) == [0, 0]
    scene.show("hidden", "hidden", 7)
    assert min(scene.upheaval.rests_s(scene.t)) > 0
