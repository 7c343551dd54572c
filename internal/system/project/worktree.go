package project

import (
	"path"
	"strings"
)

// A Layout is a worktree that is known by where it lies.
type Layout struct {
	Checkout string
	Origin   string // the folder that stands for its repository, or "" if the path tells of none
	Kind     LayoutKind
}

// A LayoutKind says how much a [Layout] tells of its origin.
type LayoutKind int

// The kinds.
const (
	// InRepository is a place that a client makes at the top of the repository.
	InRepository LayoutKind = iota

	// ByHabit is where people usually keep a repository's worktrees. Some keep those of several
	// repositories in one such folder.
	ByHabit

	// InClientFolder is away from the repository. The origin is only the client's folder for it.
	InClientFolder
)

// layouts lists the text that comes between an origin and a worktree's name.
var layouts = []struct {
	marker string
	kind   LayoutKind
}{
	{"/.claude/worktrees/", InRepository},
	{"/.gemini/worktrees/", InRepository},
	{"/.conductor/", InRepository},
	{"/.worktrees/", ByHabit},
	{"/.worktree/", ByHabit},
	{"/.trees/", ByHabit},
	{".worktrees/", ByHabit}, // beside the repository, as VS Code has them
	{"__worktrees/", ByHabit},
}

// clientFolders hold REPOSITORY/WORKTREE.
var clientFolders = []string{"/.cursor/worktrees/", "/.claude-worktrees/", "/.windsurf/worktrees/", "/conductor/workspaces/"}

// codexFolder holds WORKTREE/REPOSITORY.
const codexFolder = "/.codex/worktrees/"

// ByLayout recognises a path in a worktree. Of nested ones it returns the innermost.
func ByLayout(p string) (found Layout, ok bool) {
	for _, l := range layouts {
		i := strings.LastIndex(p, l.marker)
		if i <= 0 || p[i-1] == '/' {
			continue
		}
		if checkout, named := through(p, i+len(l.marker), 1); named && len(checkout) > len(found.Checkout) {
			found = Layout{checkout, p[:i], l.kind}
		}
	}
	if found.Checkout != "" {
		return found, true
	}
	for _, folder := range clientFolders {
		if i := strings.Index(p, folder); i >= 0 {
			checkout, named := through(p, i+len(folder), 2)
			return Layout{checkout, path.Dir(checkout), InClientFolder}, named
		}
	}
	if i := strings.Index(p, codexFolder); i >= 0 {
		checkout, named := through(p, i+len(codexFolder), 2)
		return Layout{Checkout: checkout, Kind: InClientFolder}, named
	}
	return Layout{}, false
}

// through returns p as far as the end of the count names that follow an offset.
func through(p string, offset, count int) (string, bool) {
	names := strings.SplitN(p[offset:], "/", count+1)
	if len(names) < count || names[count-1] == "" {
		return "", false
	}
	return p[:offset] + strings.Join(names[:count], "/"), true
}
