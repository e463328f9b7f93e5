import os
import shutil
from datetime import datetime

import pytest

from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.live import library, settings
from referee.video.file import VideoFile
from tests.live.scripted import eventually, picture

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

    def on_a_full_disk(offset_s):
        game = create(offset_s)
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
