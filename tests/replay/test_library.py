"""What the library keeps, what it drops, and that every stored format opens whole."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from referee import books
from referee.errors import RefereeError
from referee.files import data_folder
from referee.game.moves import Gathering
from referee.game.rules import Rules
from referee.game.statements import Edit, Strike
from referee.library import clock, digests, folders, games, shelf, videos
from referee.review import tasks
from referee.review.housekeeping import start_up
from tests.replay.scripts import followed, opening, put

STORED = Path(__file__).parent / "stored"
GAME = [opening("1 red star", "2 blue moon", t=0.2), put(1, "bottom", 0, "1 green drop"), Gathering(3, 3)]
PLACES = {
    "recording-1": "games/2025-01-01-120000/video.mp4",
    "recording-2": "games/2025-02-01-120000/video.mp4",
    "upload-1": "uploads/video-0123456789/video",
}


@pytest.fixture
def sample(numbered_video):
    """Puts an earlier release's folder where that release kept it."""

    def place(name):
        folder = shutil.copytree(STORED / name, (data_folder() / PLACES[name]).parent)
        shutil.copy(numbered_video, data_folder() / PLACES[name])
        return folder

    return place


@pytest.fixture
def days_pass(monkeypatch):
    """The referee is started once a day meanwhile, unless the computer's clock merely `jumps`."""
    real, ahead_s = time.time, [0.0]
    monkeypatch.setattr(clock.time, "time", lambda: real() + ahead_s[0])

    def wait(days, jumps=False):
        for step in [days] if jumps else [1] * days:
            ahead_s[0] += step * clock.DAY_S
            clock.now()

    return wait


def filmed():
    return [game.id for game in shelf.shelf() if game.video]


@pytest.mark.parametrize("name", PLACES)
def test_an_earlier_releases_game_opens_as_that_release_showed_it(referee, sample, name):
    """The expected events are those that it printed, with the corrections from the table and the review."""
    folder = sample(name)
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    expected = list(map(json.loads, (STORED / f"{name}-events.jsonl").read_text().splitlines()))
    expected = [{"event": "stall"} if row["event"] == "stall" else row for row in expected]  # It timed those by a tick.
    for flags in ((), ("--settled",)):
        events = map(json.loads, referee("replay", folder.name, "--json", *flags)[1].splitlines())
        assert [{key: event[key] for key in row} for event, row in zip(events, expected, strict=True)] == expected
    assert {name: (folder / name).read_bytes() for name in before} == before


def test_an_earlier_uploads_games_keep_their_names_and_their_parts_of_the_video(referee, sample, tmp_path):
    sample("upload-1")
    first, second = map(json.loads, referee("games", "--json")[1].splitlines())
    assert (first["name"], first["players"], first["uploaded_as"]) == ("video-0123456789", ["Ann", "Bo"], "Sunday.MOV")
    assert (second["name"], second["players"], second["keep"]) == ("video-0123456789-2", [], True)
    assert "0:08.0" not in referee("replay", first["name"])[1]
    assert "0:08.0 Legal" in referee("replay", second["name"], "--csv", tmp_path / "by-command.csv")[1]
    made = tasks.export(tmp_path, second["id"], "csv", 0.0, "", lambda share: None)
    assert (tmp_path / made).read_bytes() == (tmp_path / "by-command.csv").read_bytes()


@pytest.mark.parametrize("emptied", ["game.json", "log.jsonl"])
def test_an_earlier_recording_whose_log_is_lost_is_listed_and_never_dropped(referee, sample, emptied):
    folder = sample("recording-1")
    (folder / emptied).write_text("")
    assert f"{folder.name}   Its log cannot be read." in referee("games")[1]
    start_up()
    assert videos.make_room(0) == (False, 0)


def test_room_is_made_from_the_oldest_video_whatever_the_dates_say_and_its_calls_stay(referee, record, days_pass):
    for number in range(3):
        game = record(GAME, Rules(deal=(2, 5)), game_id=f"game-{number}")
        path = games.path_of(game.id)
        path.write_text(
            path.read_text().replace(f'"started": "{game.heading.started.year}', f'"started": "{2010 - number}')
        )
        days_pass(-4000, jumps=True)
    room = videos.make_room(2.5 * game.video.stat().st_size)
    assert room.fits and "Its calls and result are kept." in room.message
    assert sorted(filmed()) == ["game-1", "game-2"]
    assert "Ann wins." in referee("replay", "game-0")[1]


def test_no_video_goes_that_somebody_wants_or_that_the_referee_did_not_write(record, days_pass):
    saved = {
        name: record(GAME, game_id=name)
        for name in ("kept", "corrected", "counted", "opened", "annotated", "spared", "plain")
    }
    videos.set_kept("kept", True)
    games.append("corrected", [Strike(3, 1)])
    videos.note_opened(shelf.find("opened"))
    saved["annotated"].video.with_name("notes.txt").write_text("Mine.")
    copy = shutil.copytree(saved["plain"].video.parent, data_folder() / "games" / "the final")
    filming = videos.Recording()
    assert videos.make_room(0, ["spared"], counted=["counted"]) == (False, 1)
    assert sorted(filmed()) == sorted(set(saved) - {"plain"})
    days_pass(videos.LATELY_DAYS + 1)
    assert videos.make_room(0, ["spared"], counted=["counted"]) == (False, 2)
    assert sorted(filmed()) == ["annotated", "corrected", "kept", "spared"] and sorted(games.ids()) == sorted(saved)
    assert (copy / "video.mp4").exists() and filming.video.parent.exists()


def test_an_upload_goes_two_weeks_after_it_was_last_opened_and_not_for_a_wrong_clock(sample, days_pass):
    folder = sample("upload-1")
    for name in ("keep", "review-1.json"):
        (folder / name).unlink()
    assert start_up() == ""
    days_pass(4000, jumps=True)
    assert start_up() == ""
    videos.note_opened(shelf.find(folder.name))
    days_pass(videos.UPLOAD_DAYS - 1)
    assert start_up() == "" and len(filmed()) == 2
    days_pass(2)
    assert "1 uploaded video was deleted" in start_up()
    assert not folder.exists() and all(games.load(game.id).state.begun for game in shelf.shelf())


def test_a_start_sweeps_up_what_a_kill_left_and_not_what_is_in_use(record):
    game = record(GAME)
    killed = (
        "import os; from referee.library import folders, videos;"
        "held = folders.new_scratch(), videos.Recording(); held[1].video.write_text('film'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed], check=False)
    scratch, filming = folders.new_scratch(), videos.Recording()
    assert len(list(data_folder().glob("*/*/"))) == 5
    start_up()
    assert set(data_folder().glob("*/*/")) == {game.video.parent, scratch.folder, filming.video.parent}


def test_deleting_leaves_no_footage_and_no_game_of_that_video(sample):
    folder = sample("upload-1")
    start_up()
    download = folders.new_scratch(folder)
    (download.folder / "blink-report.html").write_text("clips")
    digests.digest_of((game := shelf.find(folder.name)).id)
    videos.delete(game, counted=())
    start_up()
    assert shelf.shelf() == [] and not list(folders.uploads_folder().iterdir())
    assert not list(games.records_folder().glob("0123*"))


def test_a_game_that_counts_in_the_club_loses_only_its_video(record):
    record(GAME, Rules(deal=(2, 5)))
    books.sync("scripted")
    videos.delete(shelf.find("scripted"), books.counted())
    assert filmed() == [] and books.entry("scripted").counts and games.load("scripted").state.decided


def test_a_video_that_cannot_be_deleted_keeps_its_calls(record, monkeypatch):
    game, unlink = record(GAME), Path.unlink

    def as_on_windows(path, missing_ok=False):
        if path == game.video:
            raise PermissionError(13, "Permission denied")
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    with pytest.raises(RefereeError, match="could not be deleted"):
        videos.delete(shelf.find("scripted"), counted=())
    assert games.load("scripted").video == game.video


def test_a_list_works_a_game_out_again_only_when_its_log_has_changed(monkeypatch):
    record = followed([*GAME[:2], put(2, "top", 1, "3 gray bolt"), GAME[2]])
    for number in range(3):
        games.create(replace(record, id=f"game-{number}"), "table")
        digests.digest_of(f"game-{number}")
    games.append("game-1", [Edit(3, 2, verdict="legal")])
    loaded, load = [], games.load
    monkeypatch.setattr(games, "load", lambda game_id: loaded.append(game_id) or load(game_id))
    assert [digests.digest_of(game.id).fouls for game in shelf.shelf()] == [1, 0, 1] and loaded == ["game-1"]


def test_a_log_that_is_far_too_large_is_refused_unread(referee, record):
    with games.path_of(record(GAME).id).open("ab") as log:
        log.truncate(300_000_000)
    code, _, error = referee("replay", "scripted")
    assert code == 2 and "far too large" in error
