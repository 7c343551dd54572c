-- What keeps queries as quick in a large history as in a small one.

------------------------------------------------------------------- derived

-- As before, but with row ids. Without them a row of over a quarter of a page takes a page of its own.
CREATE TEMP TABLE former_activity AS SELECT * FROM activity;
DROP TABLE activity;
CREATE TABLE activity (
    source_id INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    data      BLOB NOT NULL,
    PRIMARY KEY (source_id, first_seq)
);
INSERT INTO activity (source_id, first_seq, data) SELECT source_id, first_seq, data FROM former_activity;
DROP TABLE former_activity;

-- The files and folders that a query looks at, in the format that internal/index/ingest/watchlist.go describes.
CREATE TABLE watch_list (
    agent      TEXT PRIMARY KEY,
    is_partial INTEGER NOT NULL, -- it had no room for all
    likeliest  INTEGER NOT NULL, -- how many of the bytes are of those that are looked at first
    data       BLOB NOT NULL
);
CREATE INDEX folder_unfinished ON folder (agent) WHERE digest = 0 OR error <> '';

-- All sources' spend on a UTC day, in the format that internal/index/spend describes. It is NULL from
-- when that changes until the day is summed again.
CREATE TABLE spend_total (
    day  INTEGER PRIMARY KEY,
    data BLOB
);
CREATE INDEX spend_total_outdated ON spend_total (day) WHERE data IS NULL;
INSERT INTO spend_total (day) SELECT DISTINCT day FROM spend;
CREATE TRIGGER spend_added AFTER INSERT ON spend BEGIN
    INSERT INTO spend_total (day) VALUES (new.day) ON CONFLICT DO UPDATE SET data = NULL WHERE data NOT NULL;
END;
CREATE TRIGGER spend_deleted AFTER DELETE ON spend BEGIN
    UPDATE spend_total SET data = NULL WHERE day = old.day AND data NOT NULL;
END;

-- It is false for nearly all, so a cost report need not go through them to count those without usage.
ALTER TABLE session ADD COLUMN may_lack_usage INTEGER NOT NULL DEFAULT 1;
CREATE INDEX session_lacking_usage ON session (id) WHERE may_lack_usage;

----------------------------------------------------------------- full text

-- A byte for each document of a row of text_docs, as internal/index/fulltext describes.
CREATE TABLE text_gists (
    block INTEGER PRIMARY KEY,
    data  BLOB NOT NULL
);
