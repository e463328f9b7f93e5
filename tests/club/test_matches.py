import pytest

from referee.game.matches import Length, Score, score


def after(length, games, players="AB"):
    return score(length, players, [None if game == "=" else game for game in games])


@pytest.mark.parametrize(
    ("length", "games", "expected"),
    [
        (Length("best-of", 3), "", Score((0, 0))),
        (Length("best-of", 3), "AB", Score((1, 1))),
        (Length("best-of", 3), "ABB", Score((1, 2), 0, "B")),
        (Length("best-of", 3), "AABB", Score((2, 0), 0, "A")),
        (Length("best-of", 3), "A==", Score((1, 0), 2)),
        (Length("best-of", 1), "=B", Score((0, 1), 1, "B")),
        (Length("most-wins", 4), "AAA", Score((3, 0))),
        (Length("most-wins", 4), "AA=AB", Score((3, 1), 1, "A")),
        (Length("most-wins", 4), "AABB", Score((2, 2))),
        (Length("most-wins", 4), "AABBB", Score((2, 3), 0, "B")),
    ],
)
def test_the_score_is_carried_and_a_tie_is_played_again(length, games, expected):
    assert after(length, games) == expected


def test_three_players_go_on_until_one_has_enough():
    assert after(Length("best-of", 3), "ABC", "ABC").winner is None
    assert after(Length("best-of", 3), "ABCB", "ABC").winner == "B"
    assert after(Length("most-wins", 2), "ABCC", "ABC") == Score((1, 1, 2), 0, "C")


@pytest.mark.parametrize(("games", "cause"), [(4, "could end level"), (0, "from 1 to 99"), (101, "from 1 to 99")])
def test_impossible_lengths_are_refused(games, cause):
    with pytest.raises(ValueError, match=cause):
        Length("best-of", games)
