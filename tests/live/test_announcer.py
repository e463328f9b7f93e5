"""What the table hears, and when."""

import pytest

from referee.game.moves import Notice
from referee.game.rules import Rules

SHORT = Rules(deal=(3, 3))
EXPLAINED = "Ann played three red stars on two green moons."


def racing(script, *args, **options):
    """Bo has played four quick cards, and the piles show two green moons and four blue drops."""
    table = script(*args, **options)
    table.open("2 green moon", "1 blue moon")
    for card in ("2 blue bolt", "3 blue flower", "5 blue triangle", "4 blue drop"):
        table.play("top", 1, card, after_s=0.8)
    return table


def test_a_foul_stops_the_race_is_explained_when_hands_are_still_and_ends_in_a_count(script):
    table = racing(script)
    table.play("bottom", 0, "3 red star")
    assert table.heard == [("start", ""), ("whistle", "Stop, Ann.")]
    table.play("top", 0, "3 gray bolt", after_s=0.4)
    table.play("bottom", 1, "1 yellow star", after_s=0.4)
    table.wait(1)
    assert table.spoken == ["Stop, Ann."], "the card that came while they were reacting is no new foul"
    table.wait(0.5)
    assert table.spoken[1:] == [EXPLAINED, "Take back 2 cards, starting with three gray bolts."]
    assert table.state["banner"]["remedy"] == table.spoken[-1]
    table.take_back(None, 0, "3 red star")
    table.wait(3.1)
    assert table.spoken[-1] == "Take back three red stars."
    table.take_back(None, 0, "2 green moon")
    table.wait(1.3)
    assert table.heard[-1] == ("countdown", "") and table.left == {"Ann": 28, "Bo": 25}
    table.wait(5)
    assert table.heard[-1] == ("countdown", ""), "nobody is stuck while they are being counted in"


def test_if_they_play_on_it_falls_silent_and_keeps_the_foul_for_the_end(script):
    table = racing(script)
    table.play("bottom", 0, "3 red star")
    for card in ("3 gray bolt", "1 gray star", "1 red drop", "2 red moon", "5 red bolt"):
        table.play("top", 0, card, after_s=0.8)
    table.wait(2)
    assert table.spoken == ["Stop, Ann."] and table.state["banner"]["kind"] == "playing"
    table.say("result", result="win", winner="top")
    table.table.books.catch_up()
    assert table.spoken[1:] == ["Bo wins.", f"One foul passed. {EXPLAINED}"]
    assert table.state["game"]["recap"]["fouls"] == [5]


def test_a_card_silences_an_explanation(script):
    table = racing(script)
    table.play("bottom", 0, "3 red star")
    table.play("top", 1, "4 gray bolt", after_s=2)
    _, last = table.table.announcer.said[-1]
    assert EXPLAINED in table.spoken and last.urgent and not (last.sound or last.speech)


def test_gentle_mode_stops_kindly_and_says_whose_card_it_is_and_which(script):
    table = racing(script, gentle=True)
    table.play("bottom", 0, "3 red star")
    table.wait(2)
    assert table.heard[1] == ("oops", "Wait, Ann.")
    assert table.spoken[1:] == [f"{EXPLAINED} They do not match.", "Take back three red stars, and try another card."]
    assert "Foul" not in str(table.state)


def test_a_foul_whose_player_is_in_doubt_names_nobody(script):
    table = racing(script)
    table.play("bottom", 0, "3 red star", seat_chance=0.6)
    table.wait(2)
    assert table.spoken[0] == "Stop." and "Ann" not in " ".join(table.spoken) + str(table.state["banner"])


def test_a_lost_race_gets_a_lighter_call_and_stops_nothing(script):
    table = racing(script)
    table.play("top", 0, "2 blue drop")
    table.play("bottom", 0, "3 green star", after_s=0.3)
    assert table.heard[-1] == ("race", "Too late, Ann.") and not table.table.game.state.stopped
    assert table.state["banner"]["text"] == "Beaten by 0.30 seconds."
    table.wait(3.1)
    assert table.spoken[-1] == "Take back three green stars."


@pytest.mark.parametrize(
    ("rule", "left", "said", "counted_in"),
    [
        ("take-back", (29, 25), ["Stop, Ann.", EXPLAINED, "Take back three red stars."], False),
        ("penalty", (30, 23), ["Stop, Ann.", EXPLAINED, "Take 2 cards from Bo."], True),
        ("stand", (28, 25), ["Foul, Ann."], False),
        ("at-end", (28, 25), [], False),
    ],
)
def test_the_call_and_the_counts_follow_the_house_rule(script, rule, left, said, counted_in):
    table = racing(script, Rules(foul=rule, stall_alarm=False))
    table.play("bottom", 0, "3 red star")
    assert (table.state["banner"]["kind"] == "foul") == bool(said)
    table.wait(8)
    assert (tuple(table.left.values()), table.spoken, "countdown" in dict(table.heard)) == (left, said, counted_in)


def test_a_wrong_last_card_goes_back_though_fouls_are_kept_for_the_end(script):
    table = racing(script, Rules(deal=(2, 9), foul="at-end"))
    table.play("bottom", 0, "3 red star")
    table.wait(2)
    assert table.spoken == ["Stop, Ann.", EXPLAINED, "Take back three red stars."]


def test_nobody_wins_with_a_card_that_is_to_be_lifted(script):
    table = racing(script, Rules(deal=(9, 6)))
    table.play("bottom", 0, "3 red star")
    table.play("top", 0, "3 gray bolt", after_s=0.4)
    table.wait(6)
    table.take_back(None, 0, "2 green moon", depth=2)
    table.wait(2)
    assert table.state["game"]["playing"] and table.left == {"Ann": 8, "Bo": 1}


def test_a_lifting_that_shows_an_unread_card_takes_off_only_one(script):
    table = racing(script)
    table.play("bottom", 0, "3 red star")
    table.play("top", 0, "3 gray bolt", after_s=0.4)
    table.play("top", 0, None, after_s=4)
    assert table.table.game.state.stopped.to_lift == 1
    table.take_back(None, 0, "2 green moon", depth=3)
    table.play("top", 0, "5 green bolt", after_s=4)
    table.wait(3)
    assert table.left == {"Ann": 29, "Bo": 24} and len(table.table.game.state.fouls) == 1


def test_an_overruled_foul_is_followed_by_a_count(script):
    table = racing(script)
    table.play("bottom", 0, "3 red star")
    table.say("edit", move=5, verdict="legal")
    assert table.heard[-1] == ("countdown", "")


def test_players_who_cannot_hear_the_whistle_are_judged_as_ever(script):
    table = racing(script)
    table.table.listeners = 0
    table.play("bottom", 0, "3 red star")
    table.play("top", 1, "1 yellow moon", after_s=0.8)
    assert len(table.table.game.state.fouls) == 2


def test_a_quick_table_is_asked_a_question_only_once_it_is_still(script):
    table = racing(script)
    table.play("bottom", 0, "3 red star", direct=0.7)
    table.wait(2)
    assert table.spoken == [] and table.state["banner"]["kind"] == "playing"
    table.wait(1.1)
    assert table.spoken == ["Look under three red stars, please."] and table.state["banner"]["kind"] == "question"


def test_a_question_that_was_buried_is_told_in_the_recap(script):
    table = racing(script)
    table.play("bottom", 0, "3 red star", direct=0.7)
    table.play("top", 0, "3 gray bolt")
    table.say("result", result="tie")
    table.table.books.catch_up()
    assert table.spoken[:3] == ["It is a tie.", "I am not sure of one play.", "You can check the piles."]


@pytest.mark.parametrize(
    ("beneath", "ruling", "left"),
    [("2 green moon", ("foul", "Foul, Ann."), 29), ("3 gray bolt", ("done", "The card is good. Put it back."), 28)],
)
def test_a_slow_table_is_asked_at_once_and_lifting_the_card_settles_it(script, beneath, ruling, left):
    table = script()
    table.open()
    table.play("top", 1, "4 red bolt", after_s=3)
    table.play("bottom", 0, "3 red star", after_s=3, direct=0.7)
    table.wait(2.2)  # A card after a pause may be the first of a reset.
    assert table.heard[-1] == ("question", "One moment!")
    table.wait(1.3)
    assert table.spoken[-1] == "Look under three red stars, please."
    table.take_back("bottom", 0, showing=beneath)
    assert table.heard[-1] == ruling
    table.play("bottom", 0, "3 red star", direct=0.99)
    assert table.heard.count(ruling) == 1 and (len(table.state["game"]["plays"]), table.left["Ann"]) == (2, left)


@pytest.mark.parametrize(("deal", "wanted"), [((30, 30), "draw pile"), ((5, 30), "hand"), ((3, 3), "tie")])
def test_a_stall_says_what_the_rules_want_if_nobody_was_only_thinking(script, deal, wanted):
    table = script(Rules(deal=deal, stall_s=4))
    table.open()
    table.play("bottom", 0, "2 red star")
    table.play("top", 1, "4 red moon")
    table.wait(4.2)
    assert table.spoken == ["Stuck?"]
    table.wait(3.1)
    assert wanted in table.spoken[-1]
    table.say("stuck")
    assert table.state["game"]["playing"] == (wanted != "tie")


def test_a_warning_is_a_few_words_and_is_not_repeated(script):
    table = racing(script)
    for code in ("light-changed", "light-changed", "never-heard-of"):
        table.feed(Notice(table.t, table.t, code, "Run `referee calibrate` again."))
    assert table.heard[1:] == [("warning", "Light changed."), ("warning", "")]


@pytest.mark.parametrize(("names", "first", "second"), [(("Ann", "Bo"), "Ann", "Bo"), ((), "Bottom", "Top")])
def test_the_recap_keeps_the_evening_s_score(script, names, first, second):
    table, heard = script(SHORT, names=names), []
    for seat in ("bottom", "top", "top"):
        table.win(seat)
        heard.append(table.spoken[-2:])
    assert heard == [
        [f"{first} wins.", "Deal and flip for a rematch."],
        [f"{second} wins.", "Tonight, it is 1 all."],
        [f"{second} wins.", f"Tonight, {second} leads 2 to 1."],
    ]
