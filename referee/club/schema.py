"""The database's tables, and the steps that bring an older file up to date.

A step that has been released is never edited: a change is a new step at the end.
"""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from referee.errors import RefereeError

APPLICATION_ID = int.from_bytes(b"Blnk")

_RESULTS = """
CREATE TABLE players (key TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE contests (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, created_at TEXT NOT NULL,
    length_kind TEXT NOT NULL, length_games INTEGER NOT NULL
);
CREATE TABLE entrants (
    contest TEXT NOT NULL REFERENCES contests, place INTEGER NOT NULL, player TEXT NOT NULL REFERENCES players,
    dealt INTEGER, PRIMARY KEY (contest, place), UNIQUE (contest, player)
);
CREATE TABLE games (
    id TEXT PRIMARY KEY, played_at TEXT NOT NULL, contest TEXT REFERENCES contests, result TEXT NOT NULL,
    winner TEXT REFERENCES players, certain INTEGER NOT NULL, seconds REAL NOT NULL, source TEXT NOT NULL,
    call TEXT NOT NULL, revisions TEXT NOT NULL
);
CREATE INDEX games_by_contest ON games (contest);
CREATE TABLE shares (
    game TEXT NOT NULL REFERENCES games, place INTEGER NOT NULL, player TEXT NOT NULL REFERENCES players,
    dealt INTEGER NOT NULL, cards INTEGER NOT NULL, fouls INTEGER NOT NULL, PRIMARY KEY (game, place)
);
CREATE INDEX shares_by_player ON shares (player);
CREATE TABLE rulings (
    contest TEXT NOT NULL REFERENCES contests, players TEXT NOT NULL, winner TEXT REFERENCES players, wins TEXT,
    revisions TEXT NOT NULL, PRIMARY KEY (contest, players)
);
CREATE TABLE withdrawals (
    contest TEXT NOT NULL REFERENCES contests, player TEXT NOT NULL REFERENCES players, at TEXT NOT NULL,
    withdrawn INTEGER NOT NULL, revisions TEXT NOT NULL, PRIMARY KEY (contest, player)
)
"""

_ORDER_OF_PLAY = """
CREATE TABLE calls (
    turn INTEGER PRIMARY KEY AUTOINCREMENT, contest TEXT NOT NULL UNIQUE REFERENCES contests,
    paused INTEGER NOT NULL DEFAULT 0, only_table INTEGER
);
INSERT INTO calls (contest) SELECT id FROM contests ORDER BY created_at;
CREATE TABLE tables (number INTEGER PRIMARY KEY, contest TEXT NOT NULL REFERENCES contests, match INTEGER NOT NULL)
"""

_AMENDMENTS = """
ALTER TABLE contests ADD COLUMN late_seeds TEXT NOT NULL DEFAULT '[]';
ALTER TABLE contests ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contests ADD COLUMN revisions TEXT NOT NULL DEFAULT '';
ALTER TABLE games ADD COLUMN aside TEXT;
ALTER TABLE rulings ADD COLUMN aside TEXT;
UPDATE games SET seconds = 0 WHERE seconds NOT BETWEEN 0.01 AND 1e7;
CREATE TABLE renames (id TEXT PRIMARY KEY, at TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL);
CREATE TABLE held_imports (document TEXT NOT NULL);
CREATE TABLE answered_forms (form TEXT PRIMARY KEY, answer TEXT NOT NULL)
"""

STEPS = (_RESULTS, _ORDER_OF_PLAY, _AMENDMENTS)
"""Step n takes a file from version n - 1 to version n. Statements are separated by semicolons."""


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def current(db: sqlite3.Connection, path: Path, steps: Sequence[str] = STEPS) -> bool:
    """Whether the file needs no step. Refuses one that this program must not touch."""
    ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not ours and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise RefereeError(f"{path} is another program's database. Move it away, and the referee will start its own.")
    if version(db) > len(steps):
        raise RefereeError(f"The results in {path} come from a newer referee. Upgrade this one to open them.")
    return version(db) == len(steps)


def migrate(db: sqlite3.Connection, path: Path, steps: Sequence[str] = STEPS) -> None:
    """Takes every missing step in one transaction, so a failure or a kill leaves the old version whole."""
    with db:
        db.execute("BEGIN")
        if current(db, path, steps):
            return
    with db:
        db.execute("BEGIN IMMEDIATE")
        if current(db, path, steps):  # Another process got there first.
            return
        for step in steps[version(db) :]:
            for statement in step.split(";"):
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(steps)}")
