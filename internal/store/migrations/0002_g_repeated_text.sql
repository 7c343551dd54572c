-- Stores a repeated text once, and a UUID in half the room.

------------------------------------------------------------------ observed

-- A message whose text or output is that of another has that one's id, and nothing of its own. Only
-- whole_message has every text.
ALTER TABLE message RENAME COLUMN text TO own_text;
ALTER TABLE message RENAME COLUMN output TO own_output;
ALTER TABLE message ADD COLUMN text_in INTEGER NOT NULL DEFAULT 0;
ALTER TABLE message ADD COLUMN output_in INTEGER NOT NULL DEFAULT 0;

-- These may now be the 16 bytes of a UUID.
ALTER TABLE message RENAME COLUMN uid TO packed_uid;
ALTER TABLE message RENAME COLUMN result_uid TO packed_result_uid;

-- Who relies on whose text. An index would do, but making one goes through every message.
CREATE TABLE message_loan (
    lender   INTEGER NOT NULL,
    borrower INTEGER NOT NULL,
    PRIMARY KEY (lender, borrower)
) WITHOUT ROWID;

CREATE VIEW whole_message AS
SELECT id, uid_hash, content_hash, source_id, seq, thread, at, place_id, prose_before, type, packed_uid,
       tool, action, outcome, call_id, spawned, verdict,
       iif(typeof(packed_uid) <> 'blob', packed_uid, lower(printf('%.8s-%.4s-%.4s-%.4s-%s', hex(packed_uid),
           hex(substr(packed_uid, 5)), hex(substr(packed_uid, 7)), hex(substr(packed_uid, 9)), hex(substr(packed_uid, 11))))) AS uid,
       iif(typeof(packed_result_uid) <> 'blob', packed_result_uid, lower(printf('%.8s-%.4s-%.4s-%.4s-%s', hex(packed_result_uid),
           hex(substr(packed_result_uid, 5)), hex(substr(packed_result_uid, 7)), hex(substr(packed_result_uid, 9)), hex(substr(packed_result_uid, 11))))) AS result_uid,
       iif(text_in = 0, own_text, (SELECT own_text FROM message WHERE id = m.text_in)) AS text,
       iif(output_in = 0, own_output, (SELECT own_output FROM message WHERE id = m.output_in)) AS output
FROM message m;

-- When a message goes, or changes and so gets a new id, those that relied on it get their own copies. So no text is lost,
-- and none outlasts its last message.
CREATE TRIGGER message_deleted AFTER DELETE ON message BEGIN
    UPDATE message SET own_text = iif(text_in = old.id, old.own_text, own_text), text_in = iif(text_in = old.id, 0, text_in),
                       own_output = iif(output_in = old.id, old.own_output, own_output), output_in = iif(output_in = old.id, 0, output_in)
    WHERE id IN (SELECT borrower FROM message_loan WHERE lender = old.id);
    DELETE FROM message_loan WHERE lender = old.id;
    DELETE FROM message_loan WHERE lender IN (old.text_in, old.output_in) AND borrower = old.id;
END;
-- The same again, since a trigger answers only one kind of change.
CREATE TRIGGER message_renumbered AFTER UPDATE OF id ON message BEGIN
    UPDATE message SET own_text = iif(text_in = old.id, old.own_text, own_text), text_in = iif(text_in = old.id, 0, text_in),
                       own_output = iif(output_in = old.id, old.own_output, own_output), output_in = iif(output_in = old.id, 0, output_in)
    WHERE id IN (SELECT borrower FROM message_loan WHERE lender = old.id);
    DELETE FROM message_loan WHERE lender = old.id;
    DELETE FROM message_loan WHERE lender IN (old.text_in, old.output_in) AND borrower = old.id;
END;

---------------------------------------------------- the documented interface

-- As before, with repeated texts filled in.
DROP VIEW messages;
CREATE VIEW messages AS
SELECT session.key AS session_id, message.uid AS message_id, message.thread AS subagent_id, message.type,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(message.at, 0) / 1000.0, 'unixepoch') AS timestamp,
       message.text, message.tool AS tool_name, message.outcome, message.output
FROM whole_message message
JOIN source ON source.id = message.source_id
JOIN session ON session.id = source.session_id
WHERE message.seq >= 0;

-- These two also gain the verdict and its evidence.
DROP VIEW tool_calls;
CREATE VIEW tool_calls AS
SELECT call.id, session.key AS session_id, call.thread AS subagent_id, call.uid AS message_uuid,
       call_id AS tool_use_id, tool AS tool_name,
       iif(action IN ('edit', 'write'), substr(text, 1, instr(text || char(10), char(10)) - 1), text) AS input_summary,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(call.at, 0) / 1000.0, 'unixepoch') AS timestamp, outcome,
       CASE WHEN judged IN (3, 4) THEN 'passed' WHEN judged IN (5, 6) THEN 'failed' WHEN judged = 2 THEN 'not-run' ELSE 'unknown' END AS verdict,
       CASE WHEN judged IN (3, 5) THEN 'exit-code' WHEN judged IN (4, 6) THEN 'output' END AS verdict_evidence
FROM (SELECT *, coalesce(nullif(verdict, 0), CASE outcome WHEN 'ok' THEN 3 WHEN 'failed' THEN 5 WHEN 'refused' THEN 2 END) AS judged FROM whole_message) call
JOIN source ON source.id = call.source_id
JOIN session ON session.id = source.session_id
WHERE tool <> '';

DROP VIEW errors;
CREATE VIEW errors AS
SELECT call.id, session_id, subagent_id, tool_name, input_summary, message.output AS error_message, timestamp
FROM tool_calls call JOIN whole_message message USING (id) WHERE call.verdict = 'failed';
