"""What people say of a game, and what follows from it."""

import random
from dataclasses import replace

import pytest

from referee.game.cards import Card
from referee.game.moves import Gathering, Removal
from referee.game.record import Record
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.game.statements import AddCard, Edit, Redo, SetUp, Strike, Stuck, Undo
from tests.game.scripts import calls, follow, put, seen, settled, verdicts

card = Card.parse


def test_a_corrected_card_changes_its_own_call_and_the_next_but_not_what_was_announced():
    state = settled("1 bottom 0 3 red drop", "2 top 0 1 green bolt", said=[Edit(3, 1, card("3 green drop"))])
    assert verdicts(state) == ["legal", "legal"]
    assert [call["verdict"] for call in state.record.calls[1:]] == ["illegal", "illegal"]
    assert (state.cards[2].play.confidence, state.cards[2].facts.card.source) == (None, "said")


def test_a_card_that_people_name_outranks_its_pixels():
    state = settled(put("1 top 0 3 green drop", distinct=0.001), said=[Edit(2, 1, card("3 red drop"))])
    assert verdicts(state) == ["illegal"]


def test_an_opening_card_can_be_corrected():
    assert verdicts(settled("1 bottom 1 3 blue star", said=[Edit(2, 0, card("3 red moon"), pile=1)])) == ["legal"]


def test_naming_the_card_beneath_rules_the_play():
    moves = (put("1 top 0", played=0.95), put("1.2 bottom 0 3 red drop", direct=0.0, played=0.99))
    assert verdicts(settled(*moves, said=[Edit(2, 2, on=card("2 blue bolt"))]))[1] == "illegal"


def test_overruling_lifts_the_penalty_undo_brings_it_back_and_redo_lifts_it_again():
    moves, rules = ("1 top 1 4 red moon", "1.5 bottom 0 3 red drop"), {"foul": "penalty", "penalty_cards": 3}
    said = [Edit(3, 2, verdict="legal"), Undo(4, 0), Redo(5, 0)]
    states = [settled(*moves, said=said[:n], **rules) for n in range(4)]
    assert [state.left for state in states] == [(31, 25), (28, 28), (31, 25), (28, 28)]
    assert [(s.record.undoable, s.record.redoable) for s in states] == [(None, None), (0, None), (None, 0), (0, None)]


def test_a_corrected_seat_moves_the_card_and_clears_a_wrong_pile():
    state = settled(put("1 top 0 2 red star", far=0.999), said=[Edit(2, 1, seat="bottom")])
    assert (verdicts(state), state.left) == (["legal"], (28, 29))


def test_striking_a_card_strikes_its_takeback_and_not_the_card_below():
    moves = ("1 top 0 2 red star", "1.5 bottom 0 5 blue drop", Removal(2, 2, 0, None), "2.5 top 0 1 red drop")
    state = settled(*moves, said=[Strike(5, 2)])
    assert [(event.move, event.on.count) for event in state.events[1:]] == [(1, 2), (4, 2)]


def test_what_was_measured_against_a_struck_card_is_not_held_against_the_one_below():
    phantom = seen("3 green bolt").belief
    moves = ("1 top 0 3 green bolt", put("1.5 bottom 0 3 red drop", distinct=0.001, beneath=phantom))
    (foul,) = settled(*moves, said=[Strike(2, 1)]).fouls
    assert (foul.play.on, foul.play.late) == (card("2 green star"), None)


def test_a_card_that_was_never_compared_with_the_one_beneath_is_only_questioned():
    moves = ("1 top 0 2 blue bolt", Removal(1.5, 1.5, 0, None), "2 bottom 0 3 green drop")
    assert verdicts(settled(*moves, said=[Strike(3, 2)])) == ["legal", "question"]


def test_a_card_that_is_added_unnamed_raises_no_question_from_the_old_comparison():
    state = settled(put("1 bottom 0 3 red drop", distinct=0.999), said=[AddCard(2, 0.5, 0, "top")])
    assert verdicts(state) == ["unverified", "unverified"]


def test_an_added_card_has_no_time_picture_confidence_or_race():
    added = AddCard(2, 0.9, 0, "top", card("1 green bolt"), by="review")
    state = settled("1 bottom 0 2 red drop", said=[added])
    under, over = state.cards[2:]
    assert (under.landed_t, under.sighting.quad, under.play.confidence, under.play.source) == (None, (), None, "said")
    assert (under.facts.landing.by, over.play.verdict, over.play.late) == ("review", "illegal", None)


def test_an_added_card_can_be_corrected_and_undone_while_play_goes_on():
    moves = ("1 bottom 0 3 red drop", AddCard(1.2, 0.5, 0, "top", card("3 green moon")), "1.5 top 0 1 red moon")
    assert verdicts(settled(*moves)) == ["legal"] * 3
    assert settled(*moves, said=[Edit(3, -1, seat="bottom")]).left == (27, 28)
    assert verdicts(settled(*moves, said=[Undo(3, 0)])) == ["illegal", "legal"]


def test_an_added_card_may_be_the_partner_of_a_reset():
    partner = AddCard(6, 5.5, 1, "top", card("1 blue bolt"))
    assert calls("5 bottom 0 3 red drop", partner) == ["stall", "reset", "reset"]


def test_a_mistaken_deal_ends_no_game_for_good():
    moves = ("1 bottom 0 2 red star", SetUp(2.5, Rules(deal=(2, 9)), ("Ann", "Bo")), "3 top 1 4 red moon")
    state = settled(*moves, deal=(9, 9))
    assert (state.end.winner, state.names) == ("bottom", ("Ann", "Bo"))
    state = settled(*moves, deal=(9, 9), said=[Undo(4, 0)])
    assert (state.end, state.names, state.left) == (None, ("", ""), (7, 7))


def any_game(rng):
    moves, t = [], 0.0
    for _ in range(18):
        t += rng.choice([0.2, 0.5, 0.9, 2.5, 5])
        name = f"{rng.randint(1, 3)} {rng.choice(['red', 'blue', 'gray'])} {rng.choice(['star', 'moon', 'drop'])}"
        pile, seat, number = rng.randrange(2), rng.choice(["bottom", "top"]), rng.randint(-2, len(moves))
        play = put(f"{t} {seat} {pile} {name}", direct=rng.choice([0.999, 0.999, 0.7]))
        said = [Edit(t, number, card(name)), Edit(t, number, verdict="legal"), Strike(t, number), Stuck(t)]
        said += [AddCard(t, rng.uniform(0, t), pile, seat, card(name))]
        moves.append(rng.choices([play, Removal(t, t, pile, None), rng.choice(said)], [12, 2, 3])[0])
    return follow(*moves, Gathering(t + 1, t + 1), quick=False, deal=(9, 9))[1]


def view(state):
    return state.events, state.left, [[laid.key for laid in pile] for pile in state.piles]


@pytest.mark.parametrize("seed", range(25))
def test_following_a_game_gives_what_resolving_its_record_does_and_each_undo_restores_the_step_before(seed):
    follower = any_game(random.Random(seed))
    record = follower.record
    afresh = Record(record.id, record.rules).plus(*record.statements, *record.observations)
    assert view(resolve(afresh)) == view(follower.state)
    for index in reversed(range(len(record.statements))):
        record = record.plus(Undo(99, index))
        assert view(resolve(record)) == view(resolve(replace(record, statements=record.statements[:index])))
