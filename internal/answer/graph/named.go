package graph

import (
	"maps"
	"slices"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// Named is the recorded files that a name may mean, and the sessions that touched them.
type Named struct {
	Files      []*activity.File // by project and path; none if the name fits nothing
	WasChanged bool             // by any session, within the filters or not

	all      *activity.Files
	sessions []int64
}

// FindNamed looks a path, or the end of one, up in all of history. The scope's project only chooses
// among several that fit.
func FindNamed(tx *store.Tx, in *scope.Scope, name string) (*Named, error) {
	all, err := activity.LoadFiles(tx)
	if err != nil {
		return nil, err
	}
	matched, err := all.Match(tx, name, name, func(*activity.File) bool { return true })
	if err != nil {
		return nil, err
	}
	files := slices.SortedFunc(maps.Keys(matched), (*activity.File).Compare)
	files = prefer(files, func(f *activity.File) bool { return f.FullPath() == name })
	files = prefer(files, func(f *activity.File) bool { return slices.Contains(in.Projects, f.ProjectPath) })
	n := &Named{Files: files, all: all}
	if n.IsAmbiguous() {
		return n, nil
	}
	for _, file := range files {
		if err := n.addSessions(tx, file); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// prefer keeps the files that fit, or all if none does.
func prefer(files []*activity.File, fits func(*activity.File) bool) []*activity.File {
	if !slices.ContainsFunc(files, fits) {
		return files
	}
	return slices.DeleteFunc(files, func(f *activity.File) bool { return !fits(f) })
}

// IsAmbiguous reports whether the name fits files at different paths. Nothing more is known of them then.
func (n *Named) IsAmbiguous() bool {
	return slices.ContainsFunc(n.Files, func(f *activity.File) bool { return f.FullPath() != n.Files[0].FullPath() })
}

func (n *Named) addSessions(tx *store.Tx, file *activity.File) error {
	return tx.Each(`SELECT session_id, max(t.action IN ('edit', 'write') AND outcome IN ('ok', 'pending'))
		FROM file f CROSS JOIN file_touch t ON file_id = f.id CROSS JOIN message m ON m.id = message_id CROSS JOIN source ON source.id = source_id
		WHERE project = ? AND relative_path = ? GROUP BY 1`, func(row store.Row) error {
		var session int64
		var hasChanged bool
		if err := row.Scan(&session, &hasChanged); err != nil {
			return err
		}
		n.sessions = append(n.sessions, session)
		n.WasChanged = n.WasChanged || hasChanged
		return nil
	}, file.ProjectPath, file.Path)
}

// Describe is [FindFileHistory] and [FindCooccurrence] in one pass over only the file's own sessions.
func (n *Named) Describe(tx *store.Tx, in *scope.Scope, sessions, neighbours top.Limit) (*FileHistory, *Cooccurrence, error) {
	t := newTouches(n.all)
	if err := activity.Each(tx, in.Only(n.sessions), t.add); err != nil {
		return nil, nil, err
	}
	matched := map[*activity.File]bool{}
	for _, file := range n.Files {
		matched[file] = true
	}
	h, err := t.history(tx, in, matched, sessions)
	if err != nil {
		return nil, nil, err
	}
	return h, t.cooccurrence(in, matched, neighbours), nil
}
