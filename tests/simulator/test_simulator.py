from collections import Counter
from itertools import pairwise, takewhile

import numpy as np
import pytest

from benchmark.causes import upper_bound
from benchmark.games import deal_as_told, easy, mixed
from benchmark.scoring import score_game
from benchmark.stages import verdicts
from fixtures.art import EDITIONS
from fixtures.film import Film
from fixtures.script import Act, Habits, Script, play_out, printing
from fixtures.stills import busy_table
from fixtures.truth import Witness
from referee.game.cards import Card


def scripted(seed, deal, **habits):
    rng = np.random.default_rng(seed)
    return play_out(printing(*map(str.split, EDITIONS["classic"]), rng), deal, Habits(**habits), rng)


def test_racing_players_go_for_one_pile_far_more_often():
    def close_calls(races):
        pairs = (pair for seed in range(8) for pair in pairwise(scripted(seed, (30, 30), races=races).acts))
        return sum(a.pile == b.pile and a.seat != b.seat and b.t - a.t < 0.55 for a, b in pairs)

    assert close_calls(0.7) > 1.5 * close_calls(0) > 0


@pytest.mark.parametrize("races", [0, 0.7])
@pytest.mark.parametrize("seed", range(12))
def test_a_scripted_game_obeys_the_rules(seed, races):
    deal = [(30, 30), (20, 20, 20)][seed % 2]
    script = scripted(seed, deal, races=races)
    piles, shed = [[card] for card in script.opening], Counter()
    for act in script.acts:
        if act.kind == "takeback":
            assert piles[act.pile].pop() == act.card
            shed[act.seat] -= 1
        elif act.kind in ("play", "reset"):
            if act.kind == "play" and act.foul != "wrong-pile":
                assert act.card.matches(piles[act.pile][-1]) == (act.foul is None)
            piles[act.pile].append(act.card)
            shed[act.seat] += 1
    assert max(Counter(card for pile in piles for card in pile).values()) == 1
    assert max(shed.values()) == deal[0] - (2 if script.winner is None else 1)


@pytest.mark.parametrize("seed", [2135, 2191])
def test_the_first_card_on_the_third_pile_is_drawn_over_the_opening_card(seed):
    film = Film(*mixed(seed))
    first = film.script.acts[0]
    assert (first.kind, first.pile) == ("play", 2)
    for _ in takewhile(lambda frame: frame[0] < first.t + 0.7, film.frames(first.t)):
        pass
    assert next(event for event in film.truth() if event["event"] == "play")["plain"]


def test_a_seed_always_gives_the_same_picture():
    assert np.array_equal(busy_table(3).bgr, busy_table(3).bgr)
    assert not np.array_equal(busy_table(3).bgr, busy_table(4).bgr)


@pytest.mark.parametrize("seed", range(6))
def test_given_the_truth_the_judge_accuses_nobody_and_clears_every_legal_play(seed):
    score = verdicts(seed)
    assert score.counts["accused"] == score.counts["excused"] == 0
    assert score.share("cards") == 1
    assert score.share("cleared") > 0.95


def test_scoring_notices_an_accusation_and_a_phantom():
    card, pile = {"count": 1, "color": "red", "shape": "star"}, {"x": 0, "y": 0, "within": 9}
    start = {"event": "start", "t": 0, "piles": [pile | {"card": card}]}
    true = {"event": "play", "t": 1, "pile": 0, "seat": 0, "card": card, "verdict": "legal", "fair": False}
    said = [dict(start), true | {"verdict": "illegal", "seat": "top"}, true | {"t": 5, "seat": "top"}]
    score = score_game([start, true], said)
    assert (score.counts["accused"], score.counts["phantoms"]) == (1, 1)


@pytest.mark.parametrize("fair", [False, True])
def test_scoring_tells_whether_an_unverified_play_was_in_sight(fair):
    card, pile = {"count": 1, "color": "red", "shape": "star"}, {"x": 0, "y": 0, "within": 9}
    start = {"event": "start", "t": 0, "piles": [pile | {"card": card}]}
    true = {"event": "play", "t": 1, "pile": 0, "seat": 0, "card": card, "verdict": "legal", "reason": None}
    score = score_game([start, true | {"fair": fair}], [dict(start), true | {"verdict": "unverified"}])
    assert (score.counts["unverified"], score.counts["unverified in sight"]) == (1, fair)


def test_a_card_that_only_a_takeback_uncovers_was_not_in_plain_sight():
    first, raced, foul = Card(1, "red", "star"), Card(2, "red", "moon"), Card(3, "blue", "drop")
    acts = [Act("play", 2, 0, 0, raced, first), Act("play", 2.1, 0, 1, foul, raced, "no-match")]
    witness = Witness(Script([first, first], [*acts, Act("takeback", 4, 0, 1, foul)]), 15)
    for t, act in ((3, 1), (3.2, 1), (5, 0), (5.2, 0)):
        witness.saw(t, act, 1)
    assert [(event["plain"], event["fair"]) for event in witness.events()[:2]] == [(False, False), (True, False)]


@pytest.mark.parametrize("pause_s, partner, asked", [(3, 1, 0), (1, 1, 1), (3, 0, 1)])
def test_a_foul_that_the_rulings_take_for_a_reset_counts_only_among_all_fouls(pause_s, partner, asked):
    card, pile = {"count": 1, "color": "red", "shape": "star"}, {"x": 0, "y": 0, "within": 9}
    start = {"event": "start", "t": 0, "piles": [pile | {"card": card}] * 2}
    foul = {"event": "play", "t": pause_s, "pile": 0, "seat": 0, "card": card, "verdict": "illegal", "reason": None}
    other = foul | {"t": pause_s + 1, "pile": 1, "seat": partner, "verdict": "legal", "fair": False}
    score = score_game([start, foul | {"fair": True}, other], [])
    assert (score.asked["fouls"], score.asked["all fouls"]) == (asked, 1)


def test_the_upper_bound_follows_the_poisson_tables():
    assert [upper_bound(failures, 10_000) for failures in (0, 1, 5)] == pytest.approx([3.0e-4, 4.74e-4, 10.51e-4], 0.01)


@pytest.mark.parametrize("seed, told", [(0, (9, 5)), (11, (5, 9))], ids=["opposite", "both on the left"])
def test_the_benchmark_tells_the_deal_clockwise_from_the_bottom(seed, told):
    assert deal_as_told(Film(*easy(seed, deal=(9, 5)))) == told
