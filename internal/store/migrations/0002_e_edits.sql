-- Lets a line of code be traced to the call that wrote it. The worker fills it in.

------------------------------------------------------------------- derived

-- The lines that a call changed in a file, as internal/text/lineprint encodes them. Stored diffs are
-- cut, so these are made from the transcript, and exports carry them.
CREATE TABLE edit (
    message_id INTEGER NOT NULL,
    file_id    INTEGER NOT NULL,
    lines      BLOB NOT NULL,
    PRIMARY KEY (message_id, file_id)
);
