package scope

import (
	"maps"
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

func (s *Scope) resolveProject(tx *store.Tx) (err error) {
	f := s.Filter
	if s.Projects, err = f.FindProjects(tx); err != nil {
		return err
	}
	var ids []int64
	for _, p := range s.Projects {
		more, err := store.Column[int64](tx, "SELECT id FROM session WHERE project = ?", p)
		if err != nil {
			return err
		}
		ids = append(ids, more...)
	}
	// A project may have notes and no history.
	isNoted, err := s.findNoted(tx)
	switch {
	case isNoted && len(ids) == 0:
		s.Sessions = map[int64]bool{}
	case f.Project == "." && len(s.Projects) > 0:
		s.narrow(&s.Sessions, ids, "this project, %q, has no history; lore report --by project lists those that have", s.Projects[0])
	default:
		s.narrow(&s.Sessions, ids, "no project is named %q; lore report --by project lists them", f.Project)
	}
	return err
}

// AllProjects returns the path of every project that was worked in.
func AllProjects(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx, "SELECT DISTINCT project FROM workdir")
}

// InUse returns the projects and the agents that have sessions, in order.
func InUse(tx *store.Tx) (projects, agents []string, err error) {
	if projects, err = store.Column[string](tx, "SELECT DISTINCT project FROM session WHERE project <> '' ORDER BY 1"); err == nil {
		agents, err = store.Column[string](tx, "SELECT DISTINCT agent FROM session ORDER BY 1")
	}
	return projects, agents, err
}

// FindProjects returns the paths of the projects that the filter names, trying the strictest reading
// first, and with every spelling that the history has of each. A path always names one, though it
// may have no history.
func (f Filter) FindProjects(tx *store.Tx) ([]string, error) {
	return f.findAmong(tx, "EXISTS (SELECT 1 FROM session WHERE project = workdir.project)")
}

// FindVisited is [Filter.FindProjects] that also finds a project which sessions only went into.
func (f Filter) FindVisited(tx *store.Tx) ([]string, error) { return f.findAmong(tx, "TRUE") }

func (f Filter) findAmong(tx *store.Tx, condition string) ([]string, error) {
	type workdir struct{ path, checkout, project string }
	dirs, err := store.All(tx, "SELECT path, checkout, project FROM workdir WHERE "+condition,
		func(d *workdir) []any { return []any{&d.path, &d.checkout, &d.project} })
	if err != nil {
		return nil, err
	}
	paths := f.Comparer()
	name, path := project.Clean(f.Project), project.Clean(f.ProjectPath)
	var onDisk []string
	if f.IsPath() {
		onDisk = []string{f.Repository()}
	}
	for _, matches := range []func(workdir) bool{
		func(d workdir) bool { return d.project == name || strings.HasSuffix(d.project, "/"+name) },
		func(d workdir) bool {
			return d.project == path || d.checkout == path || d.path == path || d.path == name
		},
		func(d workdir) bool { return slices.Contains(onDisk, d.project) },
		func(d workdir) bool { return onDisk != nil && paths.Same(d.project, onDisk[0]) },
		func(d workdir) bool { return paths.Same(d.checkout, path) || paths.Same(d.path, path) },
		func(d workdir) bool { return !samepath.IsAbs(name) && samepath.EndsWith(d.project, name) },
	} {
		found := map[string]bool{}
		for _, d := range dirs {
			if matches(d) {
				found[paths.Identity(d.project)] = true
			}
		}
		if len(found) == 0 {
			continue
		}
		projects := map[string]bool{}
		for _, d := range dirs {
			if found[paths.Identity(d.project)] {
				projects[d.project] = true
			}
		}
		return slices.Sorted(maps.Keys(projects)), nil
	}
	return onDisk, nil
}

// Comparer returns what compares the filter's paths with those of the history.
func (f Filter) Comparer() *samepath.Comparer { return &samepath.Comparer{OnlySpelling: f.OnlyStored} }

// IsPath reports whether the project is given by a path, and not by a name.
func (f Filter) IsPath() bool {
	return strings.ContainsAny(f.Project, `/\`) || slices.Contains([]string{".", "..", "~"}, f.Project) || strings.HasPrefix(f.Project, "$")
}

// Repository returns the top of the repository that the filter's path lies in, or else the path.
func (f Filter) Repository() string {
	path := project.Clean(f.ProjectPath)
	if f.OnlyStored {
		return path
	}
	for _, spelling := range []string{path, f.Comparer().Resolve(path)} {
		if home, ok := project.FromGit(spelling, ""); ok {
			return home.Project
		}
	}
	return path
}

// HasOneProject reports whether the filter names a single project, however many spellings it has.
func (s *Scope) HasOneProject() bool { return s.Filter.Comparer().AreOne(s.Projects) }

// HasWritten reports whether the scope includes something that a person wrote down, by what
// that says of itself. It belongs to no agent or branch. Its project goes by path if it has
// one, and else by name.
func (s *Scope) HasWritten(projectName, projectPath, session string, at int64) bool {
	f := &s.Filter
	inSession := f.Session == "" || session != "" && (strings.HasPrefix(session, f.Session) || strings.HasPrefix(f.Session, session))
	return !s.WithoutWritten && f.Agent == "" && f.Branch == "" && s.HasTime(at) && inSession && s.hasWrittenProject(projectName, projectPath)
}

func (s *Scope) hasWrittenProject(name, path string) bool {
	if s.Filter.Project == "" || samepath.SameName(name, s.Filter.Project) {
		return true
	}
	if path != "" {
		return slices.Contains(s.Projects, path) || s.notedPaths[path]
	}
	return name != "" && slices.ContainsFunc(s.Projects, func(p string) bool { return samepath.SameName(project.Name(p), name) })
}

// findNoted finds the spellings of the scope's projects that only notes have, and reports whether
// any note is of them.
func (s *Scope) findNoted(tx *store.Tx) (isNoted bool, err error) {
	paths := s.Filter.Comparer()
	s.notedPaths = map[string]bool{}
	err = tx.Each("SELECT DISTINCT project_name, project_path FROM note", func(row store.Row) error {
		var name, path string
		err := row.Scan(&name, &path)
		s.notedPaths[path] = slices.ContainsFunc(s.Projects, func(p string) bool { return paths.Same(p, path) })
		isNoted = isNoted || s.notedPaths[path] || samepath.SameName(name, s.Filter.Project)
		return err
	})
	return isNoted, err
}
