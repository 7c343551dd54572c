package service

import (
	"cmp"
	"path"
	"strings"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
)

// Labels are the short names of the stored projects, by their paths.
type Labels map[string]string

// Of names a project, the same way in every output.
func (l Labels) Of(path string) string { return cmp.Or(l[path], project.Name(path)) }

// Label names a project, once the call has read the store.
func (c *Call) Label(path string) string { return c.labels.Of(path) }

func (c *Call) loadLabels(tx *store.Tx) error {
	paths, err := scope.AllProjects(tx)
	c.labels = labelProjects(paths)
	return err
}

// labelProjects names each project by its base name, and by more of its path where
// two of them share one.
func labelProjects(paths []string) Labels {
	byName := map[string]map[string]bool{}
	for _, p := range paths {
		name := project.Name(p)
		if byName[name] == nil {
			byName[name] = map[string]bool{}
		}
		byName[name][p] = true
	}
	labels := Labels{"": "(no project)"}
	for name, namesakes := range byName {
		for p := range namesakes {
			if p != "" {
				labels[p] = distinctSuffix(p, name, namesakes)
			}
		}
	}
	return labels
}

func distinctSuffix(p, suffix string, others map[string]bool) string {
	for other := range others {
		for other != p && strings.HasSuffix(other, "/"+suffix) {
			parent := strings.TrimSuffix(strings.TrimSuffix(p, suffix), "/")
			if parent == "" {
				return p
			}
			suffix = path.Base(parent) + "/" + suffix
		}
	}
	return suffix
}
