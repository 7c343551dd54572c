package atlas

import (
	"strings"

	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// A Locator places files among the folders of projects.
type Locator struct{ folders map[string]Folder }

// NewLocator returns a Locator of an atlas's folders.
func NewLocator(folders []Folder) Locator {
	l := Locator{map[string]Folder{}}
	for _, f := range folders {
		l.folders[samepath.Key(f.Path)] = f
	}
	return l
}

// Folder returns the folder at a path, under any spelling.
func (l Locator) Folder(path string) (Folder, bool) {
	f, ok := l.folders[samepath.Key(path)]
	return f, ok
}

// File returns a file's project and its path within a checkout of that. Outside every project they
// are "" and the path itself.
func (l Locator) File(file string) (owner, relative string) {
	key := samepath.Key(file)
	layout, inWorktree := project.ByLayout(file)
	var best Folder
	var bestKey string
	for above := range project.Ancestors(key) {
		f, ok := l.folders[above]
		if ok && above != key && (bestKey == "" || rank(f, above) > rank(best, bestKey)) {
			best, bestKey = f, above
		}
	}
	if bestKey != "" {
		relative = lastNames(file, strings.Count(key[len(bestKey):], "/"))
	}
	// An agent may reach into a worktree without ever working there.
	inside, isInside := strings.CutPrefix(file, layout.Checkout+"/")
	if inWorktree && isInside && (bestKey == "" || len(inside) < len(relative)) {
		if origin, ok := l.Folder(layout.Origin); ok {
			return origin.Project, inside
		}
		if layout.Kind == project.InRepository && bestKey != "" {
			return best.Project, inside
		}
	}
	if bestKey == "" {
		return "", file
	}
	return best.Project, relative
}

// rank orders the folders above a file. A subfolder that an agent only went into is no project of its own.
func rank(f Folder, key string) int {
	switch {
	case f.Role != RoleFolder && samepath.UserHomeOf(key) != key:
		return 2
	case f.IsStart:
		return 1
	}
	return 0
}

// lastNames returns the end of a path, as it is spelled.
func lastNames(p string, count int) string {
	start := len(p)
	for ; count > 0 && start > 0; count-- {
		start = strings.LastIndexByte(p[:start], '/')
	}
	return p[start+1:]
}
