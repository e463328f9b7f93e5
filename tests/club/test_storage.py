import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from referee.books import Table
from referee.club import export, organising, results, schema
from referee.club.store import Store
from referee.errors import RefereeError

HERE = Path(__file__).parent
WRITER = """
import sys
from referee.books import Table
from tests.club.helpers import played

table = Table()
print(table.number, flush=True)
sys.stdin.readline()
for n in range(int(sys.argv[2])):
    fixture = table.next()
    played(f"{sys.argv[1]}-{n}", fixture.players if fixture else ["Yan", "Zed"], fixture, deal=(4, 4))
    print(f"{sys.argv[1]}-{n}", flush=True)
"""


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, cwd=HERE.parents[1], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def saved(club):
    with club.database.reading() as store:
        assert store.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return {game.id for game in club.books.games}


def old_file(club, version):
    club.folder.mkdir(parents=True)
    with closing(sqlite3.connect(club.database.path)) as db:
        db.executescript((HERE / "stored" / f"schema-{version}.sql").read_text(encoding="utf-8"))


def layout(club):
    with club.database.reading() as store:
        return store.db.execute("PRAGMA user_version").fetchone(), sorted(
            store.db.execute("SELECT name, sql FROM sqlite_master"), key=str
        )


@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
def test_a_file_of_every_version_opens_with_its_tournament_where_it_stopped(club, other, version):
    old_file(club, version)
    with closing(Table()) as table:
        assert (table.next().players, table.next().wins) == (("Zoë", "Ed"), (1, 0))
    assert (club.standing.withdrawn, club.match("Bo", "Cy").wins) == (("Cy",), (1, 2))
    assert layout(club) == layout(other)


@pytest.mark.parametrize(
    ("version", "database"), [(1, 1), ("1-evening", "2-evening"), (2, 3), (export.VERSION, schema.VERSION)]
)
def test_an_export_of_every_version_imports_whole(club, other, version, database):
    old_file(other, database)
    path = HERE / "stored" / f"export-{version}.json"
    assert club.take(path).conflicts == []
    assert (club.books.contests, club.histories) == (other.books.contests, other.histories)
    assert [match.winner for match in club.standing.matches] == [match.winner for match in other.standing.matches]
    assert len(club.books.records) == len(other.books.records)
    assert str(other.take(path)) == "Nothing new."


def test_a_final_that_an_older_referee_displaced_does_not_come_back_by_itself(club):
    old_file(club, "2-evening")
    assert club.wins == {"Ann": 3, "Bo": 2, "Di": 2, "Al,": 1, "李明": 1}
    club.do(results.rule, club.match("Ann", "Di"), None, "", True)
    assert (club.standing.champion, len(club.match("Ann", "Bo").set_aside)) == (None, 2)


def test_a_stored_conflict_can_still_be_settled(club):
    old_file(club, 3)
    assert club.conflicts == ["Cup: Bo v Cy. Here: Cy won 2–1. In the file: Bo won."]
    club.settle("file")
    assert club.match("Bo", "Cy").winner == "Bo"


def test_an_impossible_length_that_was_stored_gives_no_pace(club):
    old_file(club, "2-evening")
    with closing(sqlite3.connect(club.database.path)) as db, db:
        db.execute("UPDATE games SET seconds = 1e-320 WHERE id = 'friendly'")
    assert club.histories["Al"].pace is None


def test_a_migration_that_fails_leaves_the_old_version_whole(club, monkeypatch):
    old_file(club, 1)
    before = club.database.path.read_bytes()
    monkeypatch.setattr(Store, "hold", lambda store, _held: store.db.execute("DROP TABLE missing"))
    with pytest.raises(RefereeError, match="no such table"):
        club.create()
    assert club.database.path.read_bytes() == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        ("PRAGMA user_version = 99", "newer referee"),
        ("PRAGMA application_id = 0", "another program's"),
        (None, "Move it away"),
    ],
)
def test_a_file_that_cannot_be_used_is_explained_and_left_alone(club, spoil, cause):
    club.create()
    if spoil:
        with closing(sqlite3.connect(club.database.path)) as db:
            db.execute(spoil)
    else:
        club.database.path.write_bytes(b"not a database " * 100)
    before = club.database.path.read_bytes()
    with pytest.raises(RefereeError, match=cause):
        club.create()
    assert club.database.path.read_bytes() == before


def test_a_full_disk_is_explained_and_loses_nothing(club):
    club.create()
    before = club.dump()
    with pytest.raises(RefereeError, match="Free some space"), club.database.writing() as store:
        store.db.execute("PRAGMA max_page_count = 1")
        store.answer("form", "x" * 500_000)
    assert club.dump() == before


def test_a_kill_at_any_moment_loses_no_saved_game_and_the_tournament_goes_on(club):
    club.create([f"P{n}" for n in range(64)])
    rng, acknowledged = random.Random(0), set()
    for attempt in range(4):
        with python(WRITER, attempt, 10_000) as writer:
            assert writer.stdout.readline() == "1\n"  # The table that was killed has given up its number.
            print(file=writer.stdin, flush=True)
            acknowledged.add(writer.stdout.readline().strip())
            time.sleep(rng.uniform(0, 0.04))
            writer.kill()
            acknowledged |= set(writer.stdout.read().split())
        assert acknowledged <= saved(club)
    assert sum(len(match.counted) for match in club.standing.matches) == min(len(saved(club)), 2 * 63)


def test_a_kill_in_the_middle_of_a_write_leaves_no_trace(club):
    club.create()
    before, size = club.dump(), club.database.path.stat().st_size
    code = """
from referee.club.database import Database
with Database().writing() as store:
    store.db.execute("PRAGMA cache_size = 1")
    store.db.execute("DELETE FROM facts")
    store.answer("form", "x" * 500_000)
    print(flush=True)
    input()
"""
    with python(code) as writer:
        writer.stdout.readline()
        writer.kill()
    assert club.database.path.stat().st_size > size  # Part of the write had reached the file.
    assert club.dump() == before


@pytest.mark.parametrize("entrants", [0, 16])
def test_two_tables_write_at_once(club, entrants):
    """With no entrants they also race to create the database."""
    if entrants:
        club.create([f"P{n}" for n in range(entrants)])
    with python(WRITER, "a", 30) as one, python(WRITER, "b", 30) as two:
        assert {one.stdout.readline(), two.stdout.readline()} == {"1\n", "2\n"}
        for writer in (one, two):
            print(file=writer.stdin, flush=True)
        assert (one.wait(), two.wait()) == (0, 0)
    assert len(saved(club)) == 60
    if entrants:
        assert [len(match.games) for match in club.standing.matches] == [2] * 15


def test_two_laptops_that_upgrade_the_same_club_agree_on_who_is_who(club, other):
    """One had not heard of the last rename, and each renames someone afterwards."""
    old_file(club, 3), old_file(other, 3)
    with closing(sqlite3.connect(other.database.path)) as db:
        script = "\n".join(db.iterdump()).replace("zoë", "zoe").replace("Zoë", "Zoe").replace("Zo\\u00eb", "Zoe")
        tables = [
            name
            for (name,) in db.execute("SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite%' AND type = 'table'")
        ]
        db.executescript("".join(f"DROP TABLE {name};" for name in tables) + script + "DELETE FROM renames;")
    club.change(organising.rename, "Zoë", "Zoey", False), other.change(organising.rename, "Ed", "Eddy", False)
    other.games("Zoe")
    club.take_from(other, confirmed=False), other.take_from(club, confirmed=False)
    assert (club.standing, club.histories) == (other.standing, other.histories)
    assert club.match("Zoey", "Eddy").winner == "Zoey"


def test_a_guess_that_an_earlier_release_counted_stays_counted(club):
    old_file(club, 3)
    with closing(sqlite3.connect(club.database.path)) as db, db:
        db.execute("UPDATE games SET certain = 0")
    assert (club.match("Zoë").wins, club.match("Zoë").certain) == ((1, 0), False)
