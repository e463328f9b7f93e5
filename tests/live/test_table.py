import pytest

from referee.club import organising
from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.live import library, settings
from referee.pipeline import Obstacle
from tests.live.scripted import eventually, seen

SHORT = Rules(deal=(3, 3))


def test_a_foul_is_called_by_name_and_other_plays_are_silent(script):
    table = script()
    table.open()
    table.play("top", 1, "4 red moon")
    table.play("top", 1, None, after_s=0.5)
    table.play("bottom", 0, "3 red star", after_s=0.5)
    assert table.heard == [("start", ""), ("foul", "Foul, Ann. Three red stars on two green moons. Take it back.")]


def test_a_lost_race_has_its_own_sound_and_its_margin(script):
    table = script()
    table.open()
    table.play("top", 0, "2 blue drop")
    table.play("bottom", 0, "3 green star", after_s=0.3)
    assert table.heard[-1] == ("race", "Too late, Ann. Beaten by 0.30 seconds. Take it back.")


@pytest.mark.parametrize(
    ("rule", "left", "remedy"),
    [
        ("take-back", {"Ann": 29, "Bo": 28}, "Take it back."),
        ("stand", {"Ann": 28, "Bo": 28}, "Play on."),
        ("penalty", {"Ann": 30, "Bo": 26}, "Take 2 cards from Bo."),
    ],
)
def test_the_counts_follow_the_house_rule(script, rule, left, remedy):
    table = script(Rules(foul=rule))
    table.open()
    table.play("top", 1, "4 red moon")
    table.play("bottom", 0, "3 red star")
    assert table.left == left
    assert table.heard[-1][1].endswith(remedy)


def test_a_foul_stays_in_large_type_until_it_is_taken_back(script):
    table = script(Rules(stall_s=4))
    table.open()
    table.play("bottom", 0, "3 red star")
    table.wait(8)
    assert (table.state["banner"]["kind"], table.heard[-1][1]) == ("foul", "Ann, take back three red stars.")
    table.take_back("bottom", 0)
    assert (table.state["banner"]["kind"], table.left["Ann"]) == ("playing", 29)


@pytest.mark.parametrize(("deal", "wanted"), [((30, 30), "draw pile"), ((5, 30), "hand"), ((3, 3), "tie")])
def test_a_stall_says_what_the_rules_want(script, deal, wanted):
    table = script(Rules(deal=deal, stall_s=4))
    table.open()
    table.play("bottom", 0, "2 red star")
    table.play("top", 1, "4 red moon")
    table.wait(4.2)
    assert table.heard[-1][1].startswith("Stuck?") and wanted in table.heard[-1][1]
    table.say("stuck")
    assert table.state["game"]["playing"] == (wanted != "tie")


def test_a_pause_holds_the_stall_alarm(script):
    table = script(Rules(stall_s=4))
    table.open()
    table.play("bottom", 0, "2 red star")
    table.say("pause", paused=True)
    table.wait(9)
    table.say("pause", paused=False)
    table.wait(3)
    assert "stall" not in dict(table.heard)
    table.wait(1.5)
    assert "stall" in dict(table.heard)


def test_cards_laid_out_for_aiming_leave_no_game_behind(script):
    table = script()
    table.open()
    table.gather()
    assert table.state["game"] is None and table.heard == [("start", "")]


def test_three_players_have_their_names_and_twenty_cards(script):
    table = script(names=("Ann", "Bo", "Cy"))
    table.open("2 green moon", "4 blue drop", "1 red star")
    table.play("right", 2, "1 blue moon")
    table.play("bottom", 1, "4 red star", far_pile=True)
    assert table.left == {"Ann": 19, "Bo": 19, "Cy": 18}
    assert table.heard[-1][1] == "Foul, Ann. Four red stars on the other players' pile. Take it back."


def test_a_deal_set_mid_game_recounts_it_and_the_names_are_remembered(script):
    table = script()
    table.open()
    table.play("top", 0, "2 red star")
    table.say("set-up", names=["Zoë", "纸牌"], deal=[34, 26], foul="stand", penalty=2)
    assert table.left == {"Zoë": 33, "纸牌": 24}
    assert settings.recall().names == ["Zoë", "纸牌"]


def test_a_result_and_its_correction_reach_the_club(script):
    table = script(SHORT)
    table.win("bottom")
    assert eventually(lambda: table.stored).winner == "Ann"
    table.say("result", result="win", winner="top")
    eventually(lambda: table.stored.winner == "Bo")
    table.say("undo")
    table.say("strike", move=3)
    eventually(lambda: not table.stored.finished)


def test_a_result_that_could_not_be_saved_is_tried_again(script, monkeypatch):
    def busy():
        raise RefereeError("The store is busy.")

    table = script(SHORT)
    with monkeypatch.context() as patch:
        patch.setattr(table.club.database, "writing", busy)
        table.win("bottom")
        assert "The store is busy." in eventually(lambda: table.state["alert"])
        assert table.stored is None
    assert eventually(lambda: table.stored).winner == "Ann"


def test_an_uncertain_result_waits_to_be_confirmed(script):
    table = script(Rules(deal=(4, 9)))
    table.win("bottom")
    table.gather()
    assert table.state["banner"]["kind"] == "unsure"
    assert not eventually(lambda: table.stored).certain
    table.say("result", result="win", winner="bottom")
    assert table.state["banner"]["title"] == "Ann wins"
    eventually(lambda: table.stored.certain)


def test_a_match_carries_its_score_and_an_earlier_game_can_be_corrected(script):
    table = script(names=("Bo", "Ann"))
    table.club.start_match(["Ann", "Bo"], games=3, deal=(3, 3))
    eventually(lambda: table.state["next"]["fixture"])
    table.win("bottom")
    first = table.table.game.id
    eventually(lambda: table.state["next"]["fixture"]["wins"] == (1, 0))
    assert "Ann leads" in table.heard[-1][1]
    table.open()
    table.say("result", game=first, result="win", winner="top")
    eventually(lambda: table.state["game"]["score"]["wins"] == (0, 1))


def test_a_correction_that_changes_later_rounds_asks_first(script):
    table = script()
    with table.club.database.writing() as store:
        organising.create(store, "tournament", ["Ann", "Bo", "Cy", "Di"], length=("best-of", 1))
    games = []
    for _ in range(3):
        eventually(lambda: table.state["next"]["fixture"])
        table.open()
        table.say("result", result="win", winner="bottom")
        games.append(table.table.game.id)
        eventually(lambda: games[-1] in table.table.scorer.scores)
        eventually(lambda: table.table.scorer.fixture != table.table.game.fixture)
    table.say("result", game=games[0], result="win", winner="top")
    assert "later rounds" in eventually(lambda: table.state["question"])
    assert table.table.scorer.scores[games[0]].wins == (1, 0)
    table.say("change-later-rounds")
    eventually(lambda: table.table.scorer.scores[games[0]].wins == (0, 1))


SET_UP = {"do": "set-up", "names": ["Ann", "Bo"], "deal": None, "foul": "stand", "penalty": 2}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ({"do": "dance"}, "does not know"),
        ({"do": "undo"}, "no correction"),
        ({"do": "keep", "keep": True}, "not recorded"),
        ({"do": "strike", "move": 0}, "move"),
        ({"do": "strike", "move": True}, "move"),
        ({"do": "strike", "move": 1, "game": "gone"}, "no longer"),
        ({"do": "overrule", "move": 1, "verdict": ["legal"]}, "verdict"),
        ({"do": "seat", "move": 1, "seat": "left"}, "seat"),
        ({"do": "card", "move": 1, "pile": 0, "count": 6, "color": "red", "shape": "star"}, "count"),
        ({"do": "result", "result": "win"}, "winner"),
        ({**SET_UP, "names": ["Ann", " ann"]}, "twice"),
        ({**SET_UP, "names": ["Ann", "Bo", "Cy"]}, "in progress"),
        ({**SET_UP, "deal": [40, 30]}, "at most 60"),
        ({**SET_UP, "deal": [20, 20, 20]}, "each player"),
        ({**SET_UP, "deal": [30.5, 20]}, "whole number"),
    ],
)
def test_a_senseless_command_is_refused_and_changes_nothing(script, command, cause):
    table = script()
    table.open()
    table.play("bottom", 0, "2 red star")
    before = list(table.table.game.log.entries)
    with pytest.raises(RefereeError, match=cause):
        table.say(**command)
    assert table.table.game.log.entries == before


@pytest.mark.parametrize(
    ("beneath", "ruling", "left"),
    [
        ("2 green moon", ("foul", "Foul, Ann. Three red stars on two green moons. Take it back."), 29),
        ("3 gray bolt", ("done", "The card is good. Put it back."), 28),
    ],
)
def test_lifting_a_questioned_card_is_ruled_on_aloud_and_only_once(script, beneath, ruling, left):
    table = script()
    table.open()
    table.play("bottom", 0, "3 red star", direct=0.7)
    table.take_back("bottom", 0, showing=beneath)
    assert table.heard[-1] == ruling
    table.play("bottom", 0, "3 red star", direct=0.99)
    assert table.heard[-1] == ruling
    assert (len(table.state["game"]["plays"]), table.left["Ann"]) == (1, left)


def test_the_page_says_that_no_foul_can_be_called_for_as_long_as_it_is_so(script):
    table = script()
    table.table.health.quads = [seen("2 red star").quad]
    assert table.state["banner"]["title"] == "Ready"
    table.table.health.obstacles = [Obstacle("no-colour", "The picture has no colour.")]
    assert table.state["banner"]["title"] == "Not ready"
    table.open()
    table.play("bottom", 0, "2 red star")
    for _ in range(2):
        table.table.warn("no-colour", "The picture has no colour.")
    table.table.tick(600)
    assert table.state["obstacles"]["reasons"] == ["The picture has no colour."]
    assert [sound for sound, _ in table.heard].count("warning") == 1
    table.table.health.obstacles = []
    assert table.state["obstacles"] is None


def test_a_command_that_is_sent_twice_acts_once(script):
    table = script()
    table.open()
    table.play("bottom", 0, "3 red star")
    for command in ({"do": "overrule", "move": 1, "verdict": "legal"}, {"do": "stuck"}, {**SET_UP, "deal": [9, 9]}):
        table.say(**command)
        table.say(**command)
    table.say("undo", corrections=3)
    table.say("undo", corrections=3)
    assert len(table.table.game.log.actions) == 2


def test_an_example_leaves_no_trace(script):
    table = script(record=True, match={"players": ["Ann", "Bo"]})
    with table.table.example(SHORT):
        table.win("bottom")
        assert (table.state["example"], table.state["banner"]["title"]) == (True, "Bottom wins")
        table.table.close()
        assert table.stored is None and library.games() == []
    assert (table.state["game"], table.state["next"]["names"]) == (None, ("Ann", "Bo"))
