import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.game.bracket import knockout, round_name


def play_out(entrants, rng, leaving=0.0):
    """Plays one ready match at a time, in any order, as tables would."""
    winners, withdrawn = {}, []
    while True:
        rounds = knockout(entrants, lambda *pair: winners.get(frozenset(pair)), withdrawn)
        waiting = [each for pairings in rounds for each in pairings if each.winner is None]
        if not waiting:
            return rounds, winners, withdrawn
        staying = [name for each in waiting for name in each.players if name and name not in withdrawn]
        if rng.random() < leaving:
            withdrawn.append(rng.choice(staying))
        else:
            pair = rng.choice([each.players for each in waiting if None not in each.players])
            winners[frozenset(pair)] = rng.choice(pair)


def check(entrants, rounds):
    matches = [each for pairings in rounds for each in pairings if not each.bye]
    byes = Counter(each.winner for pairings in rounds for each in pairings if each.bye)
    (final,) = rounds[-1]
    losers = [name for match in matches for name in match.players if name != match.winner]
    assert len(matches) == len(entrants) - 1
    assert sorted([*losers, final.winner]) == sorted(entrants)  # Everyone but the champion loses exactly once.
    assert set(byes.values()) <= {1}
    assert set(byes) == set(entrants[: 2 ** len(rounds) - len(entrants)])
    assert len({frozenset(match.players) for match in matches}) == len(matches)
    assert 2 ** (len(rounds) - 1) < len(entrants) <= 2 ** len(rounds)


@pytest.mark.parametrize("size", range(4, 65))
def test_every_size_has_one_champion_one_match_fewer_than_entrants_and_at_most_one_bye_each(size):
    entrants = [f"P{n}" for n in range(size)]
    for seed in range(3):
        rounds, winners, _ = play_out(entrants, random.Random(seed))
        check(entrants, rounds)
        assert len(winners) == size - 1


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.integers(4, 64), st.integers(0, 2**32), st.floats(0.05, 1))
def test_the_same_holds_whoever_withdraws_and_whenever(size, seed, leaving):
    entrants = [f"P{n}" for n in range(size)]
    rounds, _, withdrawn = play_out(entrants, random.Random(seed), leaving)
    check(entrants, rounds)
    assert rounds[-1][0].winner not in withdrawn


def test_the_first_two_entrants_can_meet_only_in_the_final():
    assert knockout("ABCDEFGHIJK", min)[-1][0].players == ("A", "B")


def test_of_two_who_withdraw_the_later_goes_through_and_forfeits_the_next_match():
    semis, (final,) = knockout("ABCD", lambda *pair: "B" if "C" in pair else None, withdrawn=["D", "A"])
    assert (semis[0].winner, semis[0].walkover, final.winner, final.walkover) == ("A", True, "B", True)


def test_rounds_are_named_from_the_final_backwards():
    assert [round_name(n, 5) for n in range(5)] == ["Round 1", "Round 2", "Quarter-final", "Semi-final", "Final"]
