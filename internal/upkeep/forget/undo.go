package forget

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/samepath"
)

// A Tombstone is all that is kept of a forgotten session.
type Tombstone struct {
	Agent       string        `json:"agent"`
	Session     string        `json:"session_id"`
	ProjectPath string        `json:"project_path"`
	EndedAt     scope.Instant `json:"ended_at"`

	dir string
}

func (t Tombstone) key() archive.Key { return archive.Key{Agent: t.Agent, Session: t.Session} }

func tombstones(tx *store.Tx) ([]Tombstone, error) {
	return store.All(tx, "SELECT agent, session_key, project, ended_at, dir FROM tombstone ORDER BY ended_at DESC, session_key",
		func(t *Tombstone) []any { return []any{&t.Agent, &t.Session, &t.ProjectPath, &t.EndedAt, &t.dir} })
}

// Named returns the tombstones that a filter names, as it would have named their sessions.
func Named(tx *store.Tx, f scope.Filter) ([]Tombstone, error) {
	all, err := tombstones(tx)
	period, isNamed := scope.Scope{}.During(f.Period), inProjectNamed(all, f)
	isExact := slices.ContainsFunc(all, func(t Tombstone) bool { return t.Session == f.Session })
	named := slices.DeleteFunc(all, func(t Tombstone) bool {
		inProject := f.Project == "" || isNamed(t)
		return !inProject || cmp.Or(f.Agent, t.Agent) != t.Agent || !period.HasTime(int64(t.EndedAt)) ||
			!strings.HasPrefix(t.Session, f.Session) || isExact && t.Session != f.Session
	})
	if f.Session != "" && len(named) > 1 && !isExact {
		return nil, fmt.Errorf("the session id %q is ambiguous; give more of it", f.Session)
	}
	return named, err
}

// inProjectNamed returns a test for the tombstones of the project that a filter names by its own path or
// name, or else of the one folder that it names.
func inProjectNamed(all []Tombstone, f scope.Filter) func(Tombstone) bool {
	paths, path := f.Comparer(), f.ProjectPath
	if f.IsPath() {
		path = f.Repository()
	}
	matches := func(folder string) bool {
		return paths.Same(folder, path) || !samepath.IsAbs(f.Project) && samepath.EndsWith(folder, f.Project)
	}
	isOfProject := func(t Tombstone) bool { return matches(t.ProjectPath) }
	if slices.ContainsFunc(all, isOfProject) {
		return isOfProject
	}
	folders := []string{path}
	for _, t := range all {
		if matches(t.dir) {
			folders = append(folders, t.dir)
		}
	}
	return func(t Tombstone) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			_, isWithin := paths.Within(t.dir, folder)
			return isWithin
		})
	}
}

// Undo lifts tombstones, and indexes. It returns how many of their sessions came back.
func Undo(ctx context.Context, ix *ingest.Indexer, lifted []Tombstone) (back int, err error) {
	keys := make([]archive.Key, len(lifted))
	for i, t := range lifted {
		keys[i] = t.key()
	}
	if err := ix.Unforget(ctx, keys); err != nil {
		return 0, err
	}
	if _, err := ix.Index(ctx, ingest.Options{}); err != nil {
		return 0, err
	}
	err = ix.Store.Read(func(tx *store.Tx) error {
		for _, key := range keys {
			n, err := store.Value[int](tx, "SELECT count(*) FROM session WHERE agent = ? AND key = ?", key.Agent, key.Session)
			if err != nil {
				return err
			}
			back += n
		}
		return nil
	})
	return back, err
}
