package atlas

import (
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/transcript"
)

// This file stores clues, and reads all that is known back.

// DrawnFact names the fact that is 0 while the stored atlas is behind what is known. The indexer
// draws it again, and sets the fact.
const DrawnFact = "projects_drawn"

// MarkStale notes that what is known has changed.
func MarkStale(tx *store.Tx) error { return tx.SetFact(DrawnFact, 0) }

func markStaleIf(tx *store.Tx, changed bool, err error) error {
	if err != nil || !changed {
		return err
	}
	return MarkStale(tx)
}

// AddClues stores the clues of a source's message.
func AddClues(tx *store.Tx, source, seq int64, clues []Clue) error {
	for _, clue := range clues {
		isNews, err := clue.isNews(tx, source)
		if err != nil {
			return err
		}
		err = tx.Exec("INSERT OR IGNORE INTO project_clue (source_id, seq, kind, value, dir) VALUES (?, ?, ?, ?, ?)", source, seq, clue.Kind, clue.Value, clue.Dir)
		if err := markStaleIf(tx, isNews, err); err != nil {
			return err
		}
	}
	return nil
}

// isNews spares the drawing of the atlas for another push, or a commit that was seen nowhere else.
func (c Clue) isNews(tx *store.Tx, source int64) (bool, error) {
	if c.Kind == Commit {
		return store.Value[bool](tx, "SELECT 1 FROM project_clue WHERE kind = ? AND value = ? AND (source_id <> ? OR dir <> ?) LIMIT 1", c.Kind, c.Value, source, c.Dir)
	}
	isKnown, err := store.Value[bool](tx, "SELECT 1 FROM project_clue WHERE kind = ? AND value = ? AND source_id = ? AND dir = ? LIMIT 1", c.Kind, c.Value, source, c.Dir)
	return !isKnown, err
}

// NoteStart marks the atlas stale if it goes by when a source began.
func NoteStart(tx *store.Tx, source, at int64) error {
	matters, err := store.Value[bool](tx, `SELECT EXISTS (SELECT 1 FROM source_repository WHERE source_id = ?)
		OR EXISTS (SELECT 1 FROM clone WHERE held_until > 0 AND held_until >= ?)`, source, at)
	return markStaleIf(tx, matters, err)
}

// RemoveClues removes those of a source's message.
func RemoveClues(tx *store.Tx, source, seq int64) error {
	changed, err := tx.Change("DELETE FROM project_clue WHERE source_id = ? AND seq = ?", source, seq)
	return markStaleIf(tx, changed, err)
}

// DeriveClues adds the clues in a source's stored messages, once those that it had are deleted.
func DeriveClues(tx *store.Tx, agent transcript.Agent, source int64) error {
	if err := MarkStale(tx); err != nil {
		return err
	}
	return tx.Each(`SELECT p.seq, dir, type, action, text, output
		FROM (SELECT * FROM placement WHERE source_id = ?) p CROSS JOIN whole_message m ON m.id = p.message_id CROSS JOIN place ON place.id = p.place_id
		WHERE action = 'shell' OR type = 'notice'`, func(row store.Row) error {
		var m transcript.Message
		var typeName string
		if err := row.Scan(&m.Seq, &m.Dir, &typeName, &m.Call.Action, &m.Text, &m.Call.Output); err != nil {
			return err
		}
		m.Type = transcript.TypeNamed(typeName)
		return AddClues(tx, source, m.Seq, CluesIn(agent, &m))
	}, source)
}

// AddRepository stores what a source's client recorded of a repository, without any password in its URL.
func AddRepository(tx *store.Tx, source int64, r transcript.Repository) error {
	remote, root, head := project.NormalRemote(r.URL), wholeHash(r.RootCommit), wholeHash(r.HeadCommit)
	if r.Dir == "" || remote+root+head == "" {
		return nil
	}
	changed, err := tx.Change("INSERT OR IGNORE INTO source_repository (source_id, dir, remote, root_commit, head_commit) VALUES (?, ?, ?, ?, ?)",
		source, project.Clean(r.Dir), remote, root, head)
	return markStaleIf(tx, changed, err)
}

// Load returns all that the store knows of projects.
func Load(tx *store.Tx, agents []transcript.Agent, userHome string) (known Known, err error) {
	known = Known{UserHome: userHome, Worktrees: map[string]string{}}
	if known.Dirs, err = loadDirs(tx, agents); err != nil {
		return known, err
	}
	if known.Clones, err = Clones(tx, "TRUE"); err != nil {
		return known, err
	}
	if known.Choices, err = StoredChoices(tx); err != nil {
		return known, err
	}
	if known.Clues, err = loadClues(tx); err != nil {
		return known, err
	}
	if known.Starts, err = loadStarts(tx); err != nil {
		return known, err
	}
	err = tx.Each("SELECT path, origin FROM worktree", func(row store.Row) error {
		var path, origin string
		err := row.Scan(&path, &origin)
		known.Worktrees[path] = origin
		return err
	})
	return known, err
}

func loadDirs(tx *store.Tx, agents []transcript.Agent) ([]Dir, error) {
	dirs, err := store.All(tx, "SELECT path, real_path, iif(from_git, checkout, ''), clone, is_start FROM workdir ORDER BY path",
		func(d *Dir) []any { return []any{&d.Path, &d.RealPath, &d.Git.Checkout, &d.Git.Project, &d.IsStart} })
	if err != nil {
		return nil, err
	}
	branches := map[string][]string{}
	err = tx.Each("SELECT dir, branch FROM place WHERE branch <> ''", func(row store.Row) error {
		var dir, branch string
		err := row.Scan(&dir, &branch)
		dir = project.Clean(dir)
		branches[dir] = append(branches[dir], branch)
		return err
	})
	if err != nil {
		return nil, err
	}
	guessed, err := guessedDirs(tx, agents)
	for i := range dirs {
		dir := &dirs[i]
		dir.Branches = branches[dir.Path]
		dir.IsGuess = guessed[dir.Path] && dir.Git.Checkout == ""
	}
	return dirs, err
}

// guessedDirs returns the directories that a reader may have made up, and that no other agent recorded.
func guessedDirs(tx *store.Tx, agents []transcript.Agent) (set, error) {
	guessed := set{}
	for _, agent := range agents {
		if _, guesses := agent.(transcript.DirGuesser); !guesses {
			continue
		}
		dirs, err := store.Column[string](tx, "SELECT DISTINCT dir FROM source WHERE agent = ?", agent.Name())
		if err != nil {
			return nil, err
		}
		dirs = slices.DeleteFunc(dirs, func(dir string) bool { return strings.ToLower(dir) != "/"+strings.ReplaceAll(dashed(dir), "-", "/") })
		if len(dirs) == 0 {
			continue
		}
		recorded, err := store.Column[string](tx, "SELECT DISTINCT dir FROM source WHERE agent <> ?", agent.Name())
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			guessed[dir] = !slices.Contains(recorded, dir)
		}
	}
	return guessed, nil
}

// loadClues leaves out the commits that were seen only once, which are most.
func loadClues(tx *store.Tx) ([]SourceClue, error) {
	return store.All(tx, `WITH shared AS MATERIALIZED (
			SELECT kind, value FROM project_clue WHERE kind = ?1 GROUP BY value HAVING min(source_id) <> max(source_id) OR min(dir) <> max(dir)),
		clue AS (
			SELECT source_id, kind, value, dir FROM project_clue WHERE kind <> ?1
			UNION SELECT source_id, kind, value, dir FROM shared CROSS JOIN project_clue USING (kind, value)
			UNION SELECT source_id, ?2, remote, dir FROM source_repository WHERE remote <> ''
			UNION SELECT source_id, ?3, root_commit, dir FROM source_repository WHERE root_commit <> ''
			UNION SELECT source_id, ?4, head_commit, dir FROM source_repository WHERE head_commit <> '')
		SELECT source_id, started_at, kind, value, clue.dir FROM clue CROSS JOIN source ON source.id = source_id`,
		func(c *SourceClue) []any { return []any{&c.Source, &c.At, &c.Kind, &c.Value, &c.Dir} }, Commit, Origin, RootCommit, FullCommit)
}

func loadStarts(tx *store.Tx) ([]Start, error) {
	starts, err := store.All(tx, `SELECT id, dir, started_at FROM source
		WHERE id IN (SELECT source_id FROM project_clue WHERE kind IN (?, ?) UNION SELECT source_id FROM source_repository)
		UNION SELECT id, dir, started_at FROM source WHERE EXISTS (SELECT 1 FROM clone WHERE held_until >= started_at AND held_until > 0)`,
		func(s *Start) []any { return []any{&s.Source, &s.Dir, &s.At} }, Origin, DefaultRemote)
	for i := range starts {
		starts[i].Dir = project.Clean(starts[i].Dir)
	}
	return starts, err
}
