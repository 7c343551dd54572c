-- Gives each tool call a verdict. The worker fills it in, and until then the outcome stands for it.

-- One of the numbers in internal/text/verdict. It is derived from the row's other columns.
ALTER TABLE message ADD COLUMN verdict INTEGER NOT NULL DEFAULT 0;

---------------------------------------------------- the documented interface

-- As before, with the verdict and its evidence.
DROP VIEW tool_calls;
CREATE VIEW tool_calls AS
SELECT call.id, session.key AS session_id, call.thread AS subagent_id, call.uid AS message_uuid,
       call_id AS tool_use_id, tool AS tool_name,
       iif(action IN ('edit', 'write'), substr(text, 1, instr(text || char(10), char(10)) - 1), text) AS input_summary,
       strftime('%Y-%m-%dT%H:%M:%fZ', nullif(call.at, 0) / 1000.0, 'unixepoch') AS timestamp, outcome,
       CASE WHEN judged IN (3, 4) THEN 'passed' WHEN judged IN (5, 6) THEN 'failed' WHEN judged = 2 THEN 'not-run' ELSE 'unknown' END AS verdict,
       CASE WHEN judged IN (3, 5) THEN 'exit-code' WHEN judged IN (4, 6) THEN 'output' END AS verdict_evidence
FROM (SELECT *, coalesce(nullif(verdict, 0), CASE outcome WHEN 'ok' THEN 3 WHEN 'failed' THEN 5 WHEN 'refused' THEN 2 END) AS judged FROM message) call
JOIN source ON source.id = call.source_id
JOIN session ON session.id = source.session_id
WHERE tool <> '';

DROP VIEW errors;
CREATE VIEW errors AS
SELECT call.id, session_id, subagent_id, tool_name, input_summary, message.output AS error_message, timestamp
FROM tool_calls call JOIN message USING (id) WHERE call.verdict = 'failed';
