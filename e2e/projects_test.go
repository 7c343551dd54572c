//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
)

// repositoryOf tells which of the real history's three repositories a folder held, by names that lore does not go by.
func repositoryOf(folder string) string {
	switch {
	case strings.Contains(folder, "git-sync"), strings.Contains(folder, "gitsync"):
		return "git-sync"
	case strings.Contains(folder, "entire-graph"), strings.Contains(folder, "entire-sem"):
		return "entire-graph"
	case strings.HasSuffix(folder, "/tasks"):
		return "none"
	}
	return "cli"
}

func TestProjectsOfARealHistory(t *testing.T) {
	h := historyHome(t)
	var listing struct {
		Projects []struct {
			Name     string `json:"project"`
			Path     string `json:"project_path"`
			Sessions int
			Folders  []struct{ Path string }
		}
	}
	h.loreJSON(&listing, "project", "list")
	sessions := 0
	for _, p := range listing.Projects {
		sessions += p.Sessions
		// Every clone there is named after its repository, and no worktree is.
		if !slices.Contains(strings.Fields("cli git-sync gitsync entire-graph entire-sem tasks"), p.Name) {
			t.Errorf("the project %s is a worktree", p.Path)
		}
		for _, folder := range p.Folders {
			if repositoryOf(folder.Path) != repositoryOf(p.Path) {
				t.Errorf("%s was joined to %s", folder.Path, p.Path)
			}
		}
	}
	equal(h, "sessions", sessions, 211)
	equal(h, "projects", len(listing.Projects), 14)
}
