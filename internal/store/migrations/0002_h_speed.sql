-- What keeps queries as quick in a large history as in a small one.

------------------------------------------------------------------- derived

-- As before, but with row ids. Without them a row of over a quarter of a page takes a page of its own.
CREATE TABLE new_activity (
    source_id INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    data      BLOB NOT NULL,
    PRIMARY KEY (source_id, first_seq)
);
INSERT INTO new_activity (source_id, first_seq, data) SELECT source_id, first_seq, data FROM activity;
DROP TABLE activity;
ALTER TABLE new_activity RENAME TO activity;
