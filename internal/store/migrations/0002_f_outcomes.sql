-- Lets a hook find a file in all the worktrees of its project, to see what became of an edit.

CREATE INDEX file_by_relative_path ON file (relative_path, project);
