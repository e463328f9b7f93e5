import pytest

from referee import books
from referee.errors import RefereeError
from referee.files import data_folder
from referee.game.moves import Opening
from referee.game.rules import Rules
from referee.game.statements import Edit, SetResult
from referee.library import games
from referee.live import settings
from referee.pipeline import Obstacle
from tests.club.matches import start_match
from tests.live.scripted import eventually, seen

SHORT = Rules(deal=(3, 3))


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
    assert table.state["game"] is None and table.heard == [("start", "")] and games.ids() == []


def test_three_players_have_their_names_and_twenty_cards(script):
    table = script(names=("Ann", "Bo", "Cy"))
    table.open("2 green moon", "4 blue drop", "1 red star")
    table.play("right", 2, "1 blue moon")
    table.play("bottom", 1, "4 red star", far=1.0)
    assert table.left == {"Ann": 19, "Bo": 19, "Cy": 18}
    table.wait(2)
    assert table.spoken[:2] == ["Stop, Ann.", "Foul, Ann. Four red stars on the other players' pile."]


def test_a_deal_set_mid_game_recounts_it_and_the_names_are_remembered(script):
    table = script()
    table.open()
    table.play("top", 0, "2 red star")
    table.say("line-up", names=["Zoë", "纸牌"], deal=[34, 26], foul="stand", penalty=2)
    assert table.left == {"Zoë": 33, "纸牌": 24}
    assert settings.recall().names == ["Zoë", "纸牌"]


SET_UP = {"do": "line-up", "names": ["Ann", "Bo"], "deal": None, "foul": "stand", "penalty": 2}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ({"do": "dance"}, "does not know"),
        ({"do": "undo"}, "no correction"),
        ({"do": "keep", "keep": True}, "not recorded"),
        ({"do": "strike", "move": 0}, "move"),
        ({"do": "strike", "move": True}, "move"),
        ({"do": "strike", "move": 1, "game": "gone"}, "no longer"),
        ({"do": "edit", "move": 1, "verdict": ["legal"]}, "verdict"),
        ({"do": "edit", "move": 1, "seat": "left"}, "seat"),
        ({"do": "edit", "move": 1, "card": {"count": 6, "color": "red", "shape": "star"}}, "count"),
        ({"do": "result", "result": "win"}, "winner"),
        ({**SET_UP, "names": ["Ann", " ann"]}, "twice"),
        ({"do": "check-piles"}, "just ended"),
        ({"do": "welcomed", "children": ["Bo"]}, "children"),
        ({**SET_UP, "deal": [40, 30]}, "at most 60"),
        ({**SET_UP, "deal": [20, 20, 20]}, "each player"),
        ({**SET_UP, "deal": [30.5, 20]}, "whole number"),
    ],
)
def test_a_senseless_command_is_refused_and_changes_nothing(script, command, cause):
    table = script()
    table.open()
    table.play("bottom", 0, "2 red star")
    before = table.table.game.record
    with pytest.raises(RefereeError, match=cause):
        table.say(**command)
    assert table.stored.record.statements == () and table.table.game.record == before


def test_the_page_says_that_no_foul_can_be_called_for_as_long_as_it_is_so(script):
    table = script()
    table.table.health.quads = [seen("2 red star").quad]
    assert table.state["banner"]["title"] == "Ready"
    table.table.health.obstacles = [Obstacle("no-colour", "The picture has no colour.")]
    table.wait(1)
    assert table.state["banner"]["title"] == "Checking the cards…", "a passing hand is no fault"
    table.wait(1)
    assert table.state["banner"]["title"] == "Not ready"
    table.open()
    table.play("bottom", 0, "2 red star")
    for _ in range(2):
        table.table.warn("no-colour", "The picture has no colour.")
    table.table.tick(600)
    assert table.state["obstacles"]["reasons"] == ["The picture has no colour."] and table.state["alert"] is None
    assert [sound for sound, _ in table.heard].count("warning") == 1
    table.table.health.obstacles = []
    assert table.state["obstacles"] is None


def test_a_game_is_on_the_disk_as_it_is_played_though_it_is_not_filmed(script):
    table = script()
    table.open()
    table.play("top", 1, "4 red moon")
    eventually(games.ids)
    table.play("bottom", 0, "3 red star")
    assert table.stored.record == table.table.game.record and table.stored.footage is None
    assert [foul.seat for foul in table.stored.state.fouls] == ["bottom"]


def test_a_change_of_winner_asks_first_and_then_reaches_the_club(script):
    table = script(SHORT)
    table.win("bottom")
    with pytest.raises(books.NeedsConfirmation):
        table.say("result", result="win", winner="top")
    assert (table.counted, table.state["banner"]["title"]) == ("Ann", "Ann wins")
    table.say("result", result="win", winner="top", confirmed=True)
    assert (table.counted, table.state["banner"]["title"]) == ("Bo", "Bo wins")
    table.say("undo", confirmed=True)
    assert table.counted == "Ann"
    table.say("strike", move=3, confirmed=True)
    assert table.counted is None and table.state["game"]["playing"]


def test_what_is_said_elsewhere_shows_at_the_table(script):
    table = script(SHORT)
    table.open()
    table.play("bottom", 0, "3 red star")
    books.change(table.stored.id, Edit(table.t, 1, verdict="legal", by="review"))
    eventually(lambda: table.left == {"Ann": 1, "Bo": 2})
    assert table.state["game"]["plays"][0]["why"] == "It was ruled legal in the review."
    table.play("bottom", 0, "3 blue moon", after_s=2)
    table.wait(5)
    assert table.counted == "Ann"
    books.change(table.stored.id, SetResult(table.t, "win", "top", by="club"), confirmed=True)
    eventually(lambda: table.state["banner"]["title"] == "Bo wins" and table.state["evening"] == (0, 1))


def test_a_game_that_is_deleted_from_the_library_leaves_the_table(script):
    table = script(SHORT)
    table.win("bottom")
    games.path_of(table.stored.id).unlink()
    table.table.books.catch_up()
    table.gather()
    table.table.books.catch_up()
    assert table.state["game"] is None and games.ids() == []


def test_a_game_that_cannot_be_saved_is_corrected_all_the_same_and_saved_later(script, monkeypatch):
    def full(*_, **__):
        raise RefereeError("The disk is full.")

    table = script(SHORT)
    with monkeypatch.context() as patch:
        patch.setattr(games, "create", full)
        table.win("bottom")
        table.say("result", result="win", winner="top")
        assert "The disk is full." in table.state["alert"] and table.state["banner"]["title"] == "Bo wins"
    assert table.counted == "Bo"


def test_a_doubtful_result_counts_nowhere_until_it_is_answered_however_late(script):
    table = script(Rules(deal=(4, 2)))
    table.open()
    table.play("bottom", 0, "2 red star")
    table.play("bottom", 0, "3 red moon")
    table.play("top", 1, "4 gray bolt", direct=0.5, unseen=0.5, seat_chance=0.5)
    table.gather()
    first = table.table.game.id
    assert (table.state["banner"]["title"], table.counted, table.state["evening"]) == ("Who won?", None, (0, 0))
    for _ in range(5):
        table.open()
        table.say("result", result="win", winner="top")
    assert [game["id"] for game in table.state["unsettled"]] == [first]
    table.say("left", game=first, left=[0, 1])
    eventually(lambda: table.state["evening"] == (1, 5))
    assert table.state["unsettled"] == []


def test_three_practice_cards_are_no_win_and_no_question(script):
    table = script()
    table.table.feed(Opening(0, 0, (seen("2 green moon"), seen("4 blue drop", 1)), fresh=False))
    for card in ("2 red star", "3 red moon", "3 blue bolt"):
        table.play("bottom", 0, card)
    table.gather()
    assert (table.state["banner"]["kind"], table.counted) == ("void", None)


def test_a_match_carries_its_score_and_an_earlier_game_can_be_corrected(script):
    table = script(names=("Bo", "Ann"))
    start_match(table.club, ["Ann", "Bo"], games=3, deal=(3, 3))
    eventually(lambda: table.state["next"]["fixture"])
    table.win("bottom")
    first = table.table.game.id
    assert table.state["next"]["fixture"]["wins"] == (1, 0) and any("Ann leads" in said for said in table.spoken)
    table.open()
    table.say("result", game=first, result="win", winner="top", confirmed=True)
    eventually(lambda: table.state["game"]["score"]["wins"] == (0, 1))


def test_a_command_that_is_sent_twice_acts_once(script):
    table = script()
    table.open()
    table.play("bottom", 0, "3 red star")
    for command in ({"do": "edit", "move": 1, "verdict": "legal"}, {"do": "stuck"}, {**SET_UP, "deal": [9, 9]}):
        table.say(**command)
        table.say(**command)
    table.say("undo", revision=3)
    table.say("undo", revision=3)
    assert len(table.stored.record.standing) == 2


def test_an_example_leaves_no_trace_and_shares_no_pause(script):
    table = script(record=True, match={"players": ["Ann", "Bo"]})
    table.say("pause", paused=True)
    with table.table.example(SHORT, ("Cy", "Di")):
        table.win("bottom")
        assert (table.state["example"], table.state["banner"]["title"]) == (True, "Cy wins")
        table.say("result", result="tie")
        table.say("pause", paused=True)
        table.table.close()
        assert games.ids() == [] and not list(data_folder().glob("games/*"))
    assert (table.state["game"], table.state["next"]["names"], table.state["paused"]) == (None, ("Ann", "Bo"), False)


def test_settings_that_cannot_be_saved_hold_for_this_evening(script, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "file"))
    table = script(names=())
    table.say("line-up", names=["Ann", "Bo"])
    table.say("welcomed", children=[1])
    state = table.state
    assert (state["next"]["names"], state["gentle"], state["welcome"]) == (("Ann", "Bo"), True, False)
    assert "only until the referee stops" in state["alert"] and "another place" not in state["alert"]


@pytest.mark.parametrize(("dealt", "fair"), [(None, (36, 24)), ((15, 15), (18, 12)), ((2, 2), (2, 2))])
def test_a_child_s_head_start_shares_out_the_cards_that_they_play_with(script, dealt, fair):
    table = script(Rules(deal=dealt))
    table.say("welcomed", children=[1])
    assert table.state["next"]["suggestion"]["deal"] == fair


def test_counting_a_video_is_not_printed_as_a_correction(script, demo_video):
    table = script(SHORT)
    table.table.watch_file(demo_video)
    table.win("bottom")
    table.say("count")
    assert table.counted == "Ann" and "correction" not in [event.event for event, _ in table.table.unprinted]
