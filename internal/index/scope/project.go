package scope

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"lore/internal/index/atlas"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// ResolveNames is [Filter.Resolve] that only looks up the filter's project, for a caller that picks sessions
// by [Scope.Projects] itself. Its time does not grow with their number.
func (f Filter) ResolveNames(tx *store.Tx) (*Scope, error) {
	s := f.unresolved()
	_, err := s.nameProjects(tx)
	return s, err
}

func (s *Scope) nameProjects(tx *store.Tx) (isNoted bool, err error) {
	known, err := loadAliases(tx)
	if err != nil {
		return false, err
	}
	s.Projects, err = s.Filter.findWithSessions(tx, known)
	if err != nil {
		return false, err
	}
	s.Aliases = known.of(s.Projects)
	return s.findNoted(tx)
}

func (s *Scope) resolveProject(tx *store.Tx) error {
	f := s.Filter
	isNoted, err := s.nameProjects(tx) // a project may have notes and no history
	if err != nil {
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
	switch {
	case isNoted && len(ids) == 0:
		s.Sessions = map[int64]bool{}
	case f.Project == "." && len(s.Projects) > 0:
		s.narrow(&s.Sessions, ids, "this project, %q, has no history; lore report --by project lists those that have", s.Projects[0])
	default:
		s.narrow(&s.Sessions, ids, "no project is named %q; lore report --by project lists them", f.Project)
	}
	return nil
}

// AllProjects returns the path of every project that was worked in.
func AllProjects(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx, "SELECT project FROM workdir UNION SELECT project FROM project_identity")
}

// AllClones returns every folder of those projects that is not a worktree.
func AllClones(tx *store.Tx) ([]string, error) {
	return store.Column[string](tx, "SELECT path FROM project_folder WHERE NOT is_link AND (role <> ? OR path = project)", atlas.RoleWorktree)
}

// InUse returns the projects and the agents that have sessions, in order.
func InUse(tx *store.Tx) (projects, agents []string, err error) {
	projects, err = store.Column[string](tx, "SELECT DISTINCT project FROM session WHERE project <> '' ORDER BY 1")
	if err != nil {
		return nil, nil, err
	}
	agents, err = store.Column[string](tx, "SELECT DISTINCT agent FROM session ORDER BY 1")
	return projects, agents, err
}

// FindProjects returns the paths of the projects that the filter names, by any of their folders, names
// or remotes. A path always names one, though it may have no history.
func (f Filter) FindProjects(tx *store.Tx) ([]string, error) {
	known, err := loadAliases(tx)
	if err != nil {
		return nil, err
	}
	return f.findWithSessions(tx, known)
}

// FindVisited is [Filter.FindProjects] that also finds a project which sessions only went into.
func (f Filter) FindVisited(tx *store.Tx) ([]string, error) {
	known, err := loadAliases(tx)
	if err != nil {
		return nil, err
	}
	return f.orItsPath(f.findAmong(known)), nil
}

func (f Filter) findWithSessions(tx *store.Tx, known aliases) ([]string, error) {
	hasSessions := map[string]bool{}
	for _, a := range known {
		if _, isKnown := hasSessions[a.project]; isKnown {
			continue
		}
		has, err := store.Value[bool](tx, "SELECT 1 FROM session WHERE project = ? LIMIT 1", a.project)
		if err != nil {
			return nil, err
		}
		hasSessions[a.project] = has
	}
	inUse := slices.DeleteFunc(slices.Clone(known), func(a alias) bool { return !hasSessions[a.project] })
	return f.orItsPath(f.findAmong(inUse)), nil
}

func (f Filter) orItsPath(projects []string) []string {
	if len(projects) == 0 && f.IsPath() {
		return []string{f.Repository()}
	}
	return projects
}

// findAmong tries the strictest reading first.
func (f Filter) findAmong(known aliases) []string {
	paths := f.Comparer()
	name, path, remote := project.Clean(f.Project), project.Clean(f.ProjectPath), project.TypedRemote(f.Project)
	isName := !samepath.IsAbs(name)
	repository := sync.OnceValue(func() string {
		if !f.IsPath() {
			return ""
		}
		return f.Repository()
	})
	remoteHere := sync.OnceValue(func() string {
		if f.OnlyStored {
			return ""
		}
		clone, _ := project.ReadClone(repository())
		return clone.Remote
	})
	for _, matches := range []func(alias) bool{
		func(a alias) bool { return a.project == name || a.endsWith(name) },
		func(a alias) bool { return a.isFolder() && (a.value == path || a.value == name) },
		func(a alias) bool { return a.kind == isIdentity && (a.value == remote || a.value == f.Project) },
		func(a alias) bool { return isName && samepath.EndsWith(a.project, name) },
		func(a alias) bool {
			return isName && (a.kind == isClone || a.kind == isIdentity) && samepath.EndsWith(a.value, name)
		},
		func(a alias) bool { return a.isFolder() && paths.Same(a.value, path) },
		func(a alias) bool { return a.isFolder() && repository() != "" && paths.Same(a.value, repository()) },
		func(a alias) bool { return a.kind == isIdentity && a.value == remoteHere() },
		func(a alias) bool { return isName && a.kind == isWorktree && samepath.EndsWith(a.value, name) },
		func(a alias) bool {
			return a.kind == wasClone && (paths.Same(a.value, path) || isName && samepath.EndsWith(a.value, name))
		},
	} {
		found := map[string]bool{}
		for _, a := range known {
			if matches(a) {
				found[a.project] = true
			}
		}
		if len(found) > 0 {
			return slices.Sorted(maps.Keys(found))
		}
	}
	return nil
}

// FindPart returns the clones or worktrees that the filter names, if it names those and not their
// project as a whole: by its main folder or its remote.
func (f Filter) FindPart(tx *store.Tx, projectPath string) ([]string, error) {
	known, err := loadAliases(tx)
	if err != nil {
		return nil, err
	}
	remote := project.TypedRemote(f.Project)
	namesRemote := slices.ContainsFunc(known, func(a alias) bool {
		return a.project == projectPath && a.kind == isIdentity && (a.value == remote || samepath.EndsWith(a.value, f.Project))
	})
	if namesRemote {
		return nil, nil
	}
	folders, err := f.FindFolders(tx)
	if err != nil {
		return nil, err
	}
	if len(folders) == 0 && f.IsPath() {
		folders = []string{f.Repository()} // no session began there
	}
	paths := f.Comparer()
	for i, folder := range folders {
		checkout, err := store.Value[string](tx, "SELECT checkout FROM workdir WHERE path = ?", folder)
		if err != nil {
			return nil, err
		}
		folders[i] = cmp.Or(checkout, folder)
		if paths.Same(folders[i], projectPath) {
			return nil, nil
		}
	}
	return slices.Compact(folders), nil
}

// FindFolders returns the known folders that the filter names by a path, or by the end of one. A
// project's main folder comes before others of its name.
func (f Filter) FindFolders(tx *store.Tx) ([]string, error) {
	known, err := loadAliases(tx)
	if err != nil {
		return nil, err
	}
	paths := f.Comparer()
	name, path := project.Clean(f.Project), project.Clean(f.ProjectPath)
	hasName := func(a alias) bool { return !samepath.IsAbs(name) && samepath.EndsWith(a.value, name) }
	for _, matches := range []func(alias) bool{
		func(a alias) bool { return f.IsPath() && paths.Same(a.value, path) },
		func(a alias) bool { return hasName(a) && a.value == a.project },
		func(a alias) bool { return hasName(a) && a.kind == isClone },
		func(a alias) bool { return hasName(a) && a.kind == isWorktree },
	} {
		found := map[string]string{}
		for _, a := range known {
			if a.isFolder() && matches(a) {
				found[paths.Identity(a.value)] = a.value
			}
		}
		if len(found) > 0 {
			return slices.Sorted(maps.Values(found)), nil
		}
	}
	return nil, nil
}

// Comparer returns what compares the filter's paths with those of the history.
func (f Filter) Comparer() *samepath.Comparer { return &samepath.Comparer{OnlySpelling: f.OnlyStored} }

// IsPath reports whether the project is given by a path, and not by a name or a URL.
func (f Filter) IsPath() bool {
	if project.NormalRemote(f.Project) != "" {
		return false
	}
	return strings.ContainsAny(f.Project, `/\`) || slices.Contains([]string{".", "..", "~"}, f.Project) || strings.HasPrefix(f.Project, "$")
}

// Repository returns the top of the clone that the filter's path lies in, or else the path.
func (f Filter) Repository() string {
	path := project.Clean(f.ProjectPath)
	if f.OnlyStored {
		return path
	}
	resolved := f.Comparer().Resolve(path)
	// A remote that names no project is not a deleted folder of this one.
	if _, err := os.Stat(resolved); err != nil && project.TypedRemote(f.Project) != "" {
		return path
	}
	for _, spelling := range []string{resolved, path} {
		if home, ok := project.FromGit(spelling, ""); ok {
			return home.Project
		}
	}
	return path
}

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
		return slices.Contains(s.Aliases.Folders, path) || s.notedPaths[path]
	}
	return slices.ContainsFunc(s.Aliases.Names, func(alias string) bool { return samepath.SameName(alias, name) })
}

// findNoted finds the spellings of the scope's folders that only notes have, and reports whether
// any note is of them.
func (s *Scope) findNoted(tx *store.Tx) (isNoted bool, err error) {
	paths := s.Filter.Comparer()
	folders := s.Aliases.Folders
	if s.Filter.IsPath() { // it may be a clone in which no session has begun yet
		folders = append(slices.Clip(folders), s.Filter.Repository())
	}
	s.notedPaths = map[string]bool{}
	err = tx.Each("SELECT DISTINCT project_name, project_path FROM note", func(row store.Row) error {
		var name, path string
		err := row.Scan(&name, &path)
		s.notedPaths[path] = slices.ContainsFunc(folders, func(folder string) bool { return paths.Same(folder, path) })
		isNoted = isNoted || s.notedPaths[path] || samepath.SameName(name, s.Filter.Project)
		return err
	})
	return isNoted, err
}
