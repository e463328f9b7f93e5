"""What a review saves, and what is cleaned up."""

import os
import shutil
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from referee.club.scorebook import Scorebook
from referee.errors import RefereeError
from referee.game.log import GameLog
from referee.game.moves import Notice
from referee.game.rules import Rules
from referee.report.bug_report import read_bug_report
from referee.review import past_games, uploads
from referee.review.correcting import carry_out, ways_to_count
from referee.review.tasks import export, split_by_game
from referee.video.file import VideoFile
from referee.vision.deck import built_in_editions, merge
from tests.replay.conftest import OFFSET_S
from tests.replay.scripts import opening, put

DECK = merge(built_in_editions())
STORED = Path(__file__).parent / "stored"


@pytest.fixture
def book():
    book = Scorebook()
    yield book
    book.close()


@pytest.fixture
def upload(numbered_video):
    """The stored sample: two games in one video, the first with a review."""
    folder = shutil.copytree(STORED / "upload-1", uploads.uploads_folder() / "video-0123456789")
    shutil.copy(numbered_video, uploads.video_in(folder))
    return uploads.Upload.load(folder)


def test_a_stored_upload_opens_with_its_review_in_the_commands_too(referee, upload):
    first, second = past_games.past_games()
    assert (first.name, second.name, first.title) == ("video-0123456789", "video-0123456789-2", "Sunday.MOV")
    assert (first.log().names, second.log().names) == (("Ann", "Bo"), ())
    out = referee("replay", first.name)[1]
    assert "Ann wins." in out and "The players added a card" in out and "0:08.0" not in out
    assert "0:08.0 Legal" in referee("replay", second.name)[1]


def test_a_review_changes_neither_the_video_nor_the_log_and_keeps_the_game(recorded, book):
    before = recorded.video.read_bytes(), recorded.log_path.read_bytes()
    carry_out({"do": "strike", "move": 5}, past_games.find("last"), book, DECK)
    assert (recorded.video.read_bytes(), recorded.log_path.read_bytes()) == before and recorded.keep
    assert len(past_games.find("last").log().actions) == 2


def test_a_correction_stays_on_its_added_card_when_the_table_logs_more(recorded, correct, book):
    game = past_games.find("last")
    carry_out({"do": "add", "move": 2, "seat": "bottom"}, game, book, DECK)
    carry_out({"do": "edit", "move": 11, "seat": "top"}, game, book, DECK)
    correct(Notice(OFFSET_S + 30, OFFSET_S + 30, "camera-lost", "Lost."))
    assert [event.seat for event in game.log().events if getattr(event, "move", None) == 12] == ["top"]


def test_a_card_added_after_the_end_is_refused_and_not_ignored(recorded, book):
    game = past_games.find("last")
    with pytest.raises(RefereeError, match="the game was over"):
        carry_out({"do": "add", "at": OFFSET_S + 14.5, "pile": 0, "seat": "top"}, game, book, DECK)
    assert game.revision == 0


def test_a_review_from_a_newer_referee_is_refused_and_kept(upload, book):
    path = upload.folder / "review-1.json"
    path.write_text(newer := path.read_text().replace('"version": 1', '"version": 99'))
    with pytest.raises(RefereeError, match="newer referee"):
        carry_out({"do": "undo"}, past_games.past_games()[0], book, DECK)
    assert path.read_text() == newer


def test_a_game_counts_only_when_asked_and_once_and_follows_its_corrections(upload, book):
    def wins():
        return book.open_matches()[0].wins

    game = past_games.past_games()[0]
    book.start_match(("Bo", "Ann"), games=5)
    carry_out({"do": "overrule", "move": 1, "verdict": "legal"}, game, book, DECK)
    assert wins() == (0, 0)
    way = ways_to_count(game.log(), book)[0]
    assert way.names == ("Ann", "Bo")
    for _ in range(2):
        carry_out({"do": "count", "way": way.key}, game, book, DECK)
    assert wins() == (0, 1)
    carry_out({"do": "result", "result": "win", "winner": "top"}, game, book, DECK)
    assert wins() == (1, 0)
    carry_out({"do": "undo"}, game, book, DECK)
    assert wins() == (0, 1)


def test_each_game_of_a_video_gets_a_log_with_the_same_calls():
    whole = GameLog(Rules())
    whole.feed(Notice(0, 0, "poor-view", "Dark."))
    assert split_by_game(whole) == []
    for t in (1, 40):
        whole.feed(opening("1 red star", "2 blue moon", t=t))
        whole.feed(put(t + 1, "top", 1, "3 gray bolt"))
        whole.tick(t + 30)
    logs = split_by_game(whole)
    assert len(logs) == 2
    assert [(e.event, e.t) for log in logs for e in log.events] == [(e.event, e.t) for e in whole.events]


def test_old_uploads_and_abandoned_scratch_folders_are_removed(upload):
    old = replace(upload, uploaded=upload.uploaded - timedelta(days=uploads.KEPT_DAYS + 1))
    old.save()
    abandoned, in_use = uploads.new_scratch(), uploads.new_scratch()
    os.utime(abandoned, (0, 0))
    uploads.clean_up()
    assert set(uploads.uploads_folder().iterdir()) == {upload.folder, in_use}
    past_games.past_games()[0].set_keep(False)
    uploads.clean_up()
    assert list(uploads.uploads_folder().iterdir()) == [in_use]


def test_the_pages_downloads_are_of_the_game_on_screen(referee, upload, tmp_path):
    def made(kind):
        return tmp_path / export(tmp_path, "video-0123456789-2", kind, 8.0, "Wrong.", lambda share: None)

    referee("replay", "video-0123456789-2", "--csv", tmp_path / "by-command.csv")
    assert made("csv").read_bytes() == (tmp_path / "by-command.csv").read_bytes()
    assert VideoFile(made("annotate")).duration_s == pytest.approx(15 - 6.9, abs=0.1)
    packed = read_bug_report(made("bug-report"), tmp_path)
    assert (packed.note, packed.clip_starts_s) == ("Wrong.", 6.9)
    assert [call["t"] for call in packed.calls if call["event"] == "play"] == [8.0]
