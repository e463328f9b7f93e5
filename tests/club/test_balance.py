import random

import pytest

from benchmark.balance import EVEN, share_won, suggested
from referee.game.balance import even_deal


def test_the_deal_follows_the_paces_and_uses_the_whole_deck():
    assert even_deal(40, 40) == (30, 30)
    assert even_deal(33, 25) == (34, 26)
    assert even_deal(25, 33) == (26, 34)
    assert even_deal(100, 1) == (50, 10)


@pytest.mark.parametrize("slower_by", [1.25, 1.5, 2.0])
def test_in_simulation_the_suggestion_turns_a_rout_into_a_contest(slower_by):
    rng, think_s = random.Random(0), (1.0, slower_by)
    shares = [share_won(suggested(think_s, 10, rng), think_s, 25, rng) for _ in range(10)]
    assert share_won(EVEN, think_s, 100, rng) > 0.85
    assert 0.35 < sum(shares) / len(shares) < 0.65
