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

---------------------------------------------------- the documented interface

-- As before, but these sums are the user's own, as those of lore cost are.
CREATE VIEW others_session AS
SELECT key FROM session WHERE contributor_id IN (SELECT id FROM contributor WHERE person <> (SELECT person FROM contributor WHERE id = 0));

DROP VIEW project_costs;
CREATE VIEW project_costs AS
SELECT project_name, count(*) AS sessions, sum(NOT is_subagent) AS main_sessions, sum(is_subagent) AS subagent_sessions,
       sum(total_input_tokens) AS input_tokens, sum(total_output_tokens) AS output_tokens,
       sum(total_cache_creation_tokens) AS cache_creation_tokens, sum(total_cache_read_tokens) AS cache_read_tokens,
       iif(sum(unpriced_responses) > 0, nullif(sum(estimated_cost_usd), 0), sum(estimated_cost_usd)) AS estimated_cost_usd,
       min(start_time) AS first_session, max(start_time) AS last_session,
       (SELECT count(*) FROM session CROSS JOIN source ON source.session_id = session.id CROSS JOIN message ON source_id = source.id
        WHERE project = project_path AND tool <> '' AND key NOT IN others_session) AS tool_calls,
       sum(unpriced_responses) AS unpriced_responses, project_path
FROM session_costs WHERE session_id NOT IN others_session GROUP BY project_path;

DROP VIEW daily_costs;
CREATE VIEW daily_costs AS
SELECT substr(timestamp, 1, 10) AS date, count(DISTINCT session_id) AS sessions,
       sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens, sum(cache_read_tokens) AS cache_read_tokens,
       sum(estimated_cost_usd) AS estimated_cost_usd,
       sum(cache_write_5m_tokens + cache_write_1h_tokens) AS cache_creation_tokens,
       count(*) - count(estimated_cost_usd) AS unpriced_responses
FROM responses WHERE session_id NOT IN others_session GROUP BY 1;

-- As before, with the author of another person's, which internal/index/note keeps at the end of its uuid.
DROP VIEW notes;
CREATE VIEW notes AS
SELECT id, nullif(project_name, '') AS project_name, nullif(session_key, '') AS session_id, nullif(file_path, '') AS file_path,
       type AS note_type, title, nullif(body, '') AS body, nullif(tags, '') AS tags,
       strftime('%Y-%m-%dT%H:%M:%SZ', created_at / 1000, 'unixepoch') AS created_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', updated_at / 1000, 'unixepoch') AS updated_at,
       uuid, nullif(project_path, '') AS project_path,
       iif(uuid GLOB 'hub/*', substr(uuid, 5 + instr(substr(uuid, 5), '/')), NULL) AS person
FROM note;
