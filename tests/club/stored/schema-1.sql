-- A club as version 1 stored it. Never edit this: add a file for each new version.
PRAGMA application_id = 1114402411;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE contests (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, created_at TEXT NOT NULL,
    length_kind TEXT NOT NULL, length_games INTEGER NOT NULL
);
INSERT INTO "contests" VALUES('7a086616c8b0d77b','tournament','Cup','2026-12-25T02:55:29.505622+00:00','best-of',3);
CREATE TABLE entrants (
    contest TEXT NOT NULL REFERENCES contests, place INTEGER NOT NULL, player TEXT NOT NULL REFERENCES players,
    dealt INTEGER, PRIMARY KEY (contest, place), UNIQUE (contest, player)
);
INSERT INTO "entrants" VALUES('7a086616c8b0d77b',0,'zoë',NULL);
INSERT INTO "entrants" VALUES('7a086616c8b0d77b',1,'bo',NULL);
INSERT INTO "entrants" VALUES('7a086616c8b0d77b',2,'cy',NULL);
INSERT INTO "entrants" VALUES('7a086616c8b0d77b',3,'di',NULL);
INSERT INTO "entrants" VALUES('7a086616c8b0d77b',4,'ed',NULL);
CREATE TABLE games (
    id TEXT PRIMARY KEY, played_at TEXT NOT NULL, contest TEXT REFERENCES contests, result TEXT NOT NULL,
    winner TEXT REFERENCES players, certain INTEGER NOT NULL, seconds REAL NOT NULL, source TEXT NOT NULL,
    call TEXT NOT NULL, revisions TEXT NOT NULL
);
INSERT INTO "games" VALUES('030a2d9458b5c16d','2026-12-25T02:55:29.539564+00:00','7a086616c8b0d77b','win','ed',1,0.0,'hand','','7ff19d2186181e05');
INSERT INTO "games" VALUES('299b2e859c2047ed','2026-12-25T02:55:29.579096+00:00','7a086616c8b0d77b','win','ed',1,0.0,'hand','','147c86bc45e65a7c');
INSERT INTO "games" VALUES('live-1','2026-12-25T02:55:29.736099+00:00','7a086616c8b0d77b','win','zoë',1,14.5,'live','win zoë','530f120c51128397');
CREATE TABLE players (key TEXT PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO "players" VALUES('zoë','Zoë');
INSERT INTO "players" VALUES('bo','Bo');
INSERT INTO "players" VALUES('cy','Cy');
INSERT INTO "players" VALUES('di','Di');
INSERT INTO "players" VALUES('ed','Ed');
CREATE TABLE rulings (
    contest TEXT NOT NULL REFERENCES contests, players TEXT NOT NULL, winner TEXT REFERENCES players, wins TEXT,
    revisions TEXT NOT NULL, PRIMARY KEY (contest, players)
);
INSERT INTO "rulings" VALUES('7a086616c8b0d77b','["bo", "cy"]','cy','[1, 2]','f937fba1cd4005bb');
CREATE TABLE shares (
    game TEXT NOT NULL REFERENCES games, place INTEGER NOT NULL, player TEXT NOT NULL REFERENCES players,
    dealt INTEGER NOT NULL, cards INTEGER NOT NULL, fouls INTEGER NOT NULL, PRIMARY KEY (game, place)
);
INSERT INTO "shares" VALUES('030a2d9458b5c16d',0,'di',0,0,0);
INSERT INTO "shares" VALUES('030a2d9458b5c16d',1,'ed',0,0,0);
INSERT INTO "shares" VALUES('299b2e859c2047ed',0,'di',0,0,0);
INSERT INTO "shares" VALUES('299b2e859c2047ed',1,'ed',0,0,0);
INSERT INTO "shares" VALUES('live-1',0,'zoë',30,29,0);
INSERT INTO "shares" VALUES('live-1',1,'ed',30,14,0);
CREATE TABLE withdrawals (
    contest TEXT NOT NULL REFERENCES contests, player TEXT NOT NULL REFERENCES players, at TEXT NOT NULL,
    withdrawn INTEGER NOT NULL, revisions TEXT NOT NULL, PRIMARY KEY (contest, player)
);
INSERT INTO "withdrawals" VALUES('7a086616c8b0d77b','cy','2026-12-25T02:55:29.670264+00:00',1,'abf43e3557a03438');
CREATE INDEX games_by_contest ON games (contest);
CREATE INDEX shares_by_player ON shares (player);
COMMIT;
