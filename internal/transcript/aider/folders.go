package aider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/system/git"
	"lore/internal/system/safefile"
	"lore/internal/transcript"
)

// FoldersFile is the file in lore's folder that has the folders in which Aider has been found, one to a line.
const FoldersFile = "aider-folders"

func (a *Agent) foldersFile() string { return filepath.Join(a.config.StateDir, FoldersFile) }

func (a *Agent) readFolders() []string {
	data, _ := os.ReadFile(a.foldersFile()) // most users have none
	return append([]string{}, strings.FieldsFunc(string(data), func(c rune) bool { return c == '\n' })...)
}

// Roots implements [transcript.Agent].
func (a *Agent) Roots() (roots []transcript.Root) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.folders == nil {
		a.folders = a.readFolders()
	}
	for _, folder := range a.folders {
		roots = append(roots, transcript.Root{Path: folder, Flat: true, IsMinor: true})
	}
	return roots
}

// LookIn implements [transcript.Lodger].
func (a *Agent) LookIn(folders []string) (isNews bool, err error) {
	roots := a.Roots()
	found := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		isKnown := slices.ContainsFunc(roots, func(root transcript.Root) bool { return root.Path == folder })
		return isKnown || !hasHistory(folder) || a.config.IgnoresDir(folder) || isSomeoneElses(folder)
	})
	if len(found) == 0 {
		return false, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return true, safefile.Locked(a.config.StateDir, func() error {
		a.folders = slices.Compact(slices.Sorted(slices.Values(append(a.readFolders(), found...))))
		return safefile.ReplaceAs(a.foldersFile(), []byte(strings.Join(a.folders, "\n")+"\n"), 0o600)
	})
}

func hasHistory(folder string) bool {
	info, err := os.Stat(filepath.Join(folder, historyFile))
	return err == nil && info.Mode().IsRegular() && !strings.Contains(folder, "\n")
}

// isSomeoneElses reports whether another person committed the history. Many do by accident, and a
// clone of their project must not make their prompts the user's.
func isSomeoneElses(folder string) bool {
	repo := git.Repo{Dir: folder, OnlyReads: true}
	if !repo.Is("ls-files", "--error-unmatch", "--", historyFile) {
		return false
	}
	author, user := repo.Value("log", "-1", "--format=%ae", "--", historyFile), repo.Value("config", "user.email")
	return author != "" && user != "" && !strings.EqualFold(author, user)
}
