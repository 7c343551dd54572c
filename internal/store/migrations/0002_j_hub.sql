-- What has been exchanged with a hub. internal/upkeep/hub describes shelves, streams and parcels. If
-- these rows are lost, the next sync makes up for them.

-- A source that was pulled has the import_key 2, and its stream's name for a folder.
CREATE INDEX source_pulled ON source (folder) WHERE import_key = 2;

CREATE TABLE hub_shelf (
    machine      TEXT NOT NULL,
    project      TEXT NOT NULL,    -- its key on the hub; '' for a person's own choices
    project_name TEXT NOT NULL,
    person       TEXT NOT NULL,
    mark         INTEGER NOT NULL, -- as of when all on it had been seen to
    PRIMARY KEY (machine, project)
) WITHOUT ROWID;

CREATE TABLE hub_received (
    machine TEXT NOT NULL,
    project TEXT NOT NULL,
    stream  INTEGER NOT NULL,
    number  INTEGER NOT NULL, -- of its last parcel
    parcel  BLOB,             -- that parcel, unless the stream is a session's
    PRIMARY KEY (machine, project, stream)
) WITHOUT ROWID;

CREATE TABLE hub_sent (
    project      TEXT NOT NULL,
    stream       INTEGER NOT NULL,
    number       INTEGER NOT NULL,
    is_withdrawn INTEGER NOT NULL,
    stamp        INTEGER NOT NULL, -- of what it was made from; 0 if the hub is not known to have it
    contents     BLOB,             -- a digest of each row of a session; otherwise its parcel
    PRIMARY KEY (project, stream)
);

-- How often a dead end or a rule has been dismissed or let back, on any of the user's machines. It is
-- dismissed while that is odd.
CREATE TABLE hub_dismissal (
    id    TEXT PRIMARY KEY,
    turns INTEGER NOT NULL
) WITHOUT ROWID;
