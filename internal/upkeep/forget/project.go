package forget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lore/internal/index/archive"
	"lore/internal/index/atlas"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// A project's sessions are those that began in it. This file finds its other traces.

// An area is the folders of a project.
type area struct {
	filter  scope.Filter
	folders []string
	has     func(path string) bool
}

// onlyPart narrows the scope of a project to the one clone or worktree that its filter names, if it names
// one. Elsewhere any folder stands for its whole project, but forgetting too much cannot be undone. It
// also returns how many of the project's sessions that leaves out.
func onlyPart(tx *store.Tx, in *scope.Scope) (_ *scope.Scope, leftOut int, err error) {
	if len(in.Projects) != 1 {
		return in, 0, nil
	}
	parts, err := in.Filter.FindPart(tx, in.Projects[0])
	if err != nil || len(parts) == 0 {
		return in, 0, err
	}
	if len(parts) > 1 {
		return nil, 0, fmt.Errorf("%q names several folders; give one by its path: %s", in.Filter.Project, strings.Join(parts, ", "))
	}
	paths := in.Filter.Comparer()
	isInPart := func(dir string) bool {
		_, isWithin := paths.Within(dir, parts[0])
		return isWithin
	}
	// A worktree that git tied to the clone goes with it.
	worktrees, err := store.Column[string](tx, "SELECT path FROM workdir WHERE clone = ?", parts[0])
	if err != nil {
		return nil, 0, err
	}
	part := area{has: func(dir string) bool { return isInPart(dir) || slices.Contains(worktrees, project.Clean(dir)) }}
	sessions, err := part.rowsWithin(tx, "SELECT id, dir FROM session")
	if err != nil {
		return nil, 0, err
	}
	narrowed := in.Only(sessions)
	narrowed.Projects = parts
	narrowed.Aliases.Folders = slices.DeleteFunc(slices.Clone(in.Aliases.Folders), func(dir string) bool { return !part.has(dir) })
	return narrowed, len(in.Sessions) - len(narrowed.Sessions), nil
}

// areaOf also finds a project that sessions only went into.
func areaOf(tx *store.Tx, in *scope.Scope) (area, error) {
	a := area{filter: in.Filter, folders: slices.Clone(in.Projects)}
	if len(a.folders) == 0 {
		var err error
		if a.folders, err = in.Filter.FindVisited(tx); err != nil {
			return a, err
		}
	}
	folders, err := atlas.Folders(tx)
	if err != nil {
		return a, err
	}
	paths := in.Filter.Comparer()
	a.has = func(path string) bool {
		return slices.ContainsFunc(a.folders, func(folder string) bool {
			_, isWithin := paths.Within(path, folder)
			return isWithin
		})
	}
	for _, f := range folders {
		if f.Path != f.Project && a.has(f.Project) {
			a.folders = append(a.folders, f.Path) // a clone or a worktree, which may lie anywhere
		}
	}
	return a, nil
}

// foldersOf returns the clones and worktrees in which sessions began.
func foldersOf(tx *store.Tx, sessions []int64) ([]string, error) {
	dirs, err := store.Column[string](tx, "SELECT DISTINCT dir FROM session WHERE dir <> '' AND id IN (SELECT value FROM json_each(?))", store.List(sessions))
	if err != nil {
		return nil, err
	}
	folders := []string{}
	for _, dir := range dirs {
		checkout, err := store.Value[string](tx, "SELECT checkout FROM workdir WHERE path = ?", project.Clean(dir))
		if err != nil {
			return nil, err
		}
		folders = append(folders, cmp.Or(checkout, dir))
	}
	slices.Sort(folders)
	return slices.Compact(folders), nil
}

// rowsWithin returns the ids of a query's rows whose path is in the area.
func (a area) rowsWithin(tx *store.Tx, query string) (ids []int64, err error) {
	err = tx.Each(query, func(row store.Row) error {
		var id int64
		var path string
		err := row.Scan(&id, &path)
		if a.has(path) {
			ids = append(ids, id)
		}
		return err
	})
	return ids, err
}

// visitors returns the sessions that worked in the area, or on its files, wherever they began.
func (a area) visitors(tx *store.Tx) ([]int64, error) {
	places, err := a.rowsWithin(tx, "SELECT id, dir FROM place")
	if err != nil {
		return nil, err
	}
	files, err := a.rowsWithin(tx, "SELECT id, path FROM file")
	if err != nil {
		return nil, err
	}
	anyProject := a.filter
	anyProject.Project = ""
	in, err := anyProject.Resolve(tx)
	if err != nil {
		return nil, err
	}
	return store.Column[int64](tx, "SELECT id FROM session WHERE "+in.SessionsIn("id")+" AND "+in.Overlaps("started_at", "ended_at")+` AND id IN (
		SELECT session_id FROM source WHERE id IN (
			SELECT source_id FROM source_place WHERE place_id IN (SELECT value FROM json_each(?1))
			UNION SELECT source_id FROM (SELECT message_id, file_id FROM file_touch UNION ALL SELECT message_id, file_id FROM edit)
				CROSS JOIN message ON message.id = message_id WHERE file_id IN (SELECT value FROM json_each(?2))))`,
		store.List(places), store.List(files))
}

// unindexed returns the sessions that a filter names, and of which the store has no conversation: only
// an entry of the agent's own list, with its first prompt, or a copy in the archive that is ignored.
// They have no certain time, so a filter with a period takes none.
func unindexed(tx *store.Tx, in *scope.Scope) (keys []archive.Key, err error) {
	f, paths := in.Filter, in.Filter.Comparer()
	if f.Period != (scope.Period{}) || !in.HasWriter("") || f.Session != "" && len(in.Sessions) > 0 {
		return nil, nil
	}
	isOfProject := func(dir string) bool {
		if len(in.Projects) == 0 {
			return samepath.EndsWith(dir, f.Project)
		}
		return slices.ContainsFunc(in.Aliases.Folders, func(folder string) bool { return paths.Same(dir, folder) })
	}
	err = tx.Each(`SELECT * FROM (SELECT agent, session_key, project FROM listing UNION SELECT agent, session_key, ignored_dir FROM archived WHERE ignored_dir <> '') other
		WHERE ?1 IN ('', agent) AND substr(session_key, 1, length(?2)) = ?2
		AND NOT EXISTS (SELECT 1 FROM session WHERE session.agent = other.agent AND key = session_key) GROUP BY 1, 2`, func(row store.Row) error {
		var key archive.Key
		var dir string
		err := row.Scan(&key.Agent, &key.Session, &dir)
		if f.Project == "" || isOfProject(dir) {
			keys = append(keys, key)
		}
		return err
	}, f.Agent, f.Session)
	if f.Session != "" && len(keys) > 1 {
		return nil, fmt.Errorf("the session id %q is ambiguous; give more of it", f.Session)
	}
	return keys, err
}
