package revision

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// ErrNoFile is wrapped by the error for a name that fits no file that was changed.
var ErrNoFile = errors.New("no recorded call wrote or edited")

const (
	isAmong    = `id IN (SELECT value FROM json_each(?1))`
	endsLikeIt = `?1 IN (substr('/' || path, -length(?1)), substr(project || '/' || relative_path, -length(?1)))`
)

// findFile is stricter than other commands are about names, since what it finds may be written
// over something.
func findFile(tx *store.Tx, q Query) (file *activity.File, isNamed bool, err error) {
	files, err := changedFilesAt(tx, q.PathHere)
	isNamed = len(files) > 0
	if err == nil && !isNamed {
		inScope := q.Scope.SessionsIn("session_id") + " AND " + q.Scope.PlacesIn("place_id") + " AND " + q.Scope.Covers("m.at")
		files, err = changedFiles(tx, endsLikeIt, "/"+project.Clean(q.Name), inScope)
	}
	switch {
	case err != nil:
		return nil, false, err
	case len(files) == 0:
		where := ""
		if !q.Scope.IsEverything() {
			where = " within the filters"
		}
		return nil, false, fmt.Errorf("%w %s%s; what a shell command wrote is not recorded, and lore graph file finds a file by part of its name", ErrNoFile, q.Name, where)
	case len(files) > 1:
		return nil, false, ambiguous(q.Name, files)
	}
	files[0].Project = project.Name(files[0].ProjectPath)
	return &files[0], isNamed, nil
}

// changedFilesAt follows links only if it must, so that a file recorded by two paths can be named by either.
func changedFilesAt(tx *store.Tx, path string) ([]activity.File, error) {
	for _, paths := range []*samepath.Comparer{{OnlySpelling: true}, {}} {
		rows, err := activity.FilesAt(tx, paths, path)
		if err != nil {
			return nil, err
		}
		files, err := changedFiles(tx, isAmong, store.List(rows), "TRUE")
		if err != nil || len(files) > 0 {
			return files, err
		}
	}
	return nil, nil
}

func changedFiles(tx *store.Tx, fits, name, inScope string) ([]activity.File, error) {
	return store.All(tx, `SELECT DISTINCT project, relative_path FROM file f WHERE `+fits+` AND EXISTS (
			SELECT 1 FROM file_touch t CROSS JOIN message m ON m.id = message_id CROSS JOIN source ON source.id = source_id
			WHERE file_id = f.id AND t.action IN ('edit', 'write') AND outcome IN ('ok', 'pending') AND `+inScope+`) ORDER BY 1, 2`,
		func(f *activity.File) []any { return []any{&f.ProjectPath, &f.Path} }, name)
}

func ambiguous(name string, files []activity.File) error {
	const shown = 20
	var list strings.Builder
	for f := range slices.Values(files[:min(len(files), shown)]) {
		list.WriteString("\n  " + f.FullPath())
	}
	if len(files) > shown {
		fmt.Fprintf(&list, "\n  and %d more", len(files)-shown)
	}
	return fmt.Errorf("%s fits %d files; give more of its path, or its project:%s", name, len(files), list.String())
}
