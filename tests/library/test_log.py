"""A game's log on the disk, and the logs of earlier releases."""

import json
import random
from pathlib import Path

import pytest

from referee.errors import RefereeError
from referee.game.cards import Card
from referee.game.moves import Notice
from referee.game.resolve import resolve
from referee.game.statements import AddCard, Edit, Strike, Undo
from referee.languages import speaking, translated
from referee.library import games, log_format
from referee.library.migration import migrated
from referee.messages import _
from tests.game.scripts import settled
from tests.game.test_statements import any_game

STORED = Path(__file__).parent / "stored"


def saved():
    games.create(settled("1 bottom 0 2 red star", "1.5 top 0 3 red moon").record, "table")
    return games.path_of("game")


@pytest.mark.parametrize("seed", range(5))
def test_any_game_is_the_same_when_read_back(seed):
    record = any_game(random.Random(seed)).record
    games.create(record, "table")
    read = games.load("game").record
    assert (resolve(read).events, read.statements) == (resolve(record).events, record.statements)


def test_a_game_that_the_library_has_is_not_replaced():
    saved()
    assert len(games.create(settled().record, "video").record.moves) == 3


def test_a_torn_last_line_loses_only_itself_and_spoils_no_later_one():
    path = saved()
    path.write_bytes(path.read_bytes() + b'{"entry": "Str')
    assert len(games.load("game").state.cards) == 4
    games.append("game", [Strike(3, 2)])
    assert len(games.load("game").state.cards) == 3


def test_a_warning_can_be_read_back_in_any_language():
    saved()
    games.append("game", [Notice(2, 2, "x", _("{player} wins", player="Zoë {0}"))])
    with speaking("de"):
        assert translated(games.load("game").record.moves[-1].message) == "Zoë {0} gewinnt"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"entry": "Placement"}', "damaged"),
        ('{"entry": "Removal", "t": 1, "decided": 1, "pile": 7, "seat": null}', "a pile or a seat"),
        ("[", "line 9: it is not JSON"),
        ('{"entry": "Tick", "t": "soon"}', "damaged"),
        (log_format.to_line(Edit(1, 0, Card(5, "red", "star"))).replace("5", "9").strip(), "1 to 5 symbols, not 9"),
    ],
)
def test_a_bad_line_says_what_is_wrong(line, cause):
    path = saved()
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:8]) + line + "\n")
    with pytest.raises(games.DamagedLog, match=cause):
        games.load("game")


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": "blink-log", "version": 99}\n', "newer"), ('{"format": "x"}\n', "not a game log"), ("", "damaged")],
)
def test_another_file_is_refused(text, cause):
    saved().write_text(text)
    with pytest.raises(RefereeError, match=cause):
        games.load("game")


def test_a_huge_log_is_refused_unread():
    with saved().open("ab") as log:
        log.truncate(games.LARGEST_LOG_BYTES + 1)
    with pytest.raises(RefereeError, match="too large"):
        games.load("game")


def essence(event):
    keys = ("event", "pile", "seat", "card", "on", "verdict", "reason", "late", "doubt", "result", "winner", "certain")
    return [event.get(key) for key in keys], event["t"] if "card" in event else None


def old_game(version):
    rows = games.read_rows(STORED / f"every-entry-{version}.jsonl")[1:]
    stood = json.loads((STORED / f"every-entry-{version}-events.json").read_text(encoding="utf-8"))
    return rows, migrated("game", rows), stood


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_release_s_log_gives_the_game_that_it_gave_then_also_once_written_again(version):
    rows, record, stood = old_game(version)
    assert len({row["entry"] for row in rows}) >= 18
    games.create(record, "table")
    for state in (resolve(record), games.load("game").state):
        assert [essence(event.to_json()) for event in state.events] == list(map(essence, stood))
        assert state.names[0] == "Zoë"
    assert len(record.calls) == sum(row["entry"] == "Call" for row in rows)


def test_an_earlier_release_s_corrections_can_be_undone():
    record = old_game(2)[1]
    undone = record.plus(*(Undo(99, index) for index in record.standing))
    said = [any(f.source == "said" for c in resolve(r).cards for f in vars(c.facts).values()) for r in (record, undone)]
    assert said == [True, False]


def test_a_review_s_added_card_keeps_its_corrections_though_the_table_logged_more_moves():
    rows = [row for row in old_game(2)[0] if row["entry"] in ("Rules", "Opening", "Placement")][:5]
    added = {"entry": "AddCard", "t": 9, "landed_t": 0.1, "pile": 0, "seat": "top", "card": None}
    review = {"log_moves": 2, "corrections": [added, {"entry": "SetSeat", "t": 9, "move": 2, "seat": "bottom"}]}
    said = migrated("game", rows, review).statements
    assert said == (AddCard(9, 0.1, 0, "top", by="review"), Edit(9, -1, seat="bottom", by="review"))


def test_what_an_earlier_release_noted_before_the_opening_belongs_to_no_game():
    rows = [row for row in old_game(2)[0] if row["entry"] in ("Rules", "Opening", "Placement")][:3]
    before = [{"entry": "Tick", "t": 0}, {"entry": "Notice", "t": 0, "decided": 0, "code": "x", "message": "Dark."}]
    state = resolve(migrated("game", [rows[0], *before, *rows[1:], {"entry": "Strike", "t": 9, "move": 2}]))
    assert (len(state.record.moves), state.begun) == (2, False)
