import os
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from referee.errors import RefereeError
from referee.files import config_folder
from referee.game.rules import Rules
from referee.live import library, settings
from referee.video.file import VideoFile
from tests.live.scripted import eventually, picture

STORED = Path(__file__).parent / "stored"
SHORT = Rules(deal=(3, 3))


def old_game(day, size_bytes, keep=False):
    game = library.create(0.0, datetime(2025, 1, day))
    game.video.write_bytes(bytes(size_bytes))
    os.utime(game.video, (0, 0))
    game.set_keep(keep)
    return game


def test_each_game_has_a_video_that_begins_before_it_and_a_log_with_the_correction(script):
    table = script(SHORT, record=True)
    table.wait(9)
    table.win("bottom")
    table.gather()
    assert eventually(lambda: table.state["game"]["review"]) == f"/games/{library.find('last').name}"
    table.say("result", result="tie")
    table.win("top")
    table.table.recorder.close()
    first, second = library.games()
    assert 3 <= 9.2 - first.video_offset_s <= 6.1
    for frame in VideoFile(first.video):
        assert abs(frame.bgr.mean() - picture(round((frame.t + first.video_offset_s) * 10)).mean()) < 3
    assert frame.t + first.video_offset_s == pytest.approx(13.4)
    log = first.log()
    assert (log.calls[-1]["winner"], log.end.result, log.names) == ("bottom", "tie", ("Ann", "Bo"))
    assert second.log().end.winner == "top" and library.find("last") == second


def test_nothing_is_written_until_the_players_agree(script):
    table = script(SHORT, record=None)
    table.win("bottom")
    table.say("record", record=True)
    table.wait(0.5)
    table.win("top")
    eventually(lambda: table.table.recorder.filming)
    table.say("keep", keep=True)
    assert [game.keep for game in library.games()] == [True]
    assert settings.recall().record is True


def test_the_oldest_games_make_room_but_not_those_that_are_kept():
    kept, oldest, newer = old_game(1, 5000, keep=True), old_game(2, 5000), old_game(3, 5000)
    assert library.make_room(12000)
    assert library.games() == [kept, newer] and not oldest.folder.exists()
    assert not library.make_room(1000)
    assert library.games() == [kept]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no device that acts as a full disk")
@pytest.mark.parametrize("name", ["video.mp4", "log.jsonl"])
def test_a_full_disk_stops_the_recording_and_not_the_game(script, monkeypatch, name):
    create = library.create

    def on_a_full_disk(offset_s, **more):
        game = create(offset_s, **more)
        (game.folder / name).symlink_to("/dev/full")
        return game

    monkeypatch.setattr(library, "create", on_a_full_disk)
    table = script(SHORT, record=True)
    table.win("bottom")
    assert eventually(lambda: table.state["alert"]) == "Recording has stopped: the disk is full. The game goes on."
    assert table.state["banner"]["title"] == "Ann wins"
    monkeypatch.setattr(library, "create", create)
    table.wait(0.5)
    table.win("top")
    eventually(lambda: table.state["health"]["filming"])


def test_the_last_of_the_disk_is_left_for_results(script, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1_000_000))
    table = script(SHORT, record=True)
    table.win("bottom")
    assert "the disk is full" in eventually(lambda: table.state["alert"])
    assert library.games() == []


def test_damaged_settings_are_named():
    settings.remember(library_gb="lots")
    with pytest.raises(RefereeError, match="library_gb.*watch.json"):
        settings.recall()


def filmed_until(game):
    return [frame.t for frame in VideoFile(game.video)][-1] + game.video_offset_s


def test_recording_begins_at_once_in_mid_game_with_the_whole_log_and_the_videos_times(script):
    table = script(record=None)
    table.open()
    table.play("bottom", 0, "2 red star")
    table.say("record", record=True)
    table.play("top", 1, "4 red moon")
    eventually(lambda: table.state["health"]["recording"] == "now")
    assert [play["clock"] for play in table.state["game"]["plays"]] == ["", "0:00.9"]
    table.say("pause", paused=True)
    assert table.state["health"]["recording"] == "paused"
    table.table.recorder.close()
    (game,) = library.games()
    assert game.log().events == table.table.game.log.events and game.game_id == table.table.game.id
    assert (game.video_offset_s, filmed_until(game)) == pytest.approx((1.3, 2.2))


def test_a_game_that_is_reopened_late_or_switched_off_and_on_goes_on_in_its_video(script):
    table = script(record=True)
    table.open()
    table.play("bottom", 0, "2 red star")
    table.say("result", result="tie")
    table.wait(10.5)
    assert table.state["health"]["recording"] == "games"
    table.say("undo")
    table.say("record", record=False)
    table.wait(0.5)
    table.say("record", record=True)
    table.play("top", 1, "4 red moon")
    assert table.state["health"]["recording"] == "now"
    table.table.recorder.close()
    (game,) = library.games()
    assert filmed_until(game) == pytest.approx(table.t)


def test_a_recording_of_the_first_release_opens_whole():
    shutil.copytree(STORED / "recording-1", library.games_folder() / "2026-12-29-064754")
    game = library.find("last")
    assert (game.log().names, game.log().end.winner) == (("Zoë", "Bo"), "top")
    assert filmed_until(game) == pytest.approx(game.log().moves[-1].t)


@pytest.mark.parametrize("version, family", [(1, (False, None)), (2, (True, ("red", "green")))])
def test_stored_settings_open_whole(version, family):
    config_folder().mkdir(parents=True)
    shutil.copy(STORED / f"settings-{version}.json", config_folder() / "watch.json")
    settings.remember(library_gb=2)
    assert settings.recall() == settings.Settings("0", True, 2, ["Zoë", "Bo"], family[0], same_colors=family[1])


def test_a_log_with_an_impossible_card_gets_a_sentence():
    shutil.copytree(STORED / "recording-1", library.games_folder() / "2026-12-29-064754")
    log = library.find("last").log_path
    log.write_text(log.read_text(encoding="utf-8").replace('"count": 3', '"count": 9', 1), encoding="utf-8")
    with pytest.raises(RefereeError, match="log.jsonl: line 7 is damaged .a card has 1 to 5 symbols, not 9"):
        library.find("last").log()
