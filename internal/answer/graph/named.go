package graph

import (
	"maps"
	"slices"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// Named is the recorded files that a name may mean.
type Named struct {
	Files      []*activity.File // by project and path; none if the name fits nothing
	WasChanged bool             // by any session, within the filters or not

	all *activity.Files
}

// touchesOfFile is the calls on the file with a project and a path, in all worktrees.
const touchesOfFile = `FROM file f CROSS JOIN file_touch t ON file_id = f.id CROSS JOIN message m ON m.id = message_id
	CROSS JOIN source ON source.id = source_id WHERE project = ? AND relative_path = ?`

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
		wasChanged, err := store.Value[bool](tx, "SELECT EXISTS (SELECT 1 "+touchesOfFile+
			" AND t.action IN ('edit', 'write') AND outcome IN ('ok', 'pending'))", file.ProjectPath, file.Path)
		if err != nil {
			return nil, err
		}
		n.WasChanged = n.WasChanged || wasChanged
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

// Describe is [FindFileHistory] and [FindCooccurrence] in one pass over only the file's own sessions.
func (n *Named) Describe(tx *store.Tx, in *scope.Scope, sessions, neighbours top.Limit) (*FileHistory, *Cooccurrence, error) {
	matched := map[*activity.File]bool{}
	var rows []int64
	for _, file := range n.Files {
		touchers, err := store.Column[int64](tx, "SELECT DISTINCT session_id "+touchesOfFile, file.ProjectPath, file.Path)
		if err != nil {
			return nil, nil, err
		}
		matched[file] = true
		rows = append(rows, touchers...)
	}
	t := newTouches(n.all)
	if err := activity.Each(tx, in.Only(rows), t.add); err != nil {
		return nil, nil, err
	}
	h, err := t.history(tx, in, matched, sessions)
	if err != nil {
		return nil, nil, err
	}
	return h, t.cooccurrence(in, matched, neighbours), nil
}
