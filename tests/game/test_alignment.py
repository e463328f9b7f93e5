"""The piles, dealt out again. The game is given as the tracker saw it, and each stack as its cards in turn."""

import random
from dataclasses import replace

import pytest

from benchmark.piles import unfilmed
from benchmark.scoring import Score
from fixtures.dealing import Way
from fixtures.detections import made_up
from referee.game.alignment import PilesRefused, check
from referee.game.cards import Belief, Card
from referee.game.dealing import Dealing, DealtCard
from referee.game.moves import Gathering, Removal
from referee.game.resolve import resolve
from referee.game.statements import DealtOut, Edit, Strike
from tests.game.scripts import follow, put, seen

LEFT = ["2 green star", "4 green moon", "1 blue triangle", "4 blue star", "3 blue drop", "3 gray bolt"]
"""The blue triangle is a foul, and the blue star would be one without it."""
RIGHT = ["5 red moon", "3 red bolt", "3 yellow drop", "1 yellow flower", "1 brown star"]
MOVES = (
    "0.6 bottom 0 4 green moon", "1.2 top 1 3 red bolt", "1.8 bottom 0 1 blue triangle", "2.1 top 0 4 blue star",
    "2.8 bottom 1 3 yellow drop", "3.4 top 0 3 blue drop", "4.0 bottom 1 1 yellow flower", "4.6 top 0 3 gray bolt",
    "5.6 bottom 1 1 brown star",
)  # fmt: skip
FOUL = Card.parse(LEFT[2])


def record(*changes, moves=MOVES):
    """Each change is an index into the moves, and what stands there in its place."""
    moves = [[move] for move in moves]
    for index, *instead in changes:
        moves[index] = instead
    steps = [step for some in moves for step in some]
    return follow(*steps, Gathering(9, 9), quick=False, deal=(6, 8))[1].record


def hidden(unseen=0.4):
    """The foul was covered before it could be seen."""
    return record((2,), (3, put(MOVES[3], unseen=unseen)))


def stack(names, **odd):
    cards = (DealtCard(t, seen(name), 0.002, 0.00005, (0.0,) * 3) for t, name in enumerate(names))
    return tuple(replace(card, **odd) if odd and card.t == len(names) - 1 else card for card in cards)


def dealt(game, *stacks):
    stacks = tuple(stack(names) if isinstance(names, list) else names for names in stacks)
    return resolve(game.plus(DealtOut(game.last_t, Dealing(stacks))))


def names(state):
    return [[str(laid.card) for laid in pile] for pile in state.piles]


def fouls(state):
    return [laid.card for laid in state.fouls]


@pytest.mark.parametrize("left", [LEFT, LEFT[::-1]])
@pytest.mark.parametrize("right", [RIGHT, RIGHT[::-1]])
@pytest.mark.parametrize("order", [1, -1])
def test_a_hidden_foul_is_found_however_the_piles_are_dealt(left, right, order):
    assert not resolve(hidden()).fouls
    state = dealt(hidden(), *[left, right][::order])
    assert state.checked and names(state) == [LEFT, RIGHT]
    (foul,) = state.fouls
    assert (foul.card, foul.play.reason, foul.play.source, foul.landed_t) == (FOUL, "no-match", "dealt", None)
    assert 1.2 < foul.t < 2.1 and not state.doubts
    assert state.decided and state.end.winner == "bottom" and foul.placement.seat == "bottom"


def test_slight_doubt_of_a_dealt_card_counts_most_if_it_could_be_its_neighbour_misread():
    def absence(name, confidence):
        left, belief = list(stack(LEFT)), Belief(((Card.parse(name), confidence),))
        left[2] = replace(left[2], sighting=replace(left[2].sighting, belief=belief))
        return 1 - dealt(hidden(unseen=0.005), tuple(left), RIGHT).piles[0][2].placement.played

    assert absence("1 blue triangle", 0.99) < 1.5 * absence("1 blue triangle", 1)
    assert absence("1 blue star", 0.99) > 3 * absence("1 blue star", 1)


def test_a_card_that_was_noticed_but_not_read_is_named_and_keeps_its_landing():
    state = dealt(record((2, put("1.8 bottom 0", played=0.9))), LEFT, RIGHT)
    assert [(foul.card, foul.landed_t, foul.seat) for foul in state.fouls] == [(FOUL, 1.8, "bottom")]


def test_a_card_that_was_only_held_over_the_pile_is_dropped():
    game = record((5, put("3.1 top 0 5 brown flower", played=0.8), put(MOVES[5], direct=0.7, played=1.0)))
    state = dealt(game, LEFT, RIGHT)
    assert names(state) == [LEFT, RIGHT] and fouls(state) == [FOUL] and not state.doubts


def test_a_takeback_that_never_happened_is_dropped():
    game = record((7, MOVES[7], Removal(5.0, 5.0, 0, None)))
    assert names(dealt(game, LEFT, RIGHT)) == [LEFT, RIGHT]


def test_a_foul_that_was_taken_back_unseen_is_still_listed():
    game = record((5, "3.0 top 0 5 brown flower", put(MOVES[5], direct=0.4)))
    state = dealt(game, LEFT, RIGHT)
    assert names(state) == [LEFT, RIGHT]
    assert [str(event.card) for event in state.events if event.event == "takeback"] == ["5 brown flower"]


@pytest.mark.parametrize(("next_lay_on_it", "verdict"), [(0.4, "illegal"), (0.8, "unverified")])
def test_a_foul_that_is_not_in_the_pile_stands_only_if_it_could_well_have_been_taken_back(next_lay_on_it, verdict):
    foul = put("3.0 top 0 5 brown flower", played=0.9999, direct=0.9999)
    game = record((5, foul, put(MOVES[5], direct=next_lay_on_it, played=1.0)))
    assert [play.verdict for play in dealt(game, LEFT, RIGHT).events if play.t == 3.0] == [verdict]


def test_a_foul_that_was_taken_back_is_judged_on_the_card_that_the_pile_shows_beneath_it():
    game = record((1, put("1.2 top 1", played=0.95), "1.4 bottom 1 2 gray star", Removal(1.7, 1.7, 1, None)))
    assert Card.parse("2 gray star") not in fouls(resolve(game))
    assert Card.parse("2 gray star") in fouls(dealt(game, LEFT, RIGHT))


@pytest.mark.parametrize("at", range(len(RIGHT)))
def test_a_card_that_sticks_to_another_makes_no_foul(at):
    state = dealt(record(), LEFT, RIGHT[:at] + RIGHT[at + 1 :])
    assert names(state) == [LEFT, RIGHT] and fouls(state) == [FOUL]


@pytest.mark.parametrize(("card", "at"), [(1, 3), (1, 5), (2, 3), (0, 3)])
def test_a_card_that_is_shown_twice_makes_no_foul(card, at):
    state = dealt(record(), LEFT, [*RIGHT[:at], RIGHT[card], *RIGHT[at:]])
    assert names(state) == [LEFT, RIGHT] and fouls(state) == [FOUL]


def test_a_card_that_is_put_back_late_stays_where_the_game_saw_it():
    state = dealt(record(), LEFT, [RIGHT[0], *RIGHT[2:], RIGHT[1]])
    assert names(state) == [LEFT, RIGHT] and fouls(state) == [FOUL]


def test_a_card_that_the_game_missed_and_the_dealer_dropped_makes_no_foul():
    late = list(stack([RIGHT[0], *RIGHT[2:], RIGHT[1]]))
    late[1] = replace(late[1], unseen=0.15)
    game = record((1,), (4, put(MOVES[4], unseen=0.02)))
    assert set(fouls(dealt(game, LEFT, tuple(late)))) == {FOUL}


def test_a_card_that_both_films_may_have_missed_leaves_a_question():
    game = record((1,), (4, put(MOVES[4], unseen=0.6)))
    assert fouls(dealt(game, LEFT, [RIGHT[0], *RIGHT[2:]])) == [FOUL]


def test_a_card_that_is_misread_in_the_dealing_makes_no_foul():
    assert fouls(dealt(record(), LEFT, [*RIGHT[:-1], "2 brown star"])) == [FOUL]


def test_two_inks_that_look_alike_make_no_foul():
    assert not dealt(hidden(), stack(LEFT[:3], alike=(0.3,)) + stack(LEFT[3:]), RIGHT).fouls


def test_the_players_word_on_a_card_outranks_the_dealing():
    game = record().plus(Edit(9, move=3, card=Card.parse("1 green triangle")))
    state = dealt(game, LEFT, RIGHT)
    assert state.checked and names(state)[0][2] == "1 green triangle" and FOUL not in fouls(state)


def test_a_card_that_is_struck_out_after_the_check_stays_out_and_makes_no_foul_of_the_next():
    check = DealtOut(9, Dealing((stack(LEFT), stack(RIGHT))))
    state = resolve(record().plus(check, Strike(9, 3)))
    assert state.checked and names(state)[0] == LEFT[:2] + LEFT[3:] and not state.fouls
    assert names(resolve(record().plus(Strike(9, 3), check)))[0] == LEFT


def test_a_pile_that_shows_its_face_in_the_hand_is_not_counted_again():
    found = check(resolve(hidden()), Dealing((stack(LEFT[1::2]), stack(LEFT), stack(RIGHT), stack(["5 gray moon"]))))
    assert (found.shown, found.missed, found.leftover, found.whole) == ((6, 5), (0, 0), 1, True)


def test_a_dealer_may_go_on_in_another_place():
    whole = stack(LEFT)
    assert names(dealt(hidden(), whole[:4], RIGHT, whole[4:])) == [LEFT, RIGHT]


def test_a_dealing_that_breaks_off_leaves_the_rest_as_it_was():
    found = check(resolve(hidden()), Dealing((stack(LEFT[:4]),)))
    assert (found.shown, found.missed, found.whole) == ((4, 0), (2, 5), False)
    assert names(dealt(hidden(), LEFT[:4])) == [LEFT, RIGHT]


def test_a_deck_that_is_named_otherwise_the_second_time_is_the_same_deck():
    game = made_up(3, Way(), faults=0)
    other = {"red": "green", "green": "pink", "star": "moon", "moon": "star"}

    def renamed(card):
        cards = (
            (Card.parse(" ".join(other.get(w, w) for w in str(c).split())), p)
            for c, p in card.sighting.belief.candidates
        )
        return replace(card, sighting=replace(card.sighting, belief=Belief(tuple(cards))))

    state = dealt(game.record, *(tuple(map(renamed, cards)) for cards in game.dealing.stacks))
    assert state.checked and names(state) == names(dealt(game.record, *game.dealing.stacks))


@pytest.mark.parametrize("seed", range(6))
def test_shuffled_piles_and_other_cards_are_refused_and_change_nothing(seed):
    game, other = made_up(seed, Way()), made_up(seed + 100, Way())
    state, (first, *rest) = resolve(game.record), sorted(game.dealing.stacks, key=len, reverse=True)
    cut = first[len(first) // 2 :] + first[: len(first) // 2]
    shuffled = tuple(random.Random(seed).sample(first, len(first)))
    for stacks, message in (
        ((shuffled, *rest), "not in the order"),
        ((cut, *rest), "not in the order"),
        (made_up(seed, Way(shuffled=True)).dealing.stacks, "not in the order"),
        (other.dealing.stacks, "not the cards"),
        ((), "No pile"),
    ):
        with pytest.raises(PilesRefused, match=message):
            check(state, Dealing(stacks))
    after = dealt(game.record, shuffled, *rest)
    assert not after.checked and after.events == state.events


def test_the_games_own_video_is_no_dealing():
    state = resolve(made_up(1, Way()).record)
    again = tuple(tuple(DealtCard(laid.t + 0.1, laid.sighting) for laid in pile) for pile in state.piles)
    with pytest.raises(PilesRefused, match="the game itself"):
        check(state, Dealing(again))


@pytest.mark.parametrize(("together", "reasons"), [(0.5, ["no-match", "two-cards"]), (0.0, ["no-match"])])
def test_a_second_card_is_a_foul_only_if_one_landing_was_seen_to_bring_both(together, reasons):
    game = record((1,), (4, put(MOVES[4], unseen=0.5, together=together)))
    assert [foul.play.reason for foul in dealt(game, LEFT, RIGHT).fouls] == reasons
    assert "two-cards" not in [foul.play.reason for foul in resolve(game).fouls]


def test_the_sign_of_two_cards_is_no_foul_if_the_pile_has_only_one():
    assert fouls(dealt(record((3, put(MOVES[3], unseen=0.5, together=0.5))), LEFT, RIGHT)) == [FOUL]


def test_careless_dealings_of_badly_seen_games_accuse_nobody():
    score = sum((unfilmed(seed, Way.random(seed)) for seed in range(20, 40)), Score())
    assert score.counts["accused"] == score.counts["wrong results"] == 0
    assert score.share("accepted") == 1 and score.share("cards") > 0.97 and score.share("caught") > 0.85
