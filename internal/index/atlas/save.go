package atlas

import (
	"maps"
	"slices"

	"lore/internal/store"
	"lore/internal/system/project"
)

// Changes says what saving an atlas has moved.
type Changes struct {
	Sessions []int64 // whose project may be another now
	Folders  bool    // so any file's may be
}

// Save replaces the stored atlas, writing only what differs.
func (a *Atlas) Save(tx *store.Tx) (changes Changes, err error) {
	inMovedDirs, err := a.saveHomes(tx)
	if err != nil {
		return changes, err
	}
	displaced, err := a.saveDisplaced(tx)
	if err != nil {
		return changes, err
	}
	changes.Sessions = slices.Concat(inMovedDirs, displaced)
	if changes.Folders, err = a.saveFolders(tx); err != nil {
		return changes, err
	}
	return changes, a.saveIdentities(tx)
}

func (a *Atlas) saveHomes(tx *store.Tx) (sessions []int64, err error) {
	type row struct {
		path string
		project.Home
		fromGit bool
	}
	rows, err := store.All(tx, "SELECT path, checkout, project, from_git FROM workdir", func(r *row) []any { return []any{&r.path, &r.Checkout, &r.Project, &r.fromGit} })
	if err != nil {
		return nil, err
	}
	left := set{}
	for _, r := range rows {
		home := a.Homes[r.path]
		if r.fromGit {
			home.Checkout = r.Checkout // which is a fact
		}
		if home == r.Home {
			continue
		}
		left[r.Project] = true
		if err := tx.Exec("UPDATE workdir SET checkout = ?, project = ? WHERE path = ?", home.Checkout, home.Project, r.path); err != nil {
			return nil, err
		}
	}
	for path := range left {
		more, err := store.Column[int64](tx, "SELECT id FROM session WHERE project = ?", path)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, more...)
	}
	return sessions, nil
}

func (a *Atlas) saveDisplaced(tx *store.Tx) (sessions []int64, err error) {
	stored := map[int64]string{}
	err = tx.Each("SELECT source_id, project FROM source_project", func(row store.Row) error {
		var source int64
		var path string
		err := row.Scan(&source, &path)
		stored[source] = path
		return err
	})
	if err != nil || maps.Equal(stored, a.Displaced) {
		return nil, err
	}
	if err := tx.Exec("DELETE FROM source_project"); err != nil {
		return nil, err
	}
	var moved []int64
	for source, path := range a.Displaced {
		if err := tx.Exec("INSERT INTO source_project (source_id, project) VALUES (?, ?)", source, path); err != nil {
			return nil, err
		}
		if stored[source] != path {
			moved = append(moved, source)
		}
		delete(stored, source)
	}
	moved = slices.AppendSeq(moved, maps.Keys(stored))
	return store.Column[int64](tx, "SELECT session_id FROM source WHERE id IN (SELECT value FROM json_each(?))", store.List(moved))
}

func (f *Folder) fields() []any {
	return []any{&f.Path, &f.Project, &f.Role, &f.Evidence, &f.IsStart, &f.IsLink}
}

// Folders returns the stored folders of all projects, in order.
func Folders(tx *store.Tx) ([]Folder, error) {
	return store.All(tx, "SELECT path, project, role, evidence, is_start, is_link FROM project_folder ORDER BY path", (*Folder).fields)
}

func (a *Atlas) saveFolders(tx *store.Tx) (changed bool, err error) {
	stored, err := Folders(tx)
	if err != nil || slices.Equal(stored, a.Folders) {
		return false, err
	}
	if err := tx.Exec("DELETE FROM project_folder"); err != nil {
		return false, err
	}
	for _, f := range a.Folders {
		err := tx.Exec("INSERT OR IGNORE INTO project_folder (path, project, role, evidence, is_start, is_link) VALUES (?, ?, ?, ?, ?, ?)", f.fields()...)
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

func (i *Identity) fields() []any { return []any{&i.Identity, &i.Project, &i.IsMain} }

// Identities returns the stored identities of all projects, in order.
func Identities(tx *store.Tx) ([]Identity, error) {
	return store.All(tx, "SELECT identity, project, is_main FROM project_identity ORDER BY identity", (*Identity).fields)
}

func (a *Atlas) saveIdentities(tx *store.Tx) error {
	stored, err := Identities(tx)
	if err != nil || slices.Equal(stored, a.Identities) {
		return err
	}
	if err := tx.Exec("DELETE FROM project_identity"); err != nil {
		return err
	}
	for _, identity := range a.Identities {
		if err := tx.Exec("INSERT INTO project_identity (identity, project, is_main) VALUES (?, ?, ?)", identity.fields()...); err != nil {
			return err
		}
	}
	return nil
}
