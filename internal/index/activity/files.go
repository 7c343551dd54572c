package activity

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// A File is one file of a project, in whichever worktree it was touched.
type File struct {
	Path        string `json:"path"` // within the project, or in full if it is in none
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`
	Number      int    `json:"-"` // from 0, below [Files.Count]
}

// FullPath is the file's path in the project's main working tree.
func (f *File) FullPath() string { return project.Join(f.ProjectPath, f.Path) }

// Compare orders files by project and path.
func (f *File) Compare(other *File) int {
	return cmp.Or(strings.Compare(f.ProjectPath, other.ProjectPath), strings.Compare(f.Path, other.Path))
}

// Files are all the files of the store. Each has one *File, so pointers can be compared.
type Files struct {
	byRow  map[int64]*File
	byName map[[2]string]*File
}

// LoadFiles reads every file.
func LoadFiles(tx *store.Tx) (*Files, error) {
	files := &Files{map[int64]*File{}, map[[2]string]*File{}}
	var id int64
	var name [2]string
	err := tx.Each("SELECT id, project, relative_path FROM file", func(row store.Row) error {
		err := row.Scan(&id, &name[0], &name[1])
		file := files.byName[name]
		if file == nil {
			file = &File{name[1], project.Name(name[0]), name[0], len(files.byName)}
			files.byName[name] = file
		}
		files.byRow[id] = file
		return err
	})
	return files, err
}

// Count returns how many files there are.
func (f *Files) Count() int { return len(f.byName) }

// EachTouch visits each file that a session did read or change, with the step that counts.
func (f *Files) EachTouch(s *Session, visit func(*File, *Step)) {
	for step := range s.Calls() {
		for _, row := range step.Files {
			if file := f.byRow[row]; file != nil {
				visit(file, step)
			}
		}
	}
}

// Match returns the files that a name may mean, by the strictest reading that any fits:
// the path on this machine, the end of a path, a part of one, the base name. fits says
// which files there is any point in returning.
func (f *Files) Match(tx *store.Tx, name, pathHere string, fits func(*File) bool) (map[*File]bool, error) {
	name = norm.NFC.String(project.Clean(name))
	exact, err := FilesAt(tx, &samepath.Comparer{}, pathHere)
	if err != nil {
		return nil, err
	}
	found := map[*File]bool{}
	for _, row := range exact {
		if file := f.byRow[row]; file != nil && fits(file) {
			found[file] = true
		}
	}
	suffix, part, base := "/"+strings.TrimPrefix(name, "/"), strings.ToLower(name), "/"+path.Base(name)
	for _, matches := range []func(string) bool{
		func(p string) bool { return strings.HasSuffix(p, suffix) },
		func(p string) bool { return strings.Contains(strings.ToLower(p), part) },
		func(p string) bool { return strings.HasSuffix(p, base) },
	} {
		if len(found) > 0 {
			break
		}
		for _, file := range f.byName {
			if fits(file) && matches(norm.NFC.String(file.Project+"/"+file.Path)) {
				found[file] = true
			}
		}
	}
	return found, nil
}
