-- Indexes for hooks, which have no time to scan.

-- A file in all the worktrees of its project, to see what became of an edit.
CREATE INDEX file_by_project ON file (project, relative_path);

-- A project's latest sessions, on any branch or on one.
DROP INDEX session_by_project;
CREATE INDEX session_by_project ON session (project, ended_at, messages, branch, contributor_id);

-- The sessions that were on a branch.
CREATE INDEX source_place_by_place ON source_place (place_id);
