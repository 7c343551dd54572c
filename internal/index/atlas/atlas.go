// Package atlas decides which folders are one project.
//
// A project is a repository. Its identity is its remote, else its root commit, and so is the same on
// every machine. Its folders are aliases, and the main one gives it a name and a path. Outside git,
// a project is a folder.
//
// What is known comes from the disk (disk.go), from what clients record, from what commands printed
// (clue.go) and from the user (choices.go). [Draw] makes projects of all that at once, so the order
// in which it was learnt plays no part:
//
//  1. Spellings of one path become one folder, and the tops of working trees are found (folders.go).
//  2. Worktrees are given to their clones (worktrees.go).
//  3. Each clone is given an identity (identity.go, history.go).
//  4. Clones of one identity, and those that the user merged, become a project (projects.go).
//
// A wrong join is worse than a missed one. Where evidence disagrees, folders stay apart.
package atlas

import (
	"strings"

	"lore/internal/system/project"
)

// Known is all that projects are made from.
type Known struct {
	UserHome  string
	Dirs      []Dir
	Worktrees map[string]string // the folder that each was made from, as a client recorded it
	Clones    []Clone
	Clues     []SourceClue
	Starts    []Start // at least of the sources that name a remote, or began where a clone was replaced
	Choices   []Choice
}

// A Dir is a working directory.
type Dir struct {
	Path     string
	RealPath string       // with its links followed, or ""
	Git      project.Home // empty unless it was read from .git
	IsStart  bool         // a session began there
	IsGuess  bool         // a reader made it of a name that has a dash for any punctuation
	Branches []string
}

// A SourceClue is a clue, with the source that has it.
type SourceClue struct {
	Clue
	Source int64
	At     int64 // when that source began
}

// A Start is where and when a source began.
type Start struct {
	Source int64
	Dir    string
	At     int64
}

// An Atlas is the projects that were made of what is [Known].
type Atlas struct {
	Homes      map[string]project.Home // of each working directory; Project is the project's path
	Folders    []Folder                // in the order of their paths
	Identities []Identity              // in order
	Displaced  map[int64]string        // the projects of sources that are not of their folder's

	drawing *drawing
}

// A Folder is one of a project's.
type Folder struct {
	Path     string   `json:"path"`
	Project  string   `json:"-"`
	Role     Role     `json:"role"`
	Evidence Evidence `json:"evidence,omitempty"`
	IsStart  bool     `json:"-"`
	IsLink   bool     `json:"-"`
}

// A Role is what a folder is to its project.
type Role string

// The roles.
const (
	RoleClone    Role = "clone"
	RoleWorktree Role = "worktree"
	RoleFolder   Role = "folder" // not known to be in git
)

// Evidence says why a folder is of its project.
type Evidence string

// The kinds of evidence.
const (
	ByGit         Evidence = "git"
	ByTranscript  Evidence = "transcript"
	ByPullRequest Evidence = "pull-request"
	ByCommits     Evidence = "commits"
	ByLayout      Evidence = "layout"
	ByBranch      Evidence = "branch"
	ByMerge       Evidence = "merge"
	BySplit       Evidence = "split"
	Conflicting   Evidence = "conflicting"
)

// An Identity names a project on every machine.
type Identity struct {
	Identity string
	Project  string
	IsMain   bool
}

const rootPrefix = "root:"

// identityOf returns a remote, else a root commit as an identity, else "".
func identityOf(remote, rootCommit string) string {
	if remote != "" || rootCommit == "" {
		return remote
	}
	return rootPrefix + rootCommit
}

// IsRemote reports whether an identity is a remote.
func IsRemote(identity string) bool {
	return identity != "" && !strings.HasPrefix(identity, rootPrefix)
}

// Draw makes projects of what is known.
func Draw(known Known) *Atlas {
	d := newDrawing(known)
	d.findCheckouts()
	d.linkWorktrees()
	d.identifyClones()
	d.joinClones()
	return d.atlas()
}
