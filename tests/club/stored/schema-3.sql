-- A club as version 3 stored it. Never edit this: add a file for each new version.
PRAGMA application_id = 1114402411;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE answered_forms (form TEXT PRIMARY KEY, answer TEXT NOT NULL);
CREATE TABLE calls (
    turn INTEGER PRIMARY KEY AUTOINCREMENT, contest TEXT NOT NULL UNIQUE REFERENCES contests,
    paused INTEGER NOT NULL DEFAULT 0, only_table INTEGER
);
INSERT INTO "calls" VALUES(1,'6dd65f7ee6d45ed2',0,NULL);
INSERT INTO "calls" VALUES(2,'bade5fab05bfde9d',0,NULL);
CREATE TABLE contests (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, created_at TEXT NOT NULL,
    length_kind TEXT NOT NULL, length_games INTEGER NOT NULL
, late_seeds TEXT NOT NULL DEFAULT '[]', removed INTEGER NOT NULL DEFAULT 0, revisions TEXT NOT NULL DEFAULT '');
INSERT INTO "contests" VALUES('6dd65f7ee6d45ed2','match','Ann v Bo','2026-12-29T06:57:19.715336+00:00','best-of',3,'[]',1,'a71ef39fa4d88923');
INSERT INTO "contests" VALUES('bade5fab05bfde9d','tournament','Cup','2026-12-29T06:57:19.752892+00:00','best-of',3,'[]',0,'');
CREATE TABLE entrants (
    contest TEXT NOT NULL REFERENCES contests, place INTEGER NOT NULL, player TEXT NOT NULL REFERENCES players,
    dealt INTEGER, PRIMARY KEY (contest, place), UNIQUE (contest, player)
);
INSERT INTO "entrants" VALUES('6dd65f7ee6d45ed2',0,'ann',NULL);
INSERT INTO "entrants" VALUES('6dd65f7ee6d45ed2',1,'bo',NULL);
INSERT INTO "entrants" VALUES('bade5fab05bfde9d',0,'zoë',20);
INSERT INTO "entrants" VALUES('bade5fab05bfde9d',1,'bo',20);
INSERT INTO "entrants" VALUES('bade5fab05bfde9d',2,'cy',NULL);
INSERT INTO "entrants" VALUES('bade5fab05bfde9d',3,'di',NULL);
INSERT INTO "entrants" VALUES('bade5fab05bfde9d',4,'ed',NULL);
CREATE TABLE games (
    id TEXT PRIMARY KEY, played_at TEXT NOT NULL, contest TEXT REFERENCES contests, result TEXT NOT NULL,
    winner TEXT REFERENCES players, certain INTEGER NOT NULL, seconds REAL NOT NULL, source TEXT NOT NULL,
    call TEXT NOT NULL, revisions TEXT NOT NULL
, aside TEXT);
INSERT INTO "games" VALUES('1b360167963d2963','2026-12-29T06:57:19.966567+00:00','bade5fab05bfde9d','win','di',1,0.0,'hand','','a45e0e7029fda85b redrawn-1','redrawn');
INSERT INTO "games" VALUES('62867989390bc180','2026-12-29T06:57:20.048920+00:00','bade5fab05bfde9d','win','zoë',1,14.5,'live','win zoë','60799557c5b14568',NULL);
CREATE TABLE held_imports (document TEXT NOT NULL);
INSERT INTO "held_imports" VALUES('{"version": 2, "contests": [{"revisions": [], "id": "bade5fab05bfde9d", "kind": "tournament", "title": "Cup", "created_at": "2026-12-29T06:57:19.752892+00:00", "players": ["Zo\u00eb", "Bo", "Cy", "Di", "Ed"], "length": {"kind": "best-of", "games": 3}, "deal": [20, 20], "late_seeds": [], "removed": false}], "games": [{"revisions": ["a45e0e7029fda85b", "redrawn-1"], "id": "1b360167963d2963", "played_at": "2026-12-29T06:57:19.966567+00:00", "contest": "bade5fab05bfde9d", "shares": [{"player": "Zo\u00eb", "dealt": 0, "cards": 0, "fouls": 0}, {"player": "Di", "dealt": 0, "cards": 0, "fouls": 0}], "result": "win", "winner": "Di", "certain": true, "seconds": 0.0, "source": "hand", "call": "", "aside": "redrawn"}, {"revisions": ["60799557c5b14568"], "id": "62867989390bc180", "played_at": "2026-12-29T06:57:20.048920+00:00", "contest": "bade5fab05bfde9d", "shares": [{"player": "Zo\u00eb", "dealt": 30, "cards": 29, "fouls": 0}, {"player": "Ed", "dealt": 30, "cards": 14, "fouls": 0}], "result": "win", "winner": "Zo\u00eb", "certain": true, "seconds": 14.5, "source": "live", "call": "win zo\u00eb", "aside": null}], "rulings": [{"revisions": ["e8210925198d7ffb"], "contest": "bade5fab05bfde9d", "players": ["Bo", "Cy"], "winner": "Bo", "wins": null, "aside": null}, {"revisions": ["01e0075db8d7ed70", "f36083a1912414e3"], "contest": "bade5fab05bfde9d", "players": ["Di", "Ed"], "winner": "Ed", "wins": null, "aside": null}], "withdrawals": [], "renames": []}');
CREATE TABLE players (key TEXT PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO "players" VALUES('ann','Ann');
INSERT INTO "players" VALUES('bo','Bo');
INSERT INTO "players" VALUES('cy','Cy');
INSERT INTO "players" VALUES('di','Di');
INSERT INTO "players" VALUES('ed','Ed');
INSERT INTO "players" VALUES('zoë','Zoë');
CREATE TABLE renames (id TEXT PRIMARY KEY, at TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL);
INSERT INTO "renames" VALUES('12e5cf8235e72160','2026-12-29T06:57:19.778212+00:00','Zoe','Zoë');
CREATE TABLE rulings (
    contest TEXT NOT NULL REFERENCES contests, players TEXT NOT NULL, winner TEXT REFERENCES players, wins TEXT,
    revisions TEXT NOT NULL, aside TEXT, PRIMARY KEY (contest, players)
);
INSERT INTO "rulings" VALUES('bade5fab05bfde9d','["di", "ed"]','ed',NULL,'01e0075db8d7ed70 f36083a1912414e3',NULL);
INSERT INTO "rulings" VALUES('bade5fab05bfde9d','["bo", "cy"]','cy','[1, 2]','1cfad71daca67376',NULL);
CREATE TABLE shares (
    game TEXT NOT NULL REFERENCES games, place INTEGER NOT NULL, player TEXT NOT NULL REFERENCES players,
    dealt INTEGER NOT NULL, cards INTEGER NOT NULL, fouls INTEGER NOT NULL, PRIMARY KEY (game, place)
);
INSERT INTO "shares" VALUES('1b360167963d2963',0,'zoë',0,0,0);
INSERT INTO "shares" VALUES('1b360167963d2963',1,'di',0,0,0);
INSERT INTO "shares" VALUES('62867989390bc180',0,'zoë',30,29,0);
INSERT INTO "shares" VALUES('62867989390bc180',1,'ed',30,14,0);
CREATE TABLE tables (number INTEGER PRIMARY KEY, contest TEXT NOT NULL REFERENCES contests, match INTEGER NOT NULL);
CREATE TABLE withdrawals (
    contest TEXT NOT NULL REFERENCES contests, player TEXT NOT NULL REFERENCES players, at TEXT NOT NULL,
    withdrawn INTEGER NOT NULL, revisions TEXT NOT NULL, PRIMARY KEY (contest, player)
);
INSERT INTO "withdrawals" VALUES('bade5fab05bfde9d','cy','2026-12-29T06:57:20.213235+00:00',1,'9f86f3d548b1b4ca');
CREATE INDEX games_by_contest ON games (contest);
CREATE INDEX shares_by_player ON shares (player);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('calls',2);
COMMIT;
