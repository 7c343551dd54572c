// Package project reads what a folder says of its repository: the top of its working tree, its
// remote, and whether it lies where worktrees do. internal/index/atlas makes projects of that.
//
// Paths come from transcripts, which may have been written on another system, so they are
// handled as slash-separated text and need not exist.
package project

import (
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Home is where a directory belongs.
type Home struct {
	Checkout string // the top of the working tree that holds it
	Project  string // the top of the main working tree
}

// Clean returns a recorded path in the form that this package compares.
func Clean(p string) string {
	if p == "" {
		return ""
	}
	if hasDrive(p) || strings.HasPrefix(p, `\\`) {
		p = strings.ReplaceAll(p, `\`, "/")
		if hasDrive(p) {
			p = strings.ToUpper(p[:1]) + p[1:]
		} else {
			return "/" + path.Clean(p)
		}
	}
	return path.Clean(p)
}

func hasDrive(p string) bool { return len(p) >= 3 && p[1] == ':' && (p[2] == '\\' || p[2] == '/') }

func isAbs(p string) bool { return strings.HasPrefix(p, "/") || hasDrive(p) }

// Join resolves a recorded file path against the directory that it was recorded in.
func Join(dir, file string) string {
	if file = Clean(file); isAbs(file) || dir == "" {
		return file
	}
	return Clean(dir + "/" + file)
}

// Name is how a project is shown.
func Name(project string) string {
	if project == "" {
		return ""
	}
	return path.Base(project)
}

// Ancestors yields p and each folder above it, short of the root.
func Ancestors(p string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for p != "" && yield(p) {
			p = p[:max(0, strings.LastIndexByte(p, '/'))]
		}
	}
}

// IsLocal reports whether a path could be on this machine.
func IsLocal(p string) bool { return filepath.IsAbs(filepath.FromSlash(p)) }

// FromGit finds the repository that holds dir by reading .git. A folder that no longer
// exists is given the repository above it, unless that is the user's home: keeping
// dotfiles in git does not make every deleted project a part of them.
func FromGit(dir, userHome string) (Home, bool) {
	if !IsLocal(dir) {
		return Home{}, false
	}
	_, missing := os.Stat(dir)
	if layout, ok := ByLayout(dir); missing != nil && ok && layout.Kind == InRepository {
		return Home{}, false
	}
	for top := range Ancestors(dir) {
		info, err := os.Stat(top + "/.git")
		switch {
		case err != nil:
			continue
		case missing != nil && top == Clean(userHome):
			return Home{}, false
		case info.IsDir():
			return Home{top, top}, true
		}
		return Home{top, mainWorktree(top)}, true
	}
	return Home{}, false
}

// mainWorktree follows a .git file. A linked worktree's git folder names the common
// one; a submodule's does not, and it is a project of its own.
func mainWorktree(top string) string {
	gitDir, ok := strings.CutPrefix(firstLine(top+"/.git"), "gitdir: ")
	if !ok {
		return top
	}
	gitDir = Join(top, gitDir)
	common := firstLine(gitDir + "/commondir")
	if common == "" {
		// The worktree may have been pruned, or the repository deleted.
		if repository, _, found := strings.Cut(gitDir, "/.git/worktrees/"); found {
			return repository
		}
		return top
	}
	if common = Join(gitDir, common); strings.HasPrefix(path.Base(common), ".") {
		return path.Dir(common) // .git, or the .bare of a bare clone with worktrees
	}
	return common
}

func firstLine(file string) string {
	const longest = 8 << 10
	line, _, _ := strings.Cut(string(readSmall(file, longest)), "\n")
	return strings.TrimSpace(line)
}

func readSmall(file string, largest int64) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	data, _ := os.ReadFile(file) // unreadable is as good as absent
	return data
}
