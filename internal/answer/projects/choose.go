package projects

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lore/internal/index/atlas"
	"lore/internal/index/scope"
	"lore/internal/store"
)

// find returns the path of the one known project that a filter names.
func find(tx *store.Tx, name scope.Filter) (string, error) {
	known, err := scope.AllProjects(tx)
	if err != nil {
		return "", err
	}
	for _, look := range []func(*store.Tx) ([]string, error){name.FindProjects, name.FindVisited} {
		paths, err := look(tx)
		switch {
		case err != nil:
			return "", err
		case len(paths) > 1:
			return "", fmt.Errorf("%q names several projects; give one by its path: %s", name.Project, strings.Join(paths, ", "))
		case len(paths) == 1 && slices.Contains(known, paths[0]):
			return paths[0], nil
		}
	}
	return "", fmt.Errorf("no project is named %q; lore project list shows them", name.Project)
}

// A Change is the choices that a request comes to.
type Change struct {
	Choices []atlas.Choice
	touched []string // a folder or an identity of each project that it may leave
}

// Merging returns the change that merges one project into another. It has no choices if they are one already.
func Merging(tx *store.Tx, drawn *atlas.Atlas, from, into scope.Filter, now time.Time) (Change, error) {
	fromPath, err := find(tx, from)
	if err != nil {
		return Change{}, err
	}
	intoPath, err := find(tx, into)
	if err != nil {
		return Change{}, err
	}
	change := Change{touched: []string{intoPath}}
	if fromPath != intoPath {
		change.Choices = []atlas.Choice{drawn.Merging(fromPath, intoPath, now)}
	}
	return change, nil
}

// Splitting returns the change that parts a folder from its project. A project stands for its main folder.
func Splitting(tx *store.Tx, drawn *atlas.Atlas, name scope.Filter, now time.Time) (Change, error) {
	folders, err := name.FindFolders(tx)
	if err != nil {
		return Change{}, err
	}
	if len(folders) > 1 {
		return Change{}, fmt.Errorf("%q names several folders; give one by its path: %s", name.Project, strings.Join(folders, ", "))
	}
	if len(folders) == 0 {
		path, err := find(tx, name)
		if err != nil {
			return Change{}, err
		}
		folders = []string{path}
	}
	change := Change{Choices: drawn.Splitting(folders[0], now), touched: drawn.Relatives(folders[0])}
	if len(change.Choices) == 0 {
		return Change{}, fmt.Errorf("%s is not joined to another clone, so there is nothing to split; to split off a worktree or a subfolder, give its path", folders[0])
	}
	return change, nil
}

// Result returns the projects that a change has left, once it is stored.
func (c Change) Result(tx *store.Tx) (Listing, error) {
	var paths []string
	for _, alias := range c.touched {
		found, err := store.Column[string](tx, "SELECT project FROM project_folder WHERE path = ?1 UNION SELECT project FROM project_identity WHERE identity = ?1", alias)
		if err != nil {
			return Listing{}, err
		}
		paths = append(paths, found...)
	}
	return List(tx, paths...)
}
