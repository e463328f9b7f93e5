-- A version 2 club with a friendly, a match of three, and a final that a correction displaced. Never edit this: add a file for each new version.
PRAGMA application_id = 1114402411;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE calls (
    turn INTEGER PRIMARY KEY AUTOINCREMENT, contest TEXT NOT NULL UNIQUE REFERENCES contests,
    paused INTEGER NOT NULL DEFAULT 0, only_table INTEGER
);
INSERT INTO "calls" VALUES(1,'ca23f3137315d85f',0,NULL);
INSERT INTO "calls" VALUES(2,'ef5221956367cc97',0,NULL);
CREATE TABLE contests (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, created_at TEXT NOT NULL,
    length_kind TEXT NOT NULL, length_games INTEGER NOT NULL
);
INSERT INTO "contests" VALUES('ca23f3137315d85f','match','Ann v Bo v 李明','2026-12-29T06:57:18.770147+00:00','most-wins',2);
INSERT INTO "contests" VALUES('ef5221956367cc97','tournament','Cup','2026-12-29T06:57:18.816280+00:00','best-of',3);
CREATE TABLE entrants (
    contest TEXT NOT NULL REFERENCES contests, place INTEGER NOT NULL, player TEXT NOT NULL REFERENCES players,
    dealt INTEGER, PRIMARY KEY (contest, place), UNIQUE (contest, player)
);
INSERT INTO "entrants" VALUES('ca23f3137315d85f',0,'ann',22);
INSERT INTO "entrants" VALUES('ca23f3137315d85f',1,'bo',20);
INSERT INTO "entrants" VALUES('ca23f3137315d85f',2,'李明',18);
INSERT INTO "entrants" VALUES('ef5221956367cc97',0,'ann',NULL);
INSERT INTO "entrants" VALUES('ef5221956367cc97',1,'bo',NULL);
INSERT INTO "entrants" VALUES('ef5221956367cc97',2,'cy',NULL);
INSERT INTO "entrants" VALUES('ef5221956367cc97',3,'di',NULL);
CREATE TABLE games (
    id TEXT PRIMARY KEY, played_at TEXT NOT NULL, contest TEXT REFERENCES contests, result TEXT NOT NULL,
    winner TEXT REFERENCES players, certain INTEGER NOT NULL, seconds REAL NOT NULL, source TEXT NOT NULL,
    call TEXT NOT NULL, revisions TEXT NOT NULL
);
INSERT INTO "games" VALUES('friendly','2026-12-29T06:57:18.753480+00:00',NULL,'win','al,',1,22.04,'live','win al,','2fea70f23cb65fd2');
INSERT INTO "games" VALUES('700861c4cbd109b2','2026-12-29T06:57:18.792319+00:00','ca23f3137315d85f','win','李明',1,0.0,'hand','','77e9a4102a0e3b83');
INSERT INTO "games" VALUES('852fa67abbd3f731','2026-12-29T06:57:18.837643+00:00','ef5221956367cc97','win','ann',1,0.0,'hand','','a94e8691b7c6b708');
INSERT INTO "games" VALUES('f167c892c2018dbf','2026-12-29T06:57:18.873681+00:00','ef5221956367cc97','win','ann',1,0.0,'hand','','7a5741ec296b8e2c');
INSERT INTO "games" VALUES('19bd19edfeafd68b','2026-12-29T06:57:18.891313+00:00','ef5221956367cc97','win','bo',1,0.0,'hand','','11989a1e637033a5');
INSERT INTO "games" VALUES('6cffa96872f71e30','2026-12-29T06:57:18.911940+00:00','ef5221956367cc97','win','bo',1,0.0,'hand','','de2bd6aa72963f75');
INSERT INTO "games" VALUES('final','2026-12-29T06:57:18.973945+00:00','ef5221956367cc97','win','ann',1,14.5,'live','win ann','41c994078dcfd50e');
INSERT INTO "games" VALUES('087607d7f1672e42','2026-12-29T06:57:19.003697+00:00','ef5221956367cc97','win','ann',1,0.0,'hand','','b43aa994b3359008');
CREATE TABLE players (key TEXT PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO "players" VALUES('al,','Al,');
INSERT INTO "players" VALUES('al','Al');
INSERT INTO "players" VALUES('ann','Ann');
INSERT INTO "players" VALUES('bo','Bo');
INSERT INTO "players" VALUES('李明','李明');
INSERT INTO "players" VALUES('cy','Cy');
INSERT INTO "players" VALUES('di','Di');
CREATE TABLE rulings (
    contest TEXT NOT NULL REFERENCES contests, players TEXT NOT NULL, winner TEXT REFERENCES players, wins TEXT,
    revisions TEXT NOT NULL, PRIMARY KEY (contest, players)
);
INSERT INTO "rulings" VALUES('ef5221956367cc97','["ann", "di"]','di','[1, 2]','e7b746999bdbf787');
CREATE TABLE shares (
    game TEXT NOT NULL REFERENCES games, place INTEGER NOT NULL, player TEXT NOT NULL REFERENCES players,
    dealt INTEGER NOT NULL, cards INTEGER NOT NULL, fouls INTEGER NOT NULL, PRIMARY KEY (game, place)
);
INSERT INTO "shares" VALUES('friendly',0,'al,',30,29,1);
INSERT INTO "shares" VALUES('friendly',1,'al',30,22,0);
INSERT INTO "shares" VALUES('700861c4cbd109b2',0,'ann',0,0,0);
INSERT INTO "shares" VALUES('700861c4cbd109b2',1,'bo',0,0,0);
INSERT INTO "shares" VALUES('700861c4cbd109b2',2,'李明',0,0,0);
INSERT INTO "shares" VALUES('852fa67abbd3f731',0,'ann',0,0,0);
INSERT INTO "shares" VALUES('852fa67abbd3f731',1,'di',0,0,0);
INSERT INTO "shares" VALUES('f167c892c2018dbf',0,'ann',0,0,0);
INSERT INTO "shares" VALUES('f167c892c2018dbf',1,'di',0,0,0);
INSERT INTO "shares" VALUES('19bd19edfeafd68b',0,'bo',0,0,0);
INSERT INTO "shares" VALUES('19bd19edfeafd68b',1,'cy',0,0,0);
INSERT INTO "shares" VALUES('6cffa96872f71e30',0,'bo',0,0,0);
INSERT INTO "shares" VALUES('6cffa96872f71e30',1,'cy',0,0,0);
INSERT INTO "shares" VALUES('final',0,'ann',30,29,0);
INSERT INTO "shares" VALUES('final',1,'bo',30,14,0);
INSERT INTO "shares" VALUES('087607d7f1672e42',0,'ann',0,0,0);
INSERT INTO "shares" VALUES('087607d7f1672e42',1,'bo',0,0,0);
CREATE TABLE tables (number INTEGER PRIMARY KEY, contest TEXT NOT NULL REFERENCES contests, match INTEGER NOT NULL);
INSERT INTO "tables" VALUES(1,'ef5221956367cc97',3);
CREATE TABLE withdrawals (
    contest TEXT NOT NULL REFERENCES contests, player TEXT NOT NULL REFERENCES players, at TEXT NOT NULL,
    withdrawn INTEGER NOT NULL, revisions TEXT NOT NULL, PRIMARY KEY (contest, player)
);
CREATE INDEX games_by_contest ON games (contest);
CREATE INDEX shares_by_player ON shares (player);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('calls',2);
COMMIT;
