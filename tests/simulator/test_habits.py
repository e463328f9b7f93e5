"""The habits of home in a script, and the movements made of them. None of this needs OpenGL."""

import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from fixtures.art import EDITIONS
from fixtures.demo import TRUTH
from fixtures.depth.film import DepthFilm
from fixtures.depth.players import held_pose
from fixtures.depth.tracks import BRAKING, Track
from fixtures.script import Habits, play_out, printing
from fixtures.truth import Witness, script_of
from fixtures.variety import KINDS, varied


def scripted(seed, deal=(30, 30), **habits):
    rng = np.random.default_rng(seed)
    return play_out(printing(*map(str.split, EDITIONS["classic"]), rng), deal, Habits(**habits), rng)


def plays(script):
    return [act for act in script.acts if act.kind == "play"]


@pytest.mark.parametrize("seed", range(20))
def test_a_game_with_every_habit_obeys_the_rules_in_the_order_that_cards_land(seed):
    setup = varied(seed, KINDS[seed % 2])
    script = scripted(seed, setup.deal, **vars(setup.habits))
    piles = [[card] for card in script.opening]
    for act in sorted(script.acts, key=lambda act: act.t):
        if act.kind == "takeback":
            assert piles[act.pile].pop() == act.card
        elif act.kind in ("play", "reset"):
            assert act.on == piles[act.pile][-1]
            if act.kind == "play" and act.foul != "wrong-pile":
                assert act.card.matches(act.on) == (act.foul is None)
            piles[act.pile].append(act.card)
    assert max(Counter(card for pile in piles for card in pile).values()) == 1


def test_each_player_keeps_their_own_pace():
    seats = Counter(act.seat for seed in range(5) for act in plays(scripted(seed, paces_s=(6, 0.8))))
    assert seats[1] > 2 * seats[0] > 0


def test_at_a_slow_table_a_foul_follows_as_long_a_pause_as_a_legal_play():
    pauses = {True: [], False: []}
    for seed in range(20):
        for before, act in pairwise(plays(scripted(seed, paces_s=(5, 5), fouls=0.15, takebacks=0))):
            pauses[bool(act.foul)].append(act.t - before.t)
    assert np.median(pauses[True]) == pytest.approx(np.median(pauses[False]), rel=0.25)


def test_only_a_two_handed_player_lands_two_cards_at_once():
    acts = plays(scripted(1, paces_s=(1.5, 1.5), two_hands=(0.8, 0)))
    at_once = [(a, b) for a, b in pairwise(acts) if a.seat == b.seat and b.t - a.t < 0.25]
    assert at_once
    assert all(a.seat == 0 and a.hand != b.hand for a, b in at_once)


def test_players_who_notice_a_foul_stop():
    pairs = pairwise(plays(scripted(2, paces_s=(0.6, 0.6), fouls=0.2, takebacks=0, stops=1)))
    assert min(after.t - act.t for act, after in pairs if act.foul) > 1


def test_a_truth_gives_its_script_back():
    events = json.loads(TRUTH.read_text())[1:]
    retold = Witness(script_of(json.loads(TRUTH.read_text())), 30).events()
    seen = dict.fromkeys(("plain", "fair", "clear_at"))
    assert [event | seen for event in retold] == [event | seen for event in events]


def test_a_track_that_is_interrupted_stops_where_it_is():
    track = Track(0, (0, 0, 0))
    track.to(1, (100, 0, 0), BRAKING)
    assert track.hold(0.5)[0] == track.at(9)[0] == 75
    assert track.still(0.5, 9)
    assert not track.still(0.2, 0.3)


@pytest.mark.parametrize("seed", range(8))
def test_a_card_leaves_its_hand_without_a_jump_and_lands_on_time_on_its_own_pile(seed):
    film = DepthFilm(seed, varied(seed, "harsh"))
    played = [loose for loose in film.moves.loose if loose.hand and loose.pile is not None]
    assert len(played) == sum(act.kind in ("play", "reset") for act in film.script.acts)
    for loose in played:
        act, last = film.script.acts[loose.label - 1], loose.begins - 1e-6
        in_hand = held_pose(loose.hand.at(last), loose.hand.carry(last).spin)
        assert in_hand == pytest.approx(loose.track.at(loose.begins), abs=0.5)
        assert loose.lands == act.t
        rest_mm = loose.track.values[1 + (loose.begins < act.t)][:2]
        assert np.linalg.norm(np.array(film.homes) - rest_mm, axis=1).argmin() == act.pile
