-- lore's store. Times are Unix milliseconds, 0 when unknown.
--
-- Tables have singular names and are lore's own business. The views at the end have
-- plural names and are the documented interface. That also keeps the graph plugin
-- harmless: it deletes and inserts by those plural names, and a view refuses both.
--
-- Rows fall in three groups:
--   observed  what one source says; replaced when that source is rewritten
--   derived   a function of the observed rows, whatever order they came in
--   full text the inverted index, whose format internal/fulltext describes

CREATE TABLE store_fact (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) WITHOUT ROWID;

-- A folder as it was when everything in it had been read.
CREATE TABLE folder (
    agent      TEXT NOT NULL,
    path       TEXT NOT NULL,
    stamp      INTEGER NOT NULL, -- of the folder itself
    digest     INTEGER NOT NULL, -- of its sources' stamps; 0 means look again
    sources    INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    error      TEXT NOT NULL,
    PRIMARY KEY (agent, path)
) WITHOUT ROWID;

------------------------------------------------------------------ observed

CREATE TABLE source (
    id              INTEGER PRIMARY KEY,
    agent           TEXT NOT NULL,
    folder          TEXT NOT NULL,
    name            TEXT NOT NULL,
    stamp           INTEGER NOT NULL, -- as of reading to its end; 0 means read again
    reader_version  INTEGER NOT NULL,
    gone            INTEGER NOT NULL, -- deleted or emptied on disk
    error           TEXT NOT NULL,
    -- The checkpoint.
    read_to         INTEGER NOT NULL,
    head            INTEGER NOT NULL,
    proof           BLOB,
    state           BLOB,
    -- What it says of its session.
    session_id      INTEGER NOT NULL, -- 0 if it holds none
    is_subagent     INTEGER NOT NULL,
    is_automatic    INTEGER NOT NULL,
    dir             TEXT NOT NULL,
    branch          TEXT NOT NULL,
    client_version  TEXT NOT NULL,
    started_at      INTEGER NOT NULL,
    ended_at        INTEGER NOT NULL,
    next_seq        INTEGER NOT NULL, -- any lower seq replaces a message
    messages        INTEGER NOT NULL, -- of the main thread, copies included
    prose_bytes     INTEGER NOT NULL,
    -- What decides who owns copied history.
    inherited_until INTEGER NOT NULL,
    own_since       INTEGER NOT NULL DEFAULT 0, -- time of its first message that no other source has
    UNIQUE (agent, folder, name)
);
CREATE INDEX source_by_session ON source (session_id);
CREATE INDEX source_gone ON source (head) WHERE gone;

CREATE TABLE problem (
    source_id INTEGER NOT NULL,
    line      INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    detail    TEXT NOT NULL,
    PRIMARY KEY (source_id, line)
) WITHOUT ROWID;

-- A working directory and branch, stored once since nearly every row repeats them.
CREATE TABLE place (
    id     INTEGER PRIMARY KEY,
    dir    TEXT NOT NULL,
    branch TEXT NOT NULL,
    UNIQUE (dir, branch)
);

CREATE TABLE source_place (
    source_id INTEGER NOT NULL,
    place_id  INTEGER NOT NULL,
    PRIMARY KEY (source_id, place_id)
) WITHOUT ROWID;

-- A message is stored once, at the position where its owner has it. Its other
-- positions are in message_copy, and the placement view lists both.
CREATE TABLE message (
    id            INTEGER PRIMARY KEY, -- also its document number in the full-text index
    uid_hash      INTEGER NOT NULL,    -- of agent and uid
    content_hash  INTEGER NOT NULL,    -- a shared uid alone proves nothing
    source_id     INTEGER NOT NULL,
    seq           INTEGER NOT NULL,    -- negative for a title
    thread        TEXT NOT NULL,       -- '' for the main thread
    at            INTEGER NOT NULL,
    place_id      INTEGER NOT NULL,
    prose_before  INTEGER NOT NULL,    -- bytes of prose before it in the source
    record_offset INTEGER NOT NULL,    -- where the uncut text lies in the source
    result_offset INTEGER NOT NULL,
    type          TEXT NOT NULL,
    uid           TEXT NOT NULL,
    -- For a tool call; otherwise ''.
    tool          TEXT NOT NULL,
    action        TEXT NOT NULL,
    outcome       TEXT NOT NULL,
    call_id       TEXT NOT NULL,
    result_uid    TEXT NOT NULL,
    spawned       TEXT NOT NULL,
    -- Last, so that reading the columns above never follows an overflow page.
    text          TEXT NOT NULL,
    output        TEXT NOT NULL
);
CREATE UNIQUE INDEX message_by_identity ON message (uid_hash, content_hash);
CREATE INDEX message_by_position ON message (source_id, seq);

CREATE TABLE message_copy (
    message_id    INTEGER NOT NULL,
    source_id     INTEGER NOT NULL,
    seq           INTEGER NOT NULL,
    thread        TEXT NOT NULL,
    at            INTEGER NOT NULL,
    place_id      INTEGER NOT NULL,
    prose_before  INTEGER NOT NULL,
    record_offset INTEGER NOT NULL,
    result_offset INTEGER NOT NULL,
    PRIMARY KEY (source_id, seq)
) WITHOUT ROWID;
CREATE INDEX message_copy_by_message ON message_copy (message_id);

CREATE VIEW placement AS
SELECT id AS message_id, source_id, seq, thread, at, place_id, prose_before, record_offset, result_offset, 1 AS owned
FROM message
UNION ALL
SELECT message_id, source_id, seq, thread, at, place_id, prose_before, record_offset, result_offset, 0
FROM message_copy;

-- The hashes are of the whole text that an edit took out and put in, so an edit that
-- undoes another is recognised even where the stored diff is cut.
CREATE TABLE file_touch (
    message_id  INTEGER NOT NULL,
    file_id     INTEGER NOT NULL,
    action      TEXT NOT NULL,
    before_hash INTEGER NOT NULL,
    after_hash  INTEGER NOT NULL,
    PRIMARY KEY (message_id, file_id)
) WITHOUT ROWID;
CREATE INDEX file_touch_by_file ON file_touch (file_id);

CREATE TABLE thread (
    source_id   INTEGER NOT NULL,
    key         TEXT NOT NULL,
    agent_type  TEXT NOT NULL,
    description TEXT NOT NULL,
    call_id     TEXT NOT NULL,
    PRIMARY KEY (source_id, key)
) WITHOUT ROWID;

CREATE TABLE link (
    source_id     INTEGER NOT NULL,
    other_session TEXT NOT NULL,
    signal        TEXT NOT NULL,
    relation      TEXT NOT NULL,
    seq           INTEGER NOT NULL,
    inherits_cost INTEGER NOT NULL,
    PRIMARY KEY (source_id, other_session, signal)
) WITHOUT ROWID;

-- A title for whichever session holds the message.
CREATE TABLE caption (
    source_id INTEGER NOT NULL,
    uid_hash  INTEGER NOT NULL,
    text      TEXT NOT NULL,
    PRIMARY KEY (source_id, uid_hash)
) WITHOUT ROWID;

-- One row for each source that records a response. Only the fullest record has a
-- payer, which is the source that owns the response.
CREATE TABLE response (
    source_id       INTEGER NOT NULL,
    at              INTEGER NOT NULL,
    key_hash        INTEGER NOT NULL,
    payer_id        INTEGER NOT NULL, -- 0 if another record is the one counted
    seq             INTEGER NOT NULL,
    thread          TEXT NOT NULL,
    place_id        INTEGER NOT NULL,
    is_echo         INTEGER NOT NULL,
    model           TEXT NOT NULL,
    tariff          INTEGER NOT NULL, -- 1 fast, 2 regional, 4 batch
    input           INTEGER NOT NULL,
    output          INTEGER NOT NULL,
    cache_write_5m  INTEGER NOT NULL,
    cache_write_1h  INTEGER NOT NULL,
    cache_read      INTEGER NOT NULL,
    web_searches    INTEGER NOT NULL,
    -- The plain sums over the lines that repeat it, for cost --explain.
    lines           INTEGER NOT NULL,
    line_input      INTEGER NOT NULL,
    line_output     INTEGER NOT NULL,
    line_write_5m   INTEGER NOT NULL,
    line_write_1h   INTEGER NOT NULL,
    line_cache_read INTEGER NOT NULL,
    PRIMARY KEY (source_id, at, key_hash)
) WITHOUT ROWID;
CREATE INDEX response_by_key ON response (key_hash);

-- The agent's own running total.
CREATE TABLE client_cost (
    source_id INTEGER NOT NULL,
    model     TEXT NOT NULL,
    seq       INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    usd       REAL NOT NULL,
    PRIMARY KEY (source_id, model, seq)
) WITHOUT ROWID;

-- These three outlive the files that they came from.

CREATE TABLE worktree (
    path   TEXT PRIMARY KEY,
    origin TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE listing (
    agent        TEXT NOT NULL,
    session_key  TEXT NOT NULL,
    path         TEXT NOT NULL,
    file_time    INTEGER NOT NULL,
    first_prompt TEXT NOT NULL,
    summary      TEXT NOT NULL,
    messages     INTEGER NOT NULL,
    created      TEXT NOT NULL,
    modified     TEXT NOT NULL,
    branch       TEXT NOT NULL,
    project      TEXT NOT NULL,
    is_sidechain INTEGER NOT NULL,
    listed_in    TEXT NOT NULL,
    PRIMARY KEY (agent, session_key)
) WITHOUT ROWID;

CREATE TABLE lifetime (
    agent           TEXT NOT NULL,
    as_of           TEXT NOT NULL,
    first_session   TEXT NOT NULL,
    sessions        INTEGER NOT NULL,
    messages        INTEGER NOT NULL,
    tool_calls      INTEGER NOT NULL,
    active_days     INTEGER NOT NULL,
    favourite_model TEXT NOT NULL,
    PRIMARY KEY (agent, as_of)
) WITHOUT ROWID;

------------------------------------------------------------------- derived

CREATE TABLE session (
    id          INTEGER PRIMARY KEY,
    agent       TEXT NOT NULL,
    key         TEXT NOT NULL,
    project     TEXT NOT NULL DEFAULT '',
    started_at  INTEGER NOT NULL DEFAULT 0,
    ended_at    INTEGER NOT NULL DEFAULT 0,
    messages    INTEGER NOT NULL DEFAULT 0, -- 0 if only its subagents are stored
    prose_bytes INTEGER NOT NULL DEFAULT 0,
    gone        INTEGER NOT NULL DEFAULT 0,
    main_source INTEGER NOT NULL DEFAULT 0,
    dir         TEXT NOT NULL DEFAULT '',
    branch      TEXT NOT NULL DEFAULT '',
    title       TEXT NOT NULL DEFAULT '',
    caption     TEXT NOT NULL DEFAULT '',
    UNIQUE (key, agent)
);
CREATE INDEX session_captioned ON session (id) WHERE caption <> '';

-- The repository that a working directory belongs to. An answer read from .git is
-- kept for good; any other is worked out again as more becomes known.
CREATE TABLE workdir (
    path     TEXT PRIMARY KEY,
    checkout TEXT NOT NULL,
    project  TEXT NOT NULL,
    from_git INTEGER NOT NULL
) WITHOUT ROWID;

-- A path as recorded. Project and relative_path name the same file in every worktree;
-- outside any project they are '' and the path.
CREATE TABLE file (
    id            INTEGER PRIMARY KEY,
    path          TEXT NOT NULL UNIQUE,
    project       TEXT NOT NULL,
    relative_path TEXT NOT NULL
);

-- Counted responses, summed over a UTC day. The ranges tell a report when a sum
-- straddles a boundary, and it must read the responses themselves.
CREATE TABLE spend (
    source_id      INTEGER NOT NULL,
    day            INTEGER NOT NULL,
    payer_id       INTEGER NOT NULL,
    place_id       INTEGER NOT NULL,
    model          TEXT NOT NULL,
    tariff         INTEGER NOT NULL,
    session_id     INTEGER NOT NULL, -- the payer's
    first_at       INTEGER NOT NULL,
    last_at        INTEGER NOT NULL,
    min_prompt     INTEGER NOT NULL,
    max_prompt     INTEGER NOT NULL,
    responses      INTEGER NOT NULL,
    input          INTEGER NOT NULL,
    output         INTEGER NOT NULL,
    cache_write_5m INTEGER NOT NULL,
    cache_write_1h INTEGER NOT NULL,
    cache_read     INTEGER NOT NULL,
    web_searches   INTEGER NOT NULL,
    PRIMARY KEY (source_id, day, payer_id, place_id, model, tariff)
) WITHOUT ROWID;

-- A mirror of the price table for SQL users, in dollars per million tokens. The first
-- row that fits a model and day applies.
CREATE TABLE price (
    id             INTEGER PRIMARY KEY,
    model          TEXT NOT NULL,
    first_day      TEXT NOT NULL,
    last_day       TEXT NOT NULL,
    input          REAL NOT NULL,
    output         REAL NOT NULL,
    cache_write_5m REAL NOT NULL,
    cache_write_1h REAL NOT NULL,
    cache_read     REAL NOT NULL
);

----------------------------------------------------------------- full text

CREATE TABLE text_segment (
    id        INTEGER PRIMARY KEY,
    first_doc INTEGER NOT NULL,
    last_doc  INTEGER NOT NULL,
    docs      INTEGER NOT NULL,
    dead      INTEGER NOT NULL
);

CREATE TABLE text_terms (
    segment    INTEGER NOT NULL,
    first_term TEXT NOT NULL,
    data       BLOB NOT NULL,
    UNIQUE (segment, first_term)
);

CREATE TABLE text_docs (
    block INTEGER PRIMARY KEY,
    data  BLOB NOT NULL
);

---------------------------------------------------- the documented interface

CREATE VIEW sessions AS
SELECT key AS session_id, agent, project AS project_path, dir AS cwd, branch AS git_branch, title,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(started_at, 0) / 1000.0, 'unixepoch') AS start_time,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(ended_at, 0) / 1000.0, 'unixepoch') AS end_time,
       messages AS message_count, gone AS gone_from_disk
FROM session WHERE messages > 0;

CREATE VIEW messages AS
SELECT session.key AS session_id, message.uid AS message_id, message.thread AS subagent_id, message.type,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(message.at, 0) / 1000.0, 'unixepoch') AS timestamp,
       message.text, message.tool AS tool_name, message.outcome, message.output
FROM message
JOIN source ON source.id = message.source_id
JOIN session ON session.id = source.session_id
WHERE message.seq >= 0;

CREATE VIEW responses AS
SELECT session.key AS session_id, response.thread AS subagent_id, response.model,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(response.at, 0) / 1000.0, 'unixepoch') AS timestamp,
       response.input AS input_tokens, response.output AS output_tokens,
       response.cache_write_5m AS cache_write_5m_tokens, response.cache_write_1h AS cache_write_1h_tokens,
       response.cache_read AS cache_read_tokens
FROM response
JOIN source ON source.id = response.payer_id
JOIN session ON session.id = source.session_id;

CREATE VIEW prices AS
SELECT id AS precedence, model, nullif(first_day, '') AS first_day, nullif(last_day, '') AS last_day,
       input, output, cache_write_5m, cache_write_1h, cache_read
FROM price;

CREATE VIEW anthropic_session_index AS
SELECT session_key AS session_id, path AS full_path, file_time AS file_mtime_ms, first_prompt, summary,
       messages AS message_count, created, modified, branch AS git_branch, project AS project_path,
       is_sidechain, listed_in AS source_index_path
FROM listing WHERE agent = 'claude';
