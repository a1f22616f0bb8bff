PRAGMA application_id = 1129076037;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE clues (
        id INTEGER PRIMARY KEY, spider TEXT NOT NULL, theme TEXT NOT NULL, key TEXT NOT NULL,
        clue TEXT NOT NULL, status TEXT NOT NULL DEFAULT 'start', worker TEXT,
        merges INTEGER NOT NULL DEFAULT 0, merged INTEGER NOT NULL DEFAULT 0,
        UNIQUE (spider, theme, key));
INSERT INTO "clues" VALUES(1,'shop','book','https://shop.example/done','{"url":"https://shop.example/done","source":"https://shop.example/"}','done',NULL,1,1);
INSERT INTO "clues" VALUES(2,'shop','book','https://shop.example/failed','{"url":"https://shop.example/failed","source":"https://shop.example/"}','failed',NULL,0,0);
INSERT INTO "clues" VALUES(3,'shop','book','https://shop.example/held','{"url":"https://shop.example/held","source":"https://shop.example/"}','taken','ann',0,0);
INSERT INTO "clues" VALUES(4,'shop','book','https://shop.example/form c83f096bd0dbf970bba7c3185b89f555','{"url":"https://shop.example/form","source":"https://shop.example/","link":{"url":"https://shop.example/form","method":"POST","body":{"$bytes":"cGFnZT0y"},"headers":{"$tuple":[{"$tuple":["Content-Type","text/plain"]}]},"is_form":true}}','start',NULL,0,0);
INSERT INTO "clues" VALUES(5,'shop','book','https://shop.example/new','{"url":"https://shop.example/new","source":"https://shop.example/"}','start',NULL,1,0);
CREATE TABLE leases (
        spider TEXT NOT NULL, theme TEXT NOT NULL, worker TEXT NOT NULL, ends REAL NOT NULL,
        PRIMARY KEY (spider, theme, worker));
INSERT INTO "leases" VALUES('shop','book','ann',1.79823235574980401993e+09);
CREATE TABLE merges (
        clue INTEGER NOT NULL, position INTEGER NOT NULL, identity TEXT NOT NULL, state TEXT NOT NULL,
        UNIQUE (clue, identity));
INSERT INTO "merges" VALUES(1,0,'2344f89ba43b2a4f0b6ae7a25ff8c1b7-1','1');
INSERT INTO "merges" VALUES(5,0,'63ae5e137964c508bc3f958615d96fb9-1','{"title":"Caf\u00e9","price":{"$decimal":"9.50"},"times":[{"$date":"2024-02-29"},{"$datetime":"2024-02-29T08:30:00"},{"$time":"08:30:00"}],"rest":{"$tuple":[null,1.5,{"$dict":[[1,{"$bytes":"/w=="}]]}]}}');
CREATE INDEX clues_by_status ON clues (spider, theme, status, worker);
COMMIT;
