import numpy as np
import pytest

from calibration.grouping import group_inks, group_shapes, join_unproven, without_strays
from calibration.names import color_names
from referee.vision import inks

INKS = ["#d2423d", "#eed630", "#46a046", "#3468b0", "#969696", "#8a5634", "#852f97", "#282828"]


def _expected(groups, each):
    return [list(range(start, start + each)) for start in range(0, groups * each, each)]


@pytest.mark.parametrize("colors", [1, 3, 6, 8])
def test_six_inks_is_a_check_and_not_a_limit(colors):
    rng = np.random.default_rng(colors)
    seen = np.repeat([inks.from_hex(text) for text in INKS[:colors]], 8, axis=0)
    seen *= rng.normal(1, 0.03, (len(seen), 1)) * rng.normal(1, 0.01, seen.shape)
    assert sorted(without_strays(group_inks(seen))) == _expected(colors, 8)


@pytest.mark.parametrize("shapes", [1, 4, 6, 7])
def test_six_shapes_is_a_check_and_not_a_limit(shapes):
    seen = np.repeat(np.eye(16)[:shapes], 8, axis=0) + np.random.default_rng(shapes).normal(0, 0.05, (shapes * 8, 16))
    groups = group_shapes(seen / np.linalg.norm(seen, axis=1, keepdims=True))
    assert sorted(without_strays(groups)) == _expected(shapes, 8)


def test_one_odd_card_makes_no_seventh_group_but_may_be_the_sixth():
    assert without_strays([*_expected(6, 5), [30]]) == _expected(6, 5)
    assert without_strays([*_expected(5, 5), [25]]) == [*_expected(5, 5), [25]]


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        ("#df471d #dcb303 #559ed0 #852f97", "red yellow blue purple"),
        ("#d2423d #9c6756 #beb8b3 #9bb25c", "red brown gray green"),
        ("#f08c1e #e070a0 #222222", "orange pink black"),
        ("#9670b4 #55247c", "light-purple dark-purple"),
    ],
)
def test_inks_get_colour_words(texts, names):
    assert color_names(inks.to_lab(np.array([inks.from_hex(text) for text in texts.split()]))) == names.split()


def test_names_are_never_repeated():
    names = color_names(inks.to_lab(np.random.default_rng(0).random((16, 3))))
    assert len(set(names)) == 16


@pytest.mark.parametrize(
    ("figures", "expected"),
    [("abcdef", [[0, 1, 2, 3], [4, 5]]), ("abadef", [[0, 1], [2, 3], [4, 5]])],
    ids=["one gray in two lights", "the same card in both"],
)
def test_a_few_cards_of_a_close_ink_stay_apart_only_when_no_card_twice_proves_it(figures, expected):
    seen = np.repeat([inks.from_hex(text) for text in ("#a8a8a8", "#787878", "#d2423d")], 2, axis=0)
    assert join_unproven(_expected(3, 2), seen, figures) == expected
