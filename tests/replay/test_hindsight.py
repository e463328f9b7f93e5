import pytest

from referee.game import hindsight
from referee.game.events import Play
from referee.game.moves import Removal
from tests.replay.scripts import history, opening, put, seen

START = opening("1 red star", "2 blue moon")
COVERED = [START, put(1, "top", 0, None), put(1.3, "bottom", 0, "3 green drop")]
RED_OR_BROWN = {"3 red drop": 0.55, "3 brown drop": 0.44}


def verdicts(moves, *looks):
    """After hindsight, with `looks` as what a second look at the first card played gave."""
    game = history(moves)
    hindsight.settle(game, {game.cards[2]: looks})
    plays = [event for event in game.events if isinstance(event, Play)]
    assert set(game.settled) <= {play.move for play in plays if play.verdict == "legal"}
    return [play.verdict for play in plays]


def test_a_card_read_on_a_second_look_settles_its_own_play_and_the_next():
    assert verdicts(COVERED) == ["unverified", "unverified"]
    assert verdicts(COVERED, *[seen("3 red moon")] * 3) == ["legal", "legal"]


def test_a_takeback_gives_another_chance_to_look():
    game = history([*COVERED, Removal(2.5, 2.6, 0, None)])
    assert [[from_t for from_t, _ in laid.on_top] for laid in hindsight.wanted(game)] == [[1, 2.5]]


def test_a_later_reading_of_an_uncovered_card_settles_both_plays():
    assert verdicts([*COVERED, Removal(2.5, 2.6, 0, None, uncovered=seen("3 red moon").belief)]) == ["legal", "legal"]


def test_hindsight_never_accuses():
    assert verdicts(COVERED, *[seen("5 gray bolt")] * 5) == ["unverified", "unverified"]


@pytest.mark.parametrize(
    "looks",
    [
        [seen("3 red moon")] * 2,
        [seen("1 red star")] * 5,
        [seen("3 green drop")] * 5,
        [seen("3 red moon", shift=shift) for shift in (0, 3, 6)],
        [seen("3 red moon")] * 3 + [seen("3 red bolt")],
        [seen({"3 red moon": 0.9})] * 5,
    ],
    ids=["too brief", "the card below", "the next card", "a feint", "two cards", "unsure"],
)
def test_a_look_that_may_be_of_something_else_settles_nothing(looks):
    assert verdicts(COVERED, *looks) == ["unverified", "unverified"]


@pytest.mark.parametrize("doubt", [{"after_gap": True}, {"caution": "unfamiliar-deck"}])
def test_reading_better_does_not_answer_other_doubts(doubt):
    assert verdicts([START, put(1, "top", 0, None, **doubt)], *[seen("3 red moon")] * 3) == ["unverified"]


def test_a_card_seen_elsewhere_is_ruled_out():
    game = history([START, put(1, "top", 0, RED_OR_BROWN), put(2, "top", 1, "3 brown drop")])
    hindsight.settle(game, {})
    assert (game.events[1].verdict, str(game.events[1].card), game.events[1].matched) == (
        "legal",
        "3 red drop",
        ("color",),
    )
    assert "cannot be three brown drops" in game.settled[1]


def test_elimination_never_accuses():
    assert verdicts([START, put(1, "top", 0, RED_OR_BROWN), put(2, "top", 1, "3 red drop")])[0] == "unverified"


def test_a_card_taken_back_may_be_the_one_seen_later():
    moves = [START, put(1, "top", 0, RED_OR_BROWN), Removal(2, 2, 0, None), put(3, "top", 1, "3 brown drop")]
    assert verdicts(moves)[0] == "unverified"
