"""Simulated players who hear the calls. The benchmark plays many more games, and films some."""

import shutil
from collections import Counter

import pytest

from benchmark import hearing
from referee.languages import LANGUAGES


def test_after_each_stop_the_piles_and_the_counts_are_right_and_the_lifting_accuses_nobody():
    outcomes = [hearing.play(seed, (15, 15)) for seed in range(12)]
    counts = sum((outcome.counts for outcome in outcomes), Counter())
    assert counts["right"] == counts["stops"] - counts["won meanwhile"] >= 12
    assert (counts["winners right"], counts["accused"]) == (12, 0)
    assert {said for outcome in outcomes for said in outcome.in_play} <= set(hearing.calls_in_play())


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_that_is_said_during_play_is_long(language):
    """These are the lengths of the sound, which do not depend on the machine."""
    lengths_s = {call: hearing.spoken_s(call, language) for call in set(hearing.calls_in_play())}
    assert {call for call, seconds in lengths_s.items() if not 0.1 < seconds <= hearing.LONGEST_S} == set()
