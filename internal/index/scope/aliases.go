package scope

import (
	"slices"
	"strings"

	"lore/internal/index/atlas"
	"lore/internal/store"
	"lore/internal/system/project"
)

// An alias is something by which a project may be named.
type alias struct {
	value   string
	project string
	kind    aliasKind
}

type aliasKind string

const (
	isClone    aliasKind = "clone" // or a folder that is in no repository
	isWorktree aliasKind = "worktree"
	isWorkdir  aliasKind = "workdir"
	isIdentity aliasKind = "identity"
	wasClone   aliasKind = "former" // a folder that has held other repositories too
)

func (a alias) isFolder() bool {
	return a.kind == isClone || a.kind == isWorktree || a.kind == isWorkdir
}

// endsWith reports whether a name is the end of a project's path, of one of its clones, or of its remote.
// The last part of a remote is not enough, since a fork has it too.
func (a alias) endsWith(name string) bool {
	if strings.HasSuffix(a.project, "/"+name) {
		return true
	}
	counts := a.kind == isClone || a.kind == isIdentity && strings.Contains(name, "/")
	return counts && strings.HasSuffix(a.value, "/"+name)
}

type aliases []alias

func loadAliases(tx *store.Tx) (aliases, error) {
	return store.All(tx, `SELECT path, project, iif(role = ?, ?, ?) FROM project_folder
		UNION ALL SELECT path, project, ? FROM workdir
		UNION ALL SELECT identity, project, ? FROM project_identity
		UNION ALL SELECT DISTINCT dir, project, ? FROM source_project CROSS JOIN source ON source.id = source_id`,
		func(a *alias) []any { return []any{&a.value, &a.project, &a.kind} }, atlas.RoleWorktree, isWorktree, isClone, isWorkdir, isIdentity, wasClone)
}

// Aliases are all that some projects go by.
type Aliases struct {
	Clones  []string // the projects' paths, then their other folders that are not worktrees
	Folders []string // those, their worktrees and every working directory in them
	Remotes []string

	// Names are those of the clones and the remotes, but for any that is the name of another project.
	Names []string
}

func (known aliases) of(projects []string) Aliases {
	found := Aliases{Clones: slices.Clone(projects), Folders: slices.Clone(projects)}
	isTaken := map[string]bool{}
	for _, a := range known {
		switch {
		case !slices.Contains(projects, a.project):
			isTaken[project.Name(a.project)] = true
		case a.kind == isIdentity && atlas.IsRemote(a.value):
			found.Remotes = append(found.Remotes, a.value)
		case a.kind == isClone && a.value != a.project:
			found.Clones = append(found.Clones, a.value)
			found.Folders = append(found.Folders, a.value)
		case a.isFolder():
			found.Folders = append(found.Folders, a.value)
		}
	}
	for _, path := range slices.Concat(found.Clones, found.Remotes) {
		name := project.Name(path)
		if !slices.Contains(found.Names, name) && (!isTaken[name] || slices.Contains(projects, path) || slices.Contains(found.Remotes, path)) {
			found.Names = append(found.Names, name)
		}
	}
	return found
}

// ProjectOf returns the project of a clone on this machine, which may be new to the history.
func ProjectOf(tx *store.Tx, clone string) (string, error) {
	onDisk, _ := project.ReadClone(clone)
	return store.Value[string](tx, `SELECT coalesce((SELECT project FROM project_folder WHERE path = ?1),
		(SELECT project FROM project_identity WHERE identity = ?2), ?1)`, clone, onDisk.Remote)
}
