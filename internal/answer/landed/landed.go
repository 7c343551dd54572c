// Package landed owns what became of the lines that sessions wrote: whether they were committed, by
// anyone, and whether they still stand.
//
// It needs the project's repository on this machine. The commits of all its branches are read once
// into fingerprints, and cached (history.go, cache.go). Each piece of an edit is then looked for among
// those that came after it (fate.go). That is much cheaper than blaming every file, and it sees work
// on a branch that is not checked out. It runs git, so no hook may ask.
package landed

import (
	"context"
	"maps"
	"slices"
	"time"

	"lore/internal/index/edits"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/system/project"
)

// Lines counts added lines. Blank ones and lone brackets are left out, as are those that their own
// session took out again.
type Lines struct {
	Added       int `json:"added_lines"`
	Committed   int `json:"committed_lines"`
	Standing    int `json:"standing_lines"`    // of the committed
	Uncommitted int `json:"uncommitted_lines"` // but still in the working tree
}

// Add counts more.
func (l *Lines) Add(more Lines) {
	l.Added += more.Added
	l.Committed += more.Committed
	l.Standing += more.Standing
	l.Uncommitted += more.Uncommitted
}

// A Work is one session's lines, with the commits that first held them.
type Work struct {
	Lines
	Commits []*Commit // the oldest first

	isElsewhere bool // it was done in a clone that is not on this machine
}

// HasLanded reports whether much of the work was committed. Review may have changed the rest.
func (w *Work) HasLanded() bool { return w != nil && 3*w.Committed >= w.Added }

// IsLost reports whether next to none of the work is in a commit or in the working tree.
func (w *Work) IsLost() bool { return w != nil && 10*(w.Committed+w.Uncommitted) < w.Added }

// A Commit holds some of a session's lines.
type Commit struct {
	git.Commit
	Lines int
}

// A Survey is what became of the work in a scope.
type Survey struct {
	// BySession lacks a session that added no line, and one of which git cannot say.
	BySession map[int64]*Work

	// Clones are the repositories on this machine, by project.
	Clones map[string][]string

	// IsUnfinished says that reading commits took too long. The next survey goes on from there.
	IsUnfinished bool
}

// budget is how long one survey may have git read commits.
const budget = 5 * time.Second

// Places are the folders that a survey goes by.
type Places struct {
	State string // lore's own
	Clone string // the repository that the question is asked in, or ""; no session need have worked there
}

// Of surveys a scope.
func Of(tx *store.Tx, in *scope.Scope, places Places) (*Survey, error) {
	survey := &Survey{BySession: map[int64]*Work{}}
	clones, err := ClonesAtHand(tx, places.Clone)
	if err != nil || len(clones) == 0 {
		return survey, err
	}
	survey.Clones = clones
	files, err := edits.Files(tx)
	if err != nil {
		return nil, err
	}
	byProject, err := editsWithin(tx, in, files, clones)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), budget)
	defer cancel()
	isUnknown := map[int64]bool{}
	for _, path := range slices.Sorted(maps.Keys(byProject)) {
		list := byProject[path]
		h := readHistory(ctx, clones[path], list[0].Time, places.State)
		survey.IsUnfinished = survey.IsUnfinished || h.isUnfinished
		for _, e := range list {
			isUnknown[e.Session] = isUnknown[e.Session] || e.Time < h.since
		}
		rivals, err := laterEdits(tx, in, list, files)
		if err != nil {
			return nil, err
		}
		follow(h, piecesOf(list, files), rivalsOf(rivals, files), survey.BySession)
	}
	maps.DeleteFunc(survey.BySession, func(session int64, w *Work) bool {
		// Another machine's clone may hold commits that were never pushed.
		return isUnknown[session] || w.Added == 0 || w.isElsewhere && !w.HasLanded()
	})
	return survey, nil
}

// ClonesAtHand returns the repositories on this machine, by project.
func ClonesAtHand(tx *store.Tx, here string) (map[string][]string, error) {
	clones := map[string][]string{}
	err := tx.Each("SELECT project, path FROM project_folder WHERE role <> 'worktree' AND NOT is_link ORDER BY path <> project, path", func(row store.Row) error {
		var owner, path string
		err := row.Scan(&owner, &path)
		if _, isHere := project.ReadClone(path); isHere {
			clones[owner] = append(clones[owner], path)
		}
		return err
	})
	if err != nil || here == "" {
		return clones, err
	}
	owner, err := scope.ProjectOf(tx, here)
	if !slices.Contains(clones[owner], here) {
		clones[owner] = append(clones[owner], here)
	}
	return clones, err
}

// laterEdits returns all edits of the same files as a scope's, from its first on, in any worktree.
func laterEdits(tx *store.Tx, in *scope.Scope, within []*edits.Edit, files map[int64]*edits.File) ([]*edits.Edit, error) {
	if in.IsEverything() {
		return within, nil
	}
	isEdited := map[string]bool{}
	for _, e := range within {
		isEdited[files[e.File].Relative] = true
	}
	var rows []int64
	for row, file := range files {
		if isEdited[file.Relative] && file.Project == files[within[0].File].Project {
			rows = append(rows, row)
		}
	}
	return edits.OfFiles(tx, rows, new(scope.Scope).During(scope.Period{From: time.UnixMilli(within[0].Time)}))
}

// editsWithin returns a scope's edits of the projects that have clones, the oldest first. One with no
// time cannot be set against commits.
func editsWithin(tx *store.Tx, in *scope.Scope, files map[int64]*edits.File, clones map[string][]string) (map[string][]*edits.Edit, error) {
	var rows []int64
	for row, file := range files {
		if clones[file.Project] != nil {
			rows = append(rows, row)
		}
	}
	all, err := edits.OfFiles(tx, rows, in)
	byProject := map[string][]*edits.Edit{}
	for _, e := range all {
		if owner := files[e.File].Project; e.Time > 0 {
			byProject[owner] = append(byProject[owner], e)
		}
	}
	return byProject, err
}
