"""The database's tables, and the way from every older file to them."""

import json
import sqlite3
from pathlib import Path
from typing import Any

import msgspec

from referee.club.records import SHORTEST_GAME_S, Books
from referee.club.roster import with_ids
from referee.club.standings import set_aside_stranded
from referee.club.store import Store
from referee.errors import RefereeError
from referee.messages import _

APPLICATION_ID, VERSION = int.from_bytes(b"Blnk"), 4

_TABLES = """
CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE renames (id TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE facts (
    kind TEXT NOT NULL, key TEXT NOT NULL, contest TEXT, at TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, key)
);
CREATE INDEX facts_by_contest ON facts (contest, kind);
CREATE TABLE links (game TEXT PRIMARY KEY, size INTEGER, body TEXT NOT NULL);
CREATE TABLE changes (number INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL);
CREATE TABLE calls (
    turn INTEGER PRIMARY KEY AUTOINCREMENT, contest TEXT NOT NULL UNIQUE,
    paused INTEGER NOT NULL DEFAULT 0, only_table INTEGER
);
CREATE TABLE tables (number INTEGER PRIMARY KEY, contest TEXT NOT NULL, match INTEGER NOT NULL);
CREATE TABLE held_imports (document TEXT NOT NULL);
CREATE TABLE answered_forms (form TEXT PRIMARY KEY, answer TEXT NOT NULL)
"""
Rows = list[dict[str, Any]]


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """In one transaction, so a failure or a kill leaves the old version whole."""
    with db:
        db.execute("BEGIN")
        if _current(db, path):
            return
    with db:
        db.execute("BEGIN IMMEDIATE")
        if _current(db, path):  # Another process got there first.
            return
        old = _take_tables(db)
        for statement in _TABLES.split(";"):
            db.execute(statement)
        if old:
            _fill(Store(db), old)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {VERSION}")


def _current(db: sqlite3.Connection, path: Path) -> bool:
    """Refuses a file that this program must not touch."""
    ours, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
    if ours != APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise RefereeError(
            _("{path} is another program's database. Move it away, and the referee will start its own.", path=path)
        )
    if version > VERSION:
        raise RefereeError(_("{path} comes from a newer referee. Upgrade this one to open it.", path=path))
    return bool(version == VERSION)


def _take_tables(db: sqlite3.Connection) -> dict[str, Rows]:
    """Reads every table and drops it."""
    tables = {}
    for (name,) in db.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    ).fetchall():
        rows = db.execute(f'SELECT * FROM "{name}" ORDER BY rowid')
        tables[name] = [dict(zip((column[0] for column in rows.description), row, strict=True)) for row in rows]
        db.execute(f'DROP TABLE "{name}"')
    return tables


def _fill(store: Store, old: dict[str, Rows]) -> None:
    """From versions 1 to 3, which had a table for each kind of fact and knew players by their names."""
    books = with_ids(msgspec.convert(_as_export(old), Books, strict=False), store.roster)
    for fact in books.facts:
        store.put(fact)
    for contest in books.contests:
        set_aside_stranded(store, contest.id)
    held = [msgspec.json.decode(row["document"], type=Books) for row in old.get("held_imports", [])]
    store.hold(Books.of(map(store.roster.identified, each.facts)) for each in held)
    store.save_roster()
    called = [{"contest": each.id} for each in sorted(books.contests, key=lambda each: each.created_at)]
    for name, otherwise in (("calls", called), ("tables", []), ("answered_forms", [])):
        for row in old.get(name, otherwise):
            store.db.execute(f"INSERT INTO {name} ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)


def _as_export(old: dict[str, Rows]) -> dict[str, Rows]:
    name_of = {row["key"]: row["name"] for row in old["players"]}
    seated: dict[str, Rows] = {}
    for row in sorted(old["entrants"] + old["shares"], key=lambda row: row["place"]):
        seated.setdefault(row.get("contest") or row["game"], []).append(row | {"player": name_of[row["player"]]})
    for row in old["contests"] + old["games"] + old["rulings"] + old["withdrawals"]:
        row |= {"revisions": row.get("revisions", "").split(), "winner": name_of.get(row.get("winner"))}
    for row in old["contests"]:
        row["players"] = [each["player"] for each in seated[row["id"]]]
        row["deal"] = [each["dealt"] for each in seated[row["id"]] if each["dealt"]] or None
        row["length"] = {"kind": row["length_kind"], "games": row["length_games"]}
        row["late_seeds"] = json.loads(row.get("late_seeds", "[]"))
    for row in old["games"]:
        row |= {
            "shares": seated[row["id"]],
            "seconds": row["seconds"] if SHORTEST_GAME_S <= row["seconds"] <= 1e7 else 0,
        }
    for row in old["rulings"]:
        row |= {
            "players": [name_of[key] for key in json.loads(row["players"])],
            "wins": json.loads(row["wins"] or "null"),
        }
    for row in old["withdrawals"]:
        row["player"] = name_of[row["player"]]
    return old
