import json
import random
from pathlib import Path

import pytest

from referee.game.cards import Belief, Card
from referee.game.corrections import AddCard, Edit, Overrule, SetCard, SetResult, SetSeat, SetUp, Strike, Undo
from referee.game.events import Play, Reset, Stall, Takeback
from referee.game.log import GameLog, Names, Resumed
from referee.game.moves import Blackout, Gathering, Opening, Placement, Removal, Sighting, Stuck
from referee.game.rules import Rules
from referee.live.logformat import HEADING, from_text, to_line
from tests.live.scripted import seen

STORED = Path(__file__).parent / "stored"


def game(*plays, rules=None):
    log = GameLog(rules or Rules())
    log.feed(Opening(0, 0, (seen("2 green moon"), seen("4 blue drop", 1))))
    for t, (seat, pile, card) in enumerate(plays, 1):
        log.tick(t)
        log.feed(Placement(t, t, pile, seat, seen(card, pile)) if card != "back" else Removal(t, t, pile, seat))
    return log


def verdicts(log):
    return [event.verdict for event in log.events if isinstance(event, Play)]


def text(log):
    return HEADING + "".join(map(to_line, log.entries))


def test_a_corrected_card_changes_its_own_call_and_the_next():
    log = game(("bottom", 0, "3 red star"), ("top", 0, "1 green drop"))
    assert verdicts(log) == ["illegal", "illegal"]
    log.amend(SetCard(3, 1, Card.parse("3 green star")))
    assert verdicts(log) == ["legal", "legal"]
    assert [call["verdict"] for call in log.calls[1:]] == ["illegal", "illegal"]


def test_an_opening_card_can_be_corrected():
    log = game(("bottom", 1, "3 red star"))
    log.amend(SetCard(2, 0, Card.parse("3 blue drop"), pile=1))
    assert verdicts(log) == ["legal"]


def test_overruling_lifts_the_penalty_and_undo_brings_it_back():
    log = game(("top", 1, "4 red moon"), ("bottom", 0, "3 red star"), rules=Rules(foul="penalty", penalty_cards=3))
    penalised = {"bottom": 31, "top": 25}
    assert log.judge.tally.left == penalised
    log.amend(Overrule(3, 2, "legal"))
    assert log.judge.tally.left == {"bottom": 28, "top": 28}
    log.amend(Undo(4))
    assert log.judge.tally.left == penalised


def test_a_corrected_seat_moves_the_card_and_clears_a_wrong_pile():
    log = game()
    log.feed(Placement(1, 1, 0, "top", seen("2 red star"), far_pile=True))
    assert verdicts(log) == ["illegal"]
    log.amend(SetSeat(2, 1, "bottom"))
    assert (verdicts(log), log.judge.tally.left) == (["legal"], {"bottom": 28})


def test_striking_a_card_strikes_its_takeback_and_not_the_card_below():
    log = game(("top", 0, "2 red star"), ("bottom", 0, "5 blue drop"), ("bottom", 0, "back"), ("top", 0, "1 red drop"))
    log.amend(Strike(5, 2))
    assert not any(isinstance(event, Takeback) for event in log.events)
    assert [(event.move, event.on.count) for event in log.events[1:]] == [(1, 2), (4, 2)]


def test_a_later_look_at_a_struck_card_is_not_taken_for_the_card_below():
    log = game()
    log.feed(Placement(1, 1, 0, "top", Sighting(Belief(((Card.parse("2 red star"), 0.99),)))))
    log.feed(Placement(2, 2, 0, "bottom", seen("5 blue drop")))
    log.feed(Placement(2.5, 2.5, 0, "top", seen("1 red moon"), beneath=seen("5 blue drop").belief))
    assert from_text(text(log)).moves == log.moves
    log.amend(Strike(4, 2))
    assert verdicts(log) == ["legal", "legal"]


def test_an_overruled_last_card_wins():
    log = game(("bottom", 0, "3 red star"), rules=Rules(deal=(2, 9)))
    log.tick(2.5)
    assert log.end is None
    log.amend(Overrule(3, 1, "legal"))
    assert (log.end.result, log.end.winner) == ("win", "bottom")


def test_a_confirmed_tie_can_be_undone():
    log = game(("bottom", 0, "2 red star"), ("top", 1, "4 red star"), rules=Rules(deal=(3, 3)))
    log.feed(Stuck(3, 3))
    assert log.end.result == "tie"
    log.amend(Undo(4))
    assert log.end is None and log.judge.playing


def test_the_result_that_players_set_outlasts_later_moves():
    log = game(("bottom", 0, "2 red star"))
    log.amend(SetResult(2, "win", "top"))
    assert log.feed(Placement(3, 3, 0, "bottom", seen("2 blue star"))) == log.feed(Gathering(4, 4)) == []
    log.amend(Names(("Ann", "Bo")))
    assert (log.end.winner, log.end.certain) == ("top", True)


def test_a_pause_restarts_the_clock_and_leaves_the_count_certain():
    paused, blinded = game(("bottom", 0, "2 red star")), game(("bottom", 0, "2 red star"))
    paused.feed(Resumed(60, 60))
    blinded.feed(Blackout(60, 60))
    assert paused.tick(61) == []
    assert paused.judge.tally.slack == 0 < blinded.judge.tally.slack


def test_any_game_is_the_same_when_read_back_from_its_text():
    kinds = set()
    for seed in range(40):
        rng, log, t = random.Random(seed), game(rules=Rules(deal=(9, 9))), 0.0
        for _ in range(25):
            for _ in range(rng.choice([2, 5, 9, 25, 50])):
                log.tick(t := t + 0.1)
            card = f"{rng.randint(1, 3)} {rng.choice(['red', 'blue', 'gray'])} {rng.choice(['star', 'moon', 'drop'])}"
            pile, seat = rng.randrange(2), rng.choice(["bottom", "top"])
            moves = [Placement(t, t, pile, seat, seen(card)), Removal(t, t, pile, seat), Stuck(t, t)]
            log.feed(rng.choices(moves, [12, 1, 1])[0])
            if rng.random() < 0.1:
                missed = AddCard(t, rng.uniform(0, t), pile, seat, Card.parse(card))
                log.amend(rng.choice([Overrule(t, 1, "legal"), Strike(t, len(log.moves) - 1), Undo(t), missed]))
        assert from_text(text(log)).events == log.events
        kinds |= {type(event) for event in log.events}
    assert kinds >= {Play, Reset, Stall, Takeback}


def test_a_torn_last_line_loses_only_itself():
    log = game(("bottom", 0, "2 red star"), ("top", 0, "3 red moon"))
    assert from_text(text(log)[:-20]).events == log.events


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": "blink-log", "version": 99}\n', "newer"),
        ('{"format": "other"}\n', "not a game log"),
        (HEADING + '{"entry": "Placement"}\n', "damaged"),
        (HEADING + '{"entry": "Strike", "t": 1, "move": 7}\n', "damaged"),
        ("[\n", "damaged"),
        (HEADING + '{"entry": "Tick", "t": "soon"}\n', "line 2 is damaged"),
        (HEADING + to_line(SetCard(1, 0, Card(5, "red", "star"))).replace("5", "9"), "1 to 5 symbols, not 9"),
    ],
)
def test_a_bad_log_says_what_is_wrong(content, cause):
    with pytest.raises(ValueError, match=cause):
        from_text(content)


def test_a_log_of_version_1_replays_to_the_calls_that_were_made_also_once_written_again():
    log = from_text((STORED / "recording-1" / "log.jsonl").read_text(encoding="utf-8"))
    stood = json.loads((STORED / "recording-1-events.json").read_text(encoding="utf-8"))
    assert [event.to_json() for event in log.events] == [*stood[:-1], {**stood[-1], "by_players": True}]
    assert (log.names, from_text(text(log)).events) == (("Zoë", "Bo"), log.events)
    for _ in log.actions:
        log.amend(Undo(20))
    assert [event.to_json() for event in log.events][:-1] == log.calls


def test_every_kind_of_entry_of_version_1_is_read_whole_and_gives_the_same_game():
    stored = (STORED / "every-entry-1.jsonl").read_text(encoding="utf-8")
    stood = json.loads((STORED / "every-entry-1-events.json").read_text(encoding="utf-8"))
    log = from_text(stored)
    assert [event.to_json() for event in log.events] == [*stood[:-1], {**stood[-1], "by_players": True}]
    assert len({type(entry) for entry in log.entries}) == 18
    for line, entry in zip(stored.splitlines()[1:], log.entries, strict=True):
        assert json.loads(line).items() <= json.loads(to_line(entry)).items()


def test_a_missed_card_counts_clears_the_card_above_and_can_be_corrected_or_undone():
    log = game(("bottom", 0, "3 red star"))
    log.amend(AddCard(2, log.just_before(1), 0, "top", Card.parse("3 green drop")))
    assert (verdicts(log), log.order, log.judge.tally.left) == (["legal"] * 2, [0, 2, 1], {"bottom": 28, "top": 28})
    (later,) = log.feed(Placement(2.5, 2.5, 0, "top", seen("1 red moon")))
    assert (later.move, later.verdict) == (3, "legal")
    log.amend(SetSeat(3, 2, "bottom"))
    assert from_text(text(log)).judge.tally.left == {"bottom": 27, "top": 28}
    log.amend(Undo(4))
    log.amend(Undo(4))
    assert (verdicts(log), log.events[-1].move) == (["illegal", "legal"], 3)


def test_a_missed_last_card_wins_a_game_that_was_already_gathered():
    log = game(("top", 1, "4 red star"), rules=Rules(deal=(2, 9)))
    log.feed(Gathering(5, 5))
    log.amend(AddCard(9, 9, 0, "bottom"))
    assert (log.end.result, log.end.winner) == ("win", "bottom")


def test_a_mistaken_deal_ends_no_game_for_good():
    log = game(("bottom", 0, "2 red star"), rules=Rules(deal=(9, 9)))
    log.tick(2.5)
    log.amend(SetUp(2.5, Rules(deal=(2, 9)), ("Ann", "Bo")))
    log.feed(Placement(3, 3, 1, "top", seen("4 red moon")))
    assert (log.end.winner, log.names) == ("bottom", ("Ann", "Bo"))
    log.amend(Undo(4))
    assert (log.end, log.names, log.judge.tally.left) == (None, (), {"bottom": 7, "top": 7})


def test_one_undo_takes_back_a_whole_edit():
    log = game(("bottom", 0, "3 red star"))
    before = log.events
    log.amend(Edit(2, 1, Card.parse("4 red star"), "top", "legal"))
    assert [(e.card.count, e.seat, e.verdict) for e in from_text(text(log)).events[1:]] == [(4, "top", "legal")]
    log.amend(Undo(3))
    assert log.events == before
