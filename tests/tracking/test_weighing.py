"""The sum of the signs, and the fit behind its weights."""

import numpy as np
import pytest
from scipy.special import expit

from benchmark.games import easy
from fixtures.script import Act
from referee.game.cards import Card
from referee.tracking.signs import Signs
from referee.tracking.weighing import most_spotted
from training import weighing

PLAIN = Signs(pictures_doubt=-4, log_unseen_s=-1.5)
OLD, HIDDEN, NEW, OTHER = (Card(count, "red", "star") for count in range(1, 5))


def test_a_plain_play_may_be_a_foul():
    assert most_spotted(PLAIN) > 0.5


@pytest.mark.parametrize("name", Signs._fields)
def test_every_sign_adds_to_the_doubt(name):
    assert most_spotted(PLAIN._replace(**{name: getattr(PLAIN, name) + 0.1})) < most_spotted(PLAIN)


def test_faint_signs_forbid_together_what_none_forbids_alone():
    faint = {"pictures_doubt": 0, "other_hand": 0.5, "arm_late_s": 0.3, "came_twice": 1}
    assert all(most_spotted(PLAIN._replace(**{name: value})) > 0 for name, value in faint.items())
    assert most_spotted(PLAIN._replace(**faint)) == 0


def test_the_fit_finds_the_signs_that_matter_and_gives_none_a_negative_weight():
    rng = np.random.default_rng(0)
    values = rng.normal(0, 2, (4000, len(weighing.NAMES)))
    honest = rng.random(4000) < expit(values[:, 0] - 0.3 * values[:, 1] - 2)
    weights = weighing.fit([weighing.Case(tuple(row), not y, 1) for row, y in zip(values, honest, strict=True)])
    first, second, *rest = (weights[name] for name in weighing.NAMES)
    assert (first, second, weights["bias"]) == (pytest.approx(1, abs=0.15), 0, pytest.approx(-2, abs=0.3))
    assert max(rest) < 0.1


def play(t, card, on):
    return Act("play", t, 0, 0, card, on)


@pytest.mark.parametrize(
    "acts, truth",
    [
        ([play(5, NEW, OLD)], (True, 0.07)),
        ([play(4.9, HIDDEN, OLD), play(5, NEW, HIDDEN)], (False, 0.04)),
        ([play(4.5, HIDDEN, OLD), play(5, NEW, HIDDEN)], (False, 0.55)),
        ([Act("feint", 5, 0, 0, NEW)], (False, 1)),
        ([play(1, OLD, NEW)], (False, 0.55)),
        ([play(5, OTHER, OLD)], None),
    ],
    ids=["direct", "no time to see it", "time to see it", "a feint", "a lower card", "misread"],
)
def test_each_change_is_labelled_from_the_script(acts, truth):
    assert weighing.truth_of(acts, NEW, OLD, 4.4, 5.2) == truth


def test_a_filmed_game_yields_cases_of_both_kinds():
    cases = weighing.watch(easy(1, deal=(5, 5)))
    assert {case.direct for case in cases} == {True, False}
    assert {len(case.values) for case in cases} == {len(weighing.NAMES)}
