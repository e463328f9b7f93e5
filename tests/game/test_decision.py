"""The one decision, from a move's chances."""

import numpy as np
import pytest

from referee.game.cards import Belief, Card
from referee.game.decision import ACCUSE_ABOVE, decide
from referee.game.moves import Placement, Sighting

TOP, LEGAL, FOUL = Card(1, "red", "star"), Card(2, "red", "moon"), Card(3, "blue", "moon")


def decided(card, direct, distinct, caution=None, sure=0.999, matches=Card.matches, **more):
    belief, beneath = Belief(((card, sure),)), Belief(((TOP, 0.999),))
    move = Placement(1, 1, 0, "top", Sighting(belief), caution=caution, direct=direct, distinct=distinct, **more)
    decision = decide(move, beneath, *belief.chances(beneath, matches), caution)
    return decision.verdict, decision.doubt, decision.check


@pytest.mark.parametrize(
    "card, direct, distinct, expected",
    [
        (LEGAL, 0.99, 0.001, ("legal", None, False)),
        (FOUL, 0.999, 0.999, ("illegal", None, False)),
        (FOUL, 0.8, 0.999, ("unverified", "unseen-card", True)),
        (FOUL, 0.999, 0.8, ("unverified", "lookalike", True)),
        (FOUL, 0.1, 0.999, ("unverified", "unseen-card", False)),
        (LEGAL, 0.5, 0.001, ("unverified", "unseen-card", False)),
    ],
)
def test_it_clears_calls_asks_or_keeps_quiet(card, direct, distinct, expected):
    assert decided(card, direct, distinct) == expected


def test_a_caution_turns_a_foul_into_a_question_and_an_unknown_deck_into_silence():
    assert decided(FOUL, 1, 1, "poor-view") == ("unverified", "poor-view", True)
    assert decided(FOUL, 1, 1, "unfamiliar-deck") == ("unverified", "unfamiliar-deck", False)
    assert decided(LEGAL, 1, 0, "unfamiliar-deck")[0] == "unverified"


def test_a_card_without_a_name_is_never_called_however_unlike_its_pixels():
    assert decided(FOUL, 1, 1, sure=0.5) == ("unverified", "card-unread", True)


def test_a_house_rule_outranks_the_pixels():
    assert decided(FOUL, 1, 1, matches=lambda a, b: True)[0] == "legal"


def test_a_card_that_may_be_on_the_far_pile_is_not_cleared():
    assert decided(LEGAL, 1, 0, far=0.6)[0] == "unverified"


def test_nobody_is_accused_below_the_threshold_and_more_evidence_never_withdraws_a_call():
    for direct, distinct in 1 - np.random.default_rng(0).uniform(0, 0.3, (300, 2)) ** 3:
        called = decided(FOUL, direct, distinct)[0] == "illegal"
        assert called == (direct * distinct > ACCUSE_ABOVE)
