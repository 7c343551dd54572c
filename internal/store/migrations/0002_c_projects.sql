-- A project is a repository, which many folders may hold. internal/index/atlas describes how they are
-- joined. The columns named project still hold a path: that of the project's main folder.

------------------------------------------------------------------- written

-- A copy of projects.json, which outlives the store: each merge or split, as JSON.
CREATE TABLE project_choice (
    key    TEXT PRIMARY KEY,
    choice TEXT NOT NULL
) WITHOUT ROWID;

------------------------------------------------------------------ observed

-- What a client recorded of the repository that it ran in. Remotes are in the normal form, here and below.
CREATE TABLE source_repository (
    source_id   INTEGER NOT NULL,
    dir         TEXT NOT NULL,
    remote      TEXT NOT NULL,
    root_commit TEXT NOT NULL,
    head_commit TEXT NOT NULL,
    PRIMARY KEY (source_id, dir, remote, root_commit, head_commit)
) WITHOUT ROWID;

-- A repository that was read from disk, by its main working tree. It outlives the folder.
CREATE TABLE clone (
    path           TEXT NOT NULL,
    held_until     INTEGER NOT NULL, -- 0 for the latest; else the folder's sessions begun by then were in this one
    remote         TEXT NOT NULL,
    other_remotes  TEXT NOT NULL,    -- parted by spaces, as are the next
    former_remotes TEXT NOT NULL,
    root_commit    TEXT NOT NULL,    -- only looked for where there is no remote
    made_at        INTEGER NOT NULL,
    is_here        INTEGER NOT NULL, -- on this machine's disk, when last looked for
    PRIMARY KEY (path, held_until)
) WITHOUT ROWID;

-- The main working tree that .git named, and the path with its links followed ('' until that is done).
ALTER TABLE workdir ADD COLUMN clone TEXT NOT NULL DEFAULT '';
ALTER TABLE workdir ADD COLUMN real_path TEXT NOT NULL DEFAULT '';
UPDATE workdir SET clone = project WHERE from_git;

------------------------------------------------------------------- derived

-- What a message shows of a folder's repository.
CREATE TABLE project_clue (
    source_id INTEGER NOT NULL,
    seq       INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    value     TEXT NOT NULL,
    dir       TEXT NOT NULL,
    PRIMARY KEY (source_id, seq, kind, value, dir)
) WITHOUT ROWID;
CREATE INDEX project_clue_by_value ON project_clue (kind, value);

CREATE TABLE project_folder (
    path     TEXT PRIMARY KEY,
    project  TEXT NOT NULL,
    role     TEXT NOT NULL,    -- clone, worktree, or folder where no repository is known
    evidence TEXT NOT NULL,    -- why it is of that project
    is_start INTEGER NOT NULL, -- a session began there
    is_link  INTEGER NOT NULL  -- another row has the folder that it leads to
) WITHOUT ROWID;

-- A remote, or "root:" and a commit. A project that was renamed or merged has several.
CREATE TABLE project_identity (
    identity TEXT PRIMARY KEY,
    project  TEXT NOT NULL,
    is_main  INTEGER NOT NULL
) WITHOUT ROWID;

-- A source that began in a folder while that held another repository than it stands for now.
CREATE TABLE source_project (
    source_id INTEGER PRIMARY KEY,
    project   TEXT NOT NULL
);
