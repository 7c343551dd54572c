package activity

import (
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// FilesAt returns the rows of the files that a path names, under any spelling of it. The same file
// in another worktree counts, since it has the same project and relative path.
func FilesAt(tx *store.Tx, paths *samepath.Comparer, typed string) ([]int64, error) {
	type root struct{ project, folder string }
	roots, err := store.All(tx, "SELECT project, path FROM project_folder UNION SELECT project, project FROM project_folder",
		func(r *root) []any { return []any{&r.project, &r.folder} })
	if err != nil {
		return nil, err
	}
	isMeant := map[string]bool{}
	for _, r := range roots {
		if relative, ok := paths.Within(typed, r.folder); ok {
			isMeant[samepath.Key(project.Join(r.project, relative))] = true
		}
	}
	type row struct {
		id   int64
		path string
		File
	}
	name := "/" + path.Base(project.Clean(typed))
	namesakes, err := store.All(tx, `SELECT id, path, project, relative_path FROM file
		WHERE substr('/' || path, -length(?1)) = ?1 COLLATE NOCASE OR substr('/' || path, -length(?2)) = ?2 COLLATE NOCASE`,
		func(r *row) []any { return []any{&r.id, &r.path, &r.ProjectPath, &r.Path} }, norm.NFC.String(name), norm.NFD.String(name))
	if err != nil {
		return nil, err
	}
	for _, r := range namesakes {
		if paths.Same(r.path, typed) {
			isMeant[samepath.Key(r.FullPath())] = true
		}
	}
	var rows []int64
	for r := range slices.Values(namesakes) {
		if isMeant[samepath.Key(r.FullPath())] {
			rows = append(rows, r.id)
		}
	}
	return rows, nil
}
