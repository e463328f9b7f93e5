"""Results go to the right person: names, seats and the deal, from flags and forms, with and without a match."""

import pytest

from referee import books
from referee.club import organising
from referee.errors import RefereeError
from referee.files import data_folder
from referee.game.rules import Rules
from referee.library import games
from referee.live import settings
from tests.club.matches import start_match
from tests.live.scripted import eventually

SHORT = Rules(deal=(3, 3))
MATCH = {"players": ["Ann", "Bo"], "games": 3}


def test_the_flags_give_the_seats_and_the_deal_of_a_match(script):
    table = script(SHORT, names=("bo", "Ann"), names_given=True, match={**MATCH, "deal": (20, 20)})
    table.win("bottom")
    assert table.counted == "Bo"
    eventually(lambda: table.state["next"]["fixture"]["wins"] == (0, 1))
    assert (table.state["next"]["names"], table.state["next"]["deal"]) == (("Bo", "Ann"), (3, 3))


def test_the_deal_of_the_flag_holds_for_a_match_that_begins_later(script):
    table = script(SHORT)
    start_match(table.club, ["Cy", "Di"])
    eventually(lambda: table.state["next"]["fixture"])
    assert (table.state["next"]["names"], table.state["next"]["deal"]) == (("Cy", "Di"), (3, 3))


def test_other_names_play_a_friendly_and_are_told_so(script):
    table = script(SHORT, names=("Cy", "Di"), names_given=True, match=MATCH)
    assert "friendlies" in table.state["waiting_match"] and table.table.unprinted[0][0].code == "match-waits"
    table.win("bottom")
    assert (table.counted, table.club.next().wins) == ("Cy", (0, 0))
    table.say("play-the-match")
    assert (table.state["waiting_match"], table.state["next"]["names"]) == (None, ("Ann", "Bo"))


def watching(script, video, rules=SHORT, **options):
    video.write_bytes(b"the same file each time")
    table = script(rules, **options)
    table.table.watch_file(video)
    return table


def test_a_video_counts_only_when_asked_and_only_once_and_any_viewing_corrects_it(script, tmp_path):
    first = watching(script, tmp_path / "game.mp4", match=MATCH)
    first.win("bottom")
    assert first.state["game"]["countable"] and first.club.next().wins == (0, 0)
    first.say("count")
    assert "Ann won" in first.state["game"]["in_the_books"] and first.club.next().wins == (1, 0)
    first.table.close()
    second = watching(script, tmp_path / "game.mp4")
    second.win("bottom")
    assert not second.state["game"]["countable"] and len(games.ids()) == 1 and second.club.next().wins == (1, 0)
    assert second.table.unprinted[-1][0].message == "Its earlier record stands: Ann wins."
    second.say("result", result="win", winner="top", confirmed=True)
    assert (second.state["banner"]["title"], second.club.next().wins) == ("Bo wins", (0, 1))


def test_a_video_that_nobody_has_corrected_is_refereed_afresh(script, tmp_path):
    for rules, decided in ((Rules(), False), (SHORT, True)):
        table = watching(script, tmp_path / "game.mp4", rules)
        table.win("bottom")
        assert table.stored.state.decided == decided and len(games.ids()) == 1
        table.table.close()


@pytest.mark.parametrize("gathered", [False, True])
@pytest.mark.parametrize("change", [{"names": ["Bo", "Ann"]}, {"names": ["Cy", "Bo"]}, {"deal": [4, 2]}])
def test_set_up_after_a_game_is_for_the_next_one(script, change, gathered):
    table = script(SHORT)
    table.win("bottom")
    if gathered:
        table.gather()
    table.say("line-up", **{"names": ["Ann", "Bo"], "since": table.state["last_over"], **change})
    assert (table.state["banner"]["title"], table.counted, table.stored.record.statements) == ("Ann wins", "Ann", ())
    table.open()
    ((field, value),) = change.items()
    assert list(table.state["game"]["set_up"][field]) == value


@pytest.mark.parametrize("cards", [0, 1, 3])
def test_names_and_a_deal_that_are_typed_while_the_cards_are_flipped_are_that_game_s(script, cards):
    table = script(SHORT, names=())
    table.win("top")
    before, since = table.table.game, table.state["last_over"]
    table.open()
    for seat, pile, card in [("top", 1, "4 red star"), ("bottom", 0, "2 red star"), ("bottom", 0, "3 red moon")][
        :cards
    ]:
        table.play(seat, pile, card)
    table.wait(1.2)
    table.say("line-up", names=["Cy", "Di"], deal=[3, 9], since=since, confirmed=True)
    state = table.table.game.state
    assert (state.names, state.rules.deal, before.state.names) == (("Cy", "Di"), (3, 9), ("", ""))
    assert table.counted == ("Cy" if cards == 3 else None)


def test_a_third_player_who_is_added_in_mid_game_plays_the_next(script):
    table = script()
    table.open()
    table.play("bottom", 0, "2 red star")
    table.say("line-up", names=["Ann", "Bo", "Cy"], deal=None)
    assert (list(table.left), table.state["next"]["names"]) == (["Ann", "Bo"], ("Ann", "Bo", "Cy"))


def test_swapped_seats_change_a_finished_game_and_its_match_when_asked_for_and_can_be_undone(script):
    table = script(SHORT, match=MATCH)
    table.win("bottom")
    table.gather()
    table.say("set-up", names=["Bo", "Ann"], confirmed=True)
    assert table.state["banner"]["title"] == "Bo wins" and ("end", "Bo wins.") in table.heard
    assert table.club.next().wins == (0, 1) and table.state["next"]["names"] == ("Bo", "Ann")
    table.say("undo", confirmed=True)
    assert table.club.next().wins == (1, 0)
    assert table.state["next"]["names"] == tuple(settings.recall().names) == ("Ann", "Bo")
    with pytest.raises(RefereeError, match="match decides"):
        table.say("line-up", names=["Cy", "Ann"])


def test_a_mistyped_deal_is_mended_by_typing_the_right_one(script):
    table = script(Rules(deal=(10, 10)), match={**MATCH, "games": 1})
    table.win("bottom")
    table.say("line-up", names=["Ann", "Bo"], deal=[3, 10])
    assert table.counted == "Ann"
    table.play("top", 1, "4 gray bolt")
    table.say("set-up", names=["Ann", "Bo"], deal=[10, 10], confirmed=True)
    assert table.state["game"]["playing"] and table.left == {"Ann": 7, "Bo": 7}
    assert table.counted is None and table.club.next().wins == (0, 0)


def test_correcting_a_friendly_leaves_the_next_match_its_players(script):
    table = script(SHORT)
    table.win("bottom")
    start_match(table.club, ["Cy", "Di"], deal=(9, 9))
    eventually(lambda: table.state["next"]["fixture"])
    table.say("set-up", names=["Bo", "Ann"], deal=[3, 4], confirmed=True)
    assert table.state["banner"]["title"] == "Bo wins"
    assert [table.state["next"][field] for field in ("names", "deal")] == [("Cy", "Di"), (9, 9)]


@pytest.mark.parametrize(("seated", "deal"), [(("Bo", "Ann"), (24, 36)), (("Cy", "Bo"), (30, 30))])
def test_players_whom_the_table_test_seats_keep_their_own_cards(script, seated, deal):
    table = script(Rules(deal=(36, 24)))
    table.table.lineup.reseat(seated, None)
    assert (table.state["next"]["names"], table.state["next"]["deal"]) == (seated, deal)


def test_a_player_who_is_renamed_under_club_is_renamed_at_the_table(script):
    table = script(SHORT)
    table.win("bottom")
    with books.writing() as store:
        organising.rename(store, "Ann", "Anna", confirmed=False)
    eventually(lambda: table.state["banner"]["title"] == "Anna wins")
    table.win("bottom")
    assert table.spoken[-1] == "Tonight, Anna leads 2 to 0." and books.known_players() == ["Anna", "Bo"]


@pytest.mark.parametrize("first", [{}, {"do": "keep", "keep": True}, {"do": "count"}])
def test_a_video_that_is_recorded_twice_leaves_one_recording(script, tmp_path, first):
    for command in (first, {}):
        table = watching(script, tmp_path / "game.mp4", record=True)
        table.wait(0.5)
        table.win("bottom")
        eventually(lambda: table.table.recorder.filming)  # noqa: B023
        if command:
            table.say(**command)
        table.gather()
        table.table.close()
    assert list(data_folder().glob("games/*/video.mp4")) == [table.stored.video]


def test_a_rematch_says_its_deal_if_that_is_not_the_last_game_s(script):
    table = script(match={"players": ["Ann", "Bo"], "games": 1, "deal": (3, 3)})
    table.win("bottom")
    assert table.state["banner"]["text"].endswith("rematch. 30 cards for Ann and 30 cards for Bo.")
