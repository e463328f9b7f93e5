import os
import shutil
from pathlib import Path

import pytest

from referee.errors import RefereeError
from referee.files import config_folder, data_folder
from referee.game.rules import Rules
from referee.library import games, videos
from referee.live import settings
from referee.video.file import VideoFile
from tests.live.scripted import eventually, picture

STORED = Path(__file__).parent / "stored"
SHORT = Rules(deal=(3, 3))


def saved(table):
    """Its games, oldest first, once all is written."""
    table.table.close()
    return [games.load(game.id) for game in table.table.games]


def test_each_game_has_a_video_that_begins_before_it_and_a_log_with_the_correction(script):
    table = script(SHORT, record=True)
    table.wait(9)
    table.win("bottom")
    table.gather()
    assert eventually(lambda: table.state["game"]["review"]) == f"/games/{table.stored.id}"
    table.say("result", result="tie", confirmed=True)
    table.win("top")
    first, second = saved(table)
    assert 3 <= 9.2 - first.footage.offset_s <= 6.1
    for frame in VideoFile(first.video):
        assert abs(frame.bgr.mean() - picture(round((frame.t + first.footage.offset_s) * 10)).mean()) < 3
    assert frame.t + first.footage.offset_s == pytest.approx(13.4)
    assert (first.record.calls[-1]["winner"], first.state.end.result) == ("bottom", "tie")
    assert second.state.end.winner == "top" and second.video != first.video


def test_nothing_is_filmed_until_the_players_agree(script):
    table = script(SHORT, record=None)
    table.win("bottom")
    table.say("record", record=True)
    table.wait(0.5)
    table.win("top")
    eventually(lambda: table.table.recorder.filming)
    table.say("keep", keep=True)
    assert [(bool(game.video), videos.is_kept(game.id)) for game in saved(table)] == [(False, False), (True, True)]
    assert settings.recall().record is True


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no device that acts as a full disk")
def test_a_full_disk_stops_the_recording_and_not_the_game(script, monkeypatch):
    class OnAFullDisk(videos.Recording):
        def __init__(self):
            super().__init__()
            self.video.symlink_to("/dev/full")

    monkeypatch.setattr(videos, "Recording", OnAFullDisk)
    table = script(SHORT, record=True)
    table.win("bottom")
    assert eventually(lambda: table.state["alert"]) == "Recording has stopped: the disk is full. The game goes on."
    assert table.state["banner"]["title"] == "Ann wins"
    monkeypatch.setattr(videos, "Recording", OnAFullDisk.__base__)
    table.wait(0.5)
    table.win("top")
    eventually(lambda: table.state["health"]["filming"])


def test_the_last_of_the_disk_is_left_for_results(script, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1_000_000))
    table = script(SHORT, record=True)
    table.win("bottom")
    assert "the disk is full" in eventually(lambda: table.state["alert"])
    assert table.stored.video is None and table.counted == "Ann"


def test_damaged_settings_are_named():
    settings.remember(library_gb="lots")
    with pytest.raises(RefereeError, match="library_gb.*watch.json"):
        settings.recall()


def filmed_until(game):
    return [frame.t for frame in VideoFile(game.video)][-1] + game.footage.offset_s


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
    (game,) = saved(table)
    assert game.record == table.table.game.record
    assert (game.footage.offset_s, filmed_until(game)) == pytest.approx((1.3, 2.2))


def test_a_game_that_is_reopened_late_or_switched_off_and_on_goes_on_in_its_video(script):
    table = script(record=True)
    table.open()
    table.play("bottom", 0, "2 red star")
    table.say("result", result="tie")
    table.wait(10.5)
    assert table.state["health"]["recording"] == "games"
    table.say("undo", confirmed=True)
    table.say("record", record=False)
    table.wait(0.5)
    table.say("record", record=True)
    table.play("top", 1, "4 red moon")
    assert table.state["health"]["recording"] == "now"
    (game,) = saved(table)
    assert filmed_until(game) == pytest.approx(table.t)


@pytest.mark.parametrize(
    ("version", "more"),
    [
        (1, {}),
        (2, {"gentle": True, "same_colors": ("red", "green")}),
        (3, {"gentle": True, "welcomed": True, "children": ["Bo"], "foul": "at-end"}),
    ],
)
def test_stored_settings_open_whole(version, more):
    config_folder().mkdir(parents=True)
    shutil.copy(STORED / f"settings-{version}.json", config_folder() / "watch.json")
    settings.remember(library_gb=2)
    assert settings.recall() == settings.Settings("0", True, 2, ["Zoë", "Bo"], **more)


def test_cards_that_nobody_plays_on_leave_no_video(script):
    table = script(record=True)
    table.open()
    eventually(lambda: table.table.recorder.filming)
    table.gather()
    assert saved(table) == [] and not list(data_folder().glob("games/*"))
