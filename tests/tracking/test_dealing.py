"""Reading the piles as they are dealt out again, from film."""

import pytest

from fixtures.dealing import FlatDealing, Way, piles_of
from fixtures.film import Film
from fixtures.footage import Setup
from fixtures.hidden_foul import DEAL, FOUL, hidden_foul
from referee.detection.dealing_watch import DealingWatch, read_dealing
from referee.game.cards import Card
from referee.game.following import Games
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.game.statements import DealtOut
from referee.pipeline import FrameStep
from referee.video.frame import Frame
from referee.vision.reader import Reader

SETUP = Setup((448, 320), 15, (5, 5), 72, 10, "classic", "plain", "opposite", "none", harshness=0.2)


def names(dealing):
    return [[card.sighting.belief.card for card in stack] for stack in dealing.stacks]


@pytest.fixture(scope="module")
def played():
    game, dealing = hidden_foul()
    reader, games = Reader.built_in(), Games(Rules(deal=DEAL))
    step = FrameStep(reader, 2)
    for move in [*(move for frame in game.frames() for move in step.feed(Frame(*frame))), *step.finish()]:
        games.feed(move)
    return games.records[0], reader, list(dealing.frames())


def test_a_dealing_ticks_off_its_cards_ends_by_itself_and_finds_the_hidden_foul(played):
    record, reader, frames = played
    state, watch, ticks = resolve(record), DealingWatch(reader), []
    for t, bgr in frames:
        watch.feed(t, bgr)
        ticks.append(watch.progress().cards)
        assert not watch.is_over(state)
    assert ticks == sorted(ticks) and ticks[-1] == 8 and watch.progress().prompt is None
    for step in range(1, 45):
        watch.feed(t + step / 10, bgr)
    assert watch.is_over(state)
    checked = resolve(record.plus(DealtOut(record.last_t, watch.read())))
    assert not state.fouls and [foul.card for foul in checked.fouls] == [FOUL] and checked.decided


def test_a_card_that_goes_by_unseen_is_asked_for_and_takes_its_place_when_the_top_is_lifted(monkeypatch):
    cards = [Card.parse(name) for name in ("2 green star", "5 red moon", "1 blue triangle", "4 yellow drop")]
    steps = [*(("play", card) for card in cards), ("takeback", cards[-1]), ("play", cards[-1])]
    monkeypatch.setattr("fixtures.dealing.steps_of", lambda *_: [steps, []])
    film = FlatDealing(2, SETUP, Way(together=False, pace_s=0.9))
    watch, prompts = DealingWatch(Reader.built_in()), []
    missed, after = film.script.acts[2:4]
    for t, bgr in film.frames():
        watch.feed(t, bgr * (not missed.t - 0.3 < t < after.t - 0.05))
        prompts.append(watch.progress().prompt)
    assert any("Lift the top card" in prompt for prompt in filter(None, prompts)) and prompts[-1] is None
    assert names(watch.read()) == [cards]
    assert all(card.unseen < 0.05 and card.stray < 0.05 for card in watch.read().stacks[0])


def test_piles_dealt_in_turn_and_cards_left_over_each_make_a_stack():
    film = FlatDealing(4, SETUP, Way((True, True), together=False, pace_s=0.8, leftover="spread"))
    first, second, *left = names(read_dealing(film.frames(), Reader.built_in()))
    assert [first[::-1], second[::-1]] == piles_of(Film(4, SETUP).script)
    assert left == [[act.card] for act in film.script.acts if act.pile > 1] != []
