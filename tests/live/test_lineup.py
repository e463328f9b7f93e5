"""Results go to the right person: names, seats and the deal, from flags and forms, with and without a match."""

import pytest

from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.live import settings
from tests.live.scripted import eventually

SHORT = Rules(deal=(3, 3))
MATCH = {"players": ["Ann", "Bo"], "games": 3}


def test_the_flags_give_the_seats_and_the_deal_of_a_match(script):
    table = script(SHORT, names=("bo", "Ann"), names_given=True, match={**MATCH, "deal": (20, 20)})
    table.win("bottom")
    assert eventually(lambda: table.stored).winner == "Bo"
    eventually(lambda: table.state["next"]["fixture"]["wins"] == (0, 1))
    assert (table.state["next"]["names"], table.state["next"]["deal"]) == (("Bo", "Ann"), (3, 3))


def test_the_deal_of_the_flag_holds_for_a_match_that_begins_later(script):
    table = script(SHORT)
    table.club.start_match(["Cy", "Di"])
    eventually(lambda: table.state["next"]["fixture"])
    assert (table.state["next"]["names"], table.state["next"]["deal"]) == (("Cy", "Di"), (3, 3))


def test_other_names_play_a_friendly_and_are_told_so(script):
    table = script(SHORT, names=("Cy", "Di"), names_given=True, match=MATCH)
    assert "friendlies" in table.state["waiting_match"] and table.table.unprinted[0][0].code == "match-waits"
    table.win("bottom")
    assert (eventually(lambda: table.stored).winner, table.stored.contest) == ("Cy", None)
    table.say("play-the-match")
    assert (table.state["waiting_match"], table.state["next"]["names"]) == (None, ("Ann", "Bo"))


def test_a_video_counts_only_when_asked_and_only_once(script, tmp_path):
    (tmp_path / "game.mp4").write_bytes(b"the same file each time")
    for match in (MATCH, None):
        table = script(SHORT, match=match)
        table.table.watch_file(tmp_path / "game.mp4")
        table.win("bottom")
        if match:
            assert table.state["game"]["countable"] and table.club.next().wins == (0, 0)
        table.say("count")
        assert "Ann won" in eventually(lambda: table.state["game"]["in_the_books"])  # noqa: B023
        assert table.club.next().wins == (1, 0) and table.stored.source != "live"
        table.table.close()


def test_swapped_seats_change_a_finished_game_and_its_match_and_can_be_undone(script):
    table = script(SHORT, match=MATCH)
    table.win("bottom")
    table.gather()
    table.say("set-up", names=["Bo", "Ann"])
    assert table.state["banner"]["title"] == "Bo wins" and ("end", "Bo wins.") in table.heard
    eventually(lambda: table.club.next().wins == (0, 1))
    table.say("undo")
    eventually(lambda: table.club.next().wins == (1, 0))
    assert table.state["next"]["names"] == tuple(settings.recall().names) == ("Ann", "Bo")
    with pytest.raises(RefereeError, match="match decides"):
        table.say("set-up", names=["Cy", "Ann"])


def test_a_mistyped_deal_is_mended_by_typing_the_right_one(script):
    table = script(Rules(deal=(10, 10)), match={**MATCH, "games": 1})
    table.win("bottom")
    table.say("set-up", names=["Ann", "Bo"], deal=[3, 10])
    eventually(lambda: table.stored and table.stored.winner == "Ann")
    table.play("top", 1, "4 gray bolt")
    table.say("set-up", names=["Ann", "Bo"], deal=[10, 10])
    assert table.state["game"]["playing"] and table.left == {"Ann": 7, "Bo": 7}
    eventually(lambda: not table.stored.finished)
    assert table.club.next().wins == (0, 0)


def test_correcting_a_friendly_leaves_the_next_match_its_players_and_gives_it_the_house_rules(script):
    table = script(SHORT)
    table.win("bottom")
    table.club.start_match(["Cy", "Di"], deal=(9, 9))
    eventually(lambda: table.state["next"]["fixture"])
    table.say("set-up", names=["Bo", "Ann"], deal=[3, 4], foul="stand")
    assert table.state["banner"]["title"] == "Bo wins"
    assert [table.state["next"][field] for field in ("names", "deal", "foul")] == [("Cy", "Di"), (9, 9), "stand"]
