-- Keeps what a transcript held before it was cut short or begun again, what must stay forgotten
-- under any name, and what merging two stores' notes needs.

------------------------------------------------------------------- written

-- These two and tombstone are copies of forgotten.json, which outlives the store.

-- A message or response that was forgotten, and so is left out of whatever transcript has it; or the
-- path of a forgotten transcript.
CREATE TABLE forgotten_record (
    hash         INTEGER NOT NULL,
    session_hash INTEGER NOT NULL, -- of the tombstone that lists it
    PRIMARY KEY (hash, session_hash)
) WITHOUT ROWID;

-- A session that the user chose to keep whole, though it shares records with a forgotten one.
CREATE TABLE spared_session (
    agent       TEXT NOT NULL,
    session_key TEXT NOT NULL,
    PRIMARY KEY (agent, session_key)
) WITHOUT ROWID;

-- The values that a note's fields have had, in the form that internal/index/note describes. The
-- row stays when the note is deleted. A note that was never changed here may have none.
CREATE TABLE note_history (
    uuid       TEXT PRIMARY KEY,
    deleted_at INTEGER NOT NULL, -- 0 while the note exists
    versions   TEXT NOT NULL
) WITHOUT ROWID;

------------------------------------------------------------------ observed

-- A source whose file was replaced is set aside as an earlier generation of it, under the name
-- NAME~GENERATION. Later ones have higher numbers, and the source that stands for the file has 0.
ALTER TABLE source ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;
UPDATE source SET generation = id WHERE import_key = 0 AND gone AND name GLOB '*~' || id;
CREATE INDEX source_set_aside ON source (generation) WHERE generation > 0;

-- It was read from its start, and is yet to be compared with the other generations of its file.
ALTER TABLE source ADD COLUMN is_uncompared INTEGER NOT NULL DEFAULT 0;
CREATE INDEX source_uncompared ON source (id) WHERE is_uncompared;

-- The file has nothing that an earlier generation lacks, so none of its rows are stored.
ALTER TABLE source ADD COLUMN is_cut_short INTEGER NOT NULL DEFAULT 0;

-- Some of it was left out as ignored or forgotten, so the archive must not copy it.
ALTER TABLE source ADD COLUMN is_withheld INTEGER NOT NULL DEFAULT 0;

-- What each line of .loreignore has kept from being read, by the hash of a working directory or of a
-- transcript's path. It stays ignored when the worktree or the link that showed that is gone.
CREATE TABLE ignore_match (
    pattern   TEXT NOT NULL,
    path_hash INTEGER NOT NULL,
    PRIMARY KEY (pattern, path_hash)
) WITHOUT ROWID;

-- As before, but an import also gives way to a generation of its transcript that was set aside. What
-- was pulled from a hub, with the import_key 2, comes and goes only by its author's word.
DROP VIEW supersession;
CREATE VIEW supersession AS
SELECT x.id AS lesser, y.id AS greater, x.folder = y.folder AS same_folder, y.import_key = 0 AS by_file
FROM source x JOIN source y ON y.session_id = x.session_id AND y.id <> x.id AND y.next_seq > 0 AND 2 NOT IN (x.import_key, y.import_key)
  AND (y.name = x.name OR x.is_preview = 2 AND NOT y.is_subagent OR x.import_key <> 0 AND y.name = x.name || '~' || y.generation)
WHERE x.is_preview > y.is_preview OR x.is_preview = y.is_preview
  AND (y.read_to, y.import_key = 0, x.id) > (x.read_to, x.import_key = 0, y.id)
  AND (x.is_preview OR NOT EXISTS (
      SELECT 1 FROM message m
      WHERE m.id IN (SELECT id FROM message WHERE source_id = x.id UNION ALL SELECT message_id FROM message_copy WHERE source_id = x.id)
        AND instr(uid, '@') = 0 AND (type <> 'tool' OR tool <> '')
        AND NOT EXISTS (SELECT 1 FROM message same WHERE same.uid_hash = m.uid_hash AND (+same.source_id = y.id
            OR EXISTS (SELECT 1 FROM message_copy WHERE message_id = same.id AND +source_id = y.id)))));

------------------------------------------------------------------- derived

-- Whether the store has all that the session's pack held at that size.
ALTER TABLE archived ADD COLUMN is_indexed INTEGER NOT NULL DEFAULT 1;

-- The session's id since its transcript was renamed. Forgetting that session takes this pack too.
ALTER TABLE archived ADD COLUMN renamed_to TEXT NOT NULL DEFAULT '';

-- The ignored folder that the session began in, if that is why the store does not have it.
ALTER TABLE archived ADD COLUMN ignored_dir TEXT NOT NULL DEFAULT '';

-- A pack that the store may lack something of, and that cannot be read.
CREATE TABLE archive_problem (
    path  TEXT PRIMARY KEY,
    error TEXT NOT NULL
) WITHOUT ROWID;
