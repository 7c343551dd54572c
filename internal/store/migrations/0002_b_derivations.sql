-- Gives derivations their versions, and sources their machine and person. Nothing here goes through
-- the messages, so it takes no longer for a large store.

------------------------------------------------------------------ observed

-- Whose history a source is. Row 0 is this store's own machine and user.
CREATE TABLE contributor (
    id      INTEGER PRIMARY KEY,
    machine TEXT NOT NULL,
    person  TEXT NOT NULL
);
INSERT INTO contributor (id, machine, person) VALUES (0, '', '');
ALTER TABLE source ADD COLUMN contributor_id INTEGER NOT NULL DEFAULT 0;

-- message.content_hash is now the fingerprint that internal/index/ingest/identity.go describes.
-- A message keeps its former one until its transcript is read again.
INSERT INTO store_fact (name, value) SELECT 'has_former_fingerprints', 1 WHERE EXISTS (SELECT 1 FROM message);

-- So with dismissals, which internal/index/dismissal describes.
INSERT INTO store_fact (name, value) SELECT 'has_former_dismissals', 1 WHERE EXISTS (SELECT 1 FROM dismissal);

------------------------------------------------------------------- derived

-- That of its main source.
ALTER TABLE session ADD COLUMN contributor_id INTEGER NOT NULL DEFAULT 0;

-- internal/index/derive describes these two.
CREATE TABLE derivation (
    name       TEXT PRIMARY KEY,
    version    INTEGER NOT NULL,
    is_pending INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE outdated (
    source_id  INTEGER NOT NULL,
    derivation TEXT NOT NULL,
    PRIMARY KEY (source_id, derivation)
) WITHOUT ROWID;

-- What format 1 made.
INSERT INTO derivation (name, version, is_pending)
VALUES ('redaction', 1, FALSE), ('words', 1, FALSE), ('activity', 1, FALSE), ('spend', 1, FALSE), ('session', 1, FALSE);
DELETE FROM store_fact WHERE name IN ('words_version', 'activity_version', 'settings');

---------------------------------------------------- the documented interface

-- As before, with machine and person.
DROP VIEW sessions;
CREATE VIEW sessions AS
SELECT key AS session_id, key AS id, agent,
       nullif(substr(project, length(rtrim(project, replace(project, '/', ''))) + 1), '') AS project_name,
       project AS project_path, dir AS cwd, branch AS git_branch, title,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(started_at, 0) / 1000.0, 'unixepoch') AS start_time,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(ended_at, 0) / 1000.0, 'unixepoch') AS end_time,
       messages AS message_count, gone AS gone_from_disk,
       (SELECT machine FROM contributor WHERE contributor.id = contributor_id) AS machine,
       (SELECT person FROM contributor WHERE contributor.id = contributor_id) AS person
FROM session WHERE messages > 0;
