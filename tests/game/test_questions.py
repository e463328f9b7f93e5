"""A likely foul that cannot be proved, and the ways in which it is answered."""

import pytest

from referee.game.cards import Card
from referee.game.moves import Removal
from referee.game.statements import Edit, Undo
from referee.game.words import call as in_words
from tests.game.scripts import call, calls, game, put, seen, verdicts

ASKED = put("1 bottom 0 3 red drop", direct=0.7)
BACK = put("4 bottom 0 3 red drop", direct=0.99)


def lift(beneath, depth=1):
    return Removal(3, 3, 0, "top", depth, seen(beneath, 0.999).belief if beneath else None)


def asked(*moves, **options):
    said, state = game(ASKED, *moves, quick=False, **options)
    return state, said


def test_a_question_names_nobody_and_can_be_switched_off():
    state, (play,) = asked(foul="penalty")
    assert (play.verdict, play.to_json()["check"], [q.play for q in state.questions]) == ("unverified", True, [play])
    assert "Bottom" not in str(in_words(play)) and state.left == (28, 29)
    assert calls(ASKED, ask=False) == ["unverified"]


@pytest.mark.parametrize("beneath, outcome", [("2 green star", "illegal"), ("3 blue moon", "legal")])
def test_lifting_the_card_answers_it_and_putting_it_back_counts_once(beneath, outcome):
    state, said = asked(lift(beneath), BACK)
    assert [call(event) for event in said] == ["question", "takeback", f"ruled {outcome}", "put-back"]
    assert not {"verdict", "check"} & {key for event in said[1:] for key in event.to_json()}
    assert [call(event) for event in state.events[1:]] == [outcome]
    assert state.calls[1:] == tuple(said) and state.events[1].on == Card.parse(beneath)
    assert (state.left, state.questions) == ((28 + (outcome == "illegal"), 29), ())
    assert state.piles[0][-1].card == Card.parse("3 red drop")


def test_a_foul_found_by_looking_is_penalised_once():
    state, _ = asked(put("1.2 top 1 5 blue bolt"), lift("2 green star"), BACK, foul="penalty")
    assert state.left == (30, 26)


def test_another_card_in_its_place_is_a_new_play():
    state, said = asked(lift("2 green star"), put("4 bottom 0 2 blue bolt"))
    assert (call(said[-1]), state.left) == ("legal", (28, 29))


def test_an_unread_card_beneath_leaves_it_open_without_asking_again():
    state, said = asked(lift(None), BACK)
    assert [call(event) for event in said] == ["question", "takeback", "put-back"]
    assert len(state.questions) == 1


def test_looking_cannot_show_whether_it_was_a_reset():
    first = ("5.7 bottom 0 3 red drop", "6.1 top 1 5 blue bolt")
    lifted = Removal(8, 8, 0, "bottom", 1, seen("2 green star").belief)
    assert calls(*first, lifted, quick=False) == ["question", "legal", "takeback"]


@pytest.mark.parametrize(
    "card, still_open", [("1.4 top 1 5 blue bolt", 1), ("3.8 top 1 5 blue bolt", 0), ("1.8 top 0 3 blue bolt", 0)]
)
def test_it_lapses_when_they_play_on(card, still_open):
    assert len(game(ASKED, card)[1].questions) == still_open


@pytest.mark.parametrize("verdict", ["legal", "illegal", "reset"])
def test_the_players_may_answer_and_think_again(verdict):
    state, _ = asked(lift(None), BACK, Edit(5, 1, verdict=verdict))
    assert (verdicts(state), state.questions) == ([verdict], ())
    assert state.left[0] == 28 + (verdict == "illegal")  # A foul is to be taken back.
    state, _ = asked(lift(None), BACK, Edit(5, 1, verdict=verdict), Undo(6, 0))
    assert state.questions == (state.cards[-1],)


def test_a_questioned_last_card_leaves_time_to_look_and_no_certain_win():
    assert calls(ASKED, deal=(2, 9), until=8) == ["question"]
    end = game(ASKED, deal=(2, 9), until=12)[0][-1]
    assert (end.winner, end.certain) == ("bottom", False)
    state, _ = asked(lift("2 green star"), BACK, deal=(2, 9), until=18)
    assert state.end is None


def test_nobody_is_asked_about_a_card_after_the_winning_one():
    assert calls("0.5 top 1 5 blue bolt", ASKED, deal=(9, 2)) == ["legal", "unverified"]


def test_two_colours_may_count_as_one():
    (play,), _ = game("1 bottom 0 3 red drop", same_colors=("red", "green"))
    assert (play.verdict, play.forgiven) == ("legal", True) and "house rule" in in_words(play).why
    assert calls("1 bottom 0 3 blue drop", same_colors=("red", "green")) == ["illegal"]


def test_a_card_that_comes_back_after_play_went_on_without_it_is_a_new_play():
    _, said = asked(lift("2 green star"), put("4.5 top 1 5 blue bolt"), put("5 bottom 0 3 red drop", direct=0.99))
    assert [call(event) for event in said][-2:] == ["legal", "illegal"]
