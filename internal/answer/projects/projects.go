// Package projects lists the projects with their folders, and works out what merging or splitting them takes.
package projects

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/index/atlas"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
)

// A Project is a repository, or a folder that is in none.
type Project struct {
	Name string `json:"project"`
	Path string `json:"project_path"`

	// Identity is its remote, else "root:" and its root commit. It is null if neither is known.
	Identity        *string  `json:"identity"`
	OtherIdentities []string `json:"other_identities"` // from before it moved, or was merged

	Sessions   int            `json:"sessions"`
	LastActive scope.Instant  `json:"last_active"`
	Folders    []atlas.Folder `json:"folders"` // the main one first, then clones, then worktrees
}

// A Listing is projects, last active first.
type Listing struct {
	Projects []Project `json:"projects"`
}

// List returns the projects at some paths, or with none given, all that have sessions.
func List(tx *store.Tx, paths ...string) (Listing, error) {
	byPath := map[string]*Project{}
	add := func(path string) {
		byPath[path] = &Project{Name: project.Name(path), Path: path, OtherIdentities: []string{}, Folders: []atlas.Folder{}}
	}
	for _, path := range paths {
		add(path)
	}
	err := tx.Each("SELECT project, sum(messages > 0), max(ended_at) FROM session WHERE project <> '' GROUP BY project", func(row store.Row) error {
		var counted Project
		err := row.Scan(&counted.Path, &counted.Sessions, &counted.LastActive)
		if len(paths) == 0 {
			add(counted.Path)
		}
		if p := byPath[counted.Path]; p != nil {
			p.Sessions, p.LastActive = counted.Sessions, counted.LastActive
		}
		return err
	})
	if err != nil {
		return Listing{}, err
	}
	if err := addAliases(tx, byPath); err != nil {
		return Listing{}, err
	}
	listing := Listing{Projects: []Project{}}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		listing.Projects = append(listing.Projects, *byPath[path])
	}
	slices.SortStableFunc(listing.Projects, func(a, b Project) int { return cmp.Compare(b.LastActive, a.LastActive) })
	return listing, nil
}

func addAliases(tx *store.Tx, byPath map[string]*Project) error {
	identities, err := atlas.Identities(tx)
	if err != nil {
		return err
	}
	for _, i := range identities {
		switch p := byPath[i.Project]; {
		case p == nil:
		case i.IsMain:
			p.Identity = &i.Identity
		default:
			p.OtherIdentities = append(p.OtherIdentities, i.Identity)
		}
	}
	folders, err := atlas.Folders(tx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(folders, func(a, b atlas.Folder) int { return cmp.Compare(placeInList(a), placeInList(b)) })
	for _, f := range folders {
		if p := byPath[f.Project]; p != nil && !f.IsLink {
			p.Folders = append(p.Folders, f)
		}
	}
	return nil
}

func placeInList(f atlas.Folder) int {
	switch {
	case f.Path == f.Project:
		return 0
	case f.Role != atlas.RoleWorktree:
		return 1
	}
	return 2
}
