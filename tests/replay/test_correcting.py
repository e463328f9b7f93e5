"""From a page's command to a statement, and from an uploaded video to the library."""

import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest

from referee import books
from referee.errors import RefereeError
from referee.game.moves import Gathering, Notice
from referee.game.rules import Rules
from referee.library import folders, games, shelf, videos
from referee.review import tasks
from referee.web.review.reviewing import said_by
from referee.web.review.state import review_json
from tests.club.matches import start_match
from tests.replay.conftest import OFFSET_S
from tests.replay.films import film
from tests.replay.scripts import followed, opening, put

GRAY_MOONS, GREEN_MOONS = ({"count": 4, "color": color, "shape": "moon"} for color in ("gray", "green"))


def say(game_id, **command):
    return books.change(game_id, said_by(command), confirmed=True)


@pytest.mark.parametrize(("card", "verdict"), [(GREEN_MOONS, "legal"), (GRAY_MOONS, "illegal")])
def test_naming_a_card_rules_its_play_and_can_be_undone_and_redone(recorded, card, verdict):
    steps = ({"do": "edit", "move": 6, "card": card}, {"do": "undo"}, {"do": "redo"})
    assert [say(recorded.id, **step).state.laid(6).play.verdict for step in steps] == [verdict, "unverified", verdict]


def test_a_double_click_says_nothing_twice(recorded):
    for command in ({"do": "left", "left": [0, 4]}, {"do": "edit", "move": 2, "verdict": "legal"}, {"do": "reviewed"}):
        assert len({len(say(recorded.id, **command).record.statements) for _ in range(2)}) == 1


def test_a_card_added_after_the_result_is_added(recorded):
    state = say(recorded.id, do="add", pile=0, seat="top").state
    assert (state.left, state.end.winner) == ((0, 3), "bottom")


def test_the_cards_left_settle_the_result(recorded):
    state = say(recorded.id, do="left", left=[1, 0]).state
    assert (state.end.winner, state.decided, state.left) == ("top", True, (1, 0))


@pytest.mark.parametrize(
    "command",
    [
        {"do": "left", "left": [0, 0]},
        {"do": "left", "left": [0]},
        {"do": "left", "left": [0, -1]},
        {"do": "left", "left": [0, "3"]},
        {"do": "edit", "move": 3, "verdict": "legal"},
        {"do": "edit", "move": 6, "on": {"count": 6, "color": "red", "shape": "star"}},
        {"do": "add", "pile": 0, "seat": "top", "at": float("nan")},
        {"do": "strike", "move": 0},
        {"do": "redo"},
    ],
    ids=str,
)
def test_a_command_that_makes_no_sense_changes_nothing(recorded, command):
    with pytest.raises(RefereeError):
        say(recorded.id, **command)
    assert games.load(recorded.id).record == recorded.record


def test_a_warning_of_lost_footage_heads_the_review(recorded, correct):
    correct(Notice(OFFSET_S + 14, OFFSET_S + 14, "cut-short", "The video is cut short."))
    assert review_json(games.load(recorded.id))["warnings"] == ["The video is cut short."]


@pytest.fixture
def upload(tmp_path, monkeypatch):
    """Of one video, in which the referee finds a foul and a win by Bottom."""
    moves = [opening("1 red star", "2 blue moon"), put(1, "top", 1, "3 gray bolt"), put(2, "bottom", 0, "1 green drop")]
    found = SimpleNamespace(records=[followed([*moves, Gathering(4, 4)], Rules(deal=(2, 5)))])
    monkeypatch.setattr(tasks, "Replay", lambda *_: SimpleNamespace(run=lambda _: [], games=found))
    video = film(tmp_path / "game.mp4", frames=3)

    def send(lost=None):
        scratch = folders.new_scratch()
        shutil.copy(video, scratch.folder / "video")
        game_id = tasks.referee_upload(scratch.folder, "game.mp4", lost, lambda share: None)
        scratch.discard()
        return game_id

    return send


def test_a_counted_video_that_is_deleted_and_uploaded_again_keeps_its_corrections_and_its_match(upload):
    with closing(books.Table()) as table:
        match = start_match(table, ("Ann", "Bo"), games=3)
    say(game_id := upload(), do="edit", move=1, verdict="legal")
    books.count(game_id, ("Ann", "Bo"), match)
    videos.delete(shelf.find(game_id), books.counted())
    assert games.load(game_id).video is None
    game = games.load(upload())
    assert game.video and game.state.names == ("Ann", "Bo") and not game.state.fouls
    assert books.score(game_id).wins == (1, 0)


@pytest.mark.parametrize("damage", ["a line", "emptied", "gone"])
@pytest.mark.parametrize("again", ["uploaded", "refereed from the list"])
def test_an_upload_whose_log_is_damaged_can_be_refereed_again(upload, damage, again):
    log = games.path_of(upload())
    damaged = log.read_text().replace('"count": 3', '"count": 9') if damage == "a line" else ""
    log.unlink() if damage == "gone" else log.write_text(damaged)
    (filmed,) = (game for game in shelf.shelf() if game.video)
    game = games.load(upload(None if again == "uploaded" else filmed.id))
    assert game.video and game.state.decided and len(shelf.shelf()) == 1
    assert damage == "gone" or log.with_suffix(".damaged").read_text() == damaged


def test_a_video_that_is_uploaded_again_is_kept_anew(upload):
    folder = shelf.find(upload()).folder
    opened_s = videos.use_of(folder).opened_s
    upload()
    assert videos.use_of(folder).opened_s > opened_s


def test_a_win_in_doubt_is_not_told_as_a_fact(record):
    moves = [opening("1 red star", "2 blue moon"), put(1, "bottom", 0, "1 green drop", seat_chance=0.6)]
    shown = review_json(record([*moves, Gathering(4, 4)], Rules(deal=(2, 2)), filmed=False))
    assert shown["result"] == "Ann seems to have won."
    assert shown["reasons"].startswith("By the count, Ann went out at 0:01.0.")


def test_a_card_that_was_added_with_no_name_is_not_said_to_have_been_named(recorded):
    (row,) = (r for r in review_json(say(recorded.id, do="add", move=4, seat="top"))["rows"] if r.get("move") == 4)
    assert "was named" not in " ".join(row["notes"])
